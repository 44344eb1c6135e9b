# The CGFN paper's tables and figures. The fields are those of textkin.workflow.config.Paper.
title: "Documents: CGFN"
summary: >-
  The experiments of Shen, Huang, Xue and Bai on the contrastive Gaussian fusion network. Two of their four corpora
  are replaced by stand-ins, which run under their own names.
datasets: [bbc, arxiv_abstracts3, bbcsport, reuters_r8_top4]
names: {bbc: BBC, arxiv_abstracts3: arXiv-3, bbcsport: BBCSport, reuters_r8_top4: Reuters-4, reuters10k: Reuters-10k}
remarks:
  - {says: designed with labels in view, methods: [kin, cgfn, vae, vgae, dsedc, dcec]}

.slower: &slower {cgfn: &rate {learning_rate: 5.0e-4}, cgfn_c: *rate, cgfn_r: *rate, cgfn_f: *rate, vae: *rate}
.baselines: &baselines [kmeans, lda, ae, idec, dcec, vae, vade, vgae, sdcn, sdcms, dsedc, sedcn]
.all: &all [kmeans, lda, ae, idec, dcec, vae, vade, vgae, sdcn, sdcms, dsedc, sedcn, cgfn_f, cgfn_r, cgfn_c, cgfn]
.metrics: &metrics [acc, nmi, ari]

by_dataset:
  bbc: *slower
  reuters10k:
    <<: *slower
    vgae: {neighbours: 3}
    sdcn: &reuters_graph {neighbours: 3, learning_rate: 1.0e-4}
    sdcms: *reuters_graph
    dsedc: *reuters_graph
    sedcn: *reuters_graph

exhibits:
  cgfn_table1:
    kind: statistics
    title: "Table 1: the document corpora"
    columns: [texts, terms, classes]
  cgfn_table2:
    kind: scores
    title: "Table 2: clustering scores on documents"
    metrics: *metrics
    open: true
    arms: [kmeans, lda, ae, idec, dcec, vae, vade, vgae, sdcn, sdcms, dsedc, sedcn, cgfn,
           {method: kmeans_encoder, group: Not in the paper}, {method: kin, group: Not in the paper}]
  cgfn_table3:
    kind: scores
    title: "Table 3: ablations of CGFN"
    metrics: *metrics
    arms:
      - {method: cgfn_f, note: "CGFN-f has no clustering stage, neighbour view or contrastive term, and β = 1."}
      - {method: cgfn_r, note: "CGFN-r has no clustering stage, and β = 1."}
      - {method: cgfn_c, note: CGFN-c has no clustering stage.}
      - cgfn
  cgfn_published:
    kind: published
    title: Measured beside published scores
    metrics: *metrics
    arms: *all
  cgfn_claims:
    kind: claims
    title: The CGFN paper's claims
    arms: *all
    shared_start: [cgfn, cgfn_c, cgfn_r]
    claims:
      - {statement: CGFN leads, higher: cgfn, than: *baselines, metrics: [nmi]}
      - statement: It leads as far as published
        higher: cgfn
        than: *baselines
        metrics: [nmi]
        margins: {bbc: 11.73, abstract: 2.81, bbcsport: 17.50, reuters10k: 3.50}
      - {statement: The clustering stage helps, higher: cgfn, than: [cgfn_c], metrics: *metrics}
      - {statement: β = 0.1 helps, higher: cgfn_c, than: [cgfn_r], metrics: *metrics}
      - {statement: The neighbour view helps, higher: cgfn_r, than: [cgfn_f], metrics: *metrics}
  cgfn_settings:
    kind: settings
    title: Settings and notes for the documents
  cgfn_figure3:
    kind: maps
    title: "Figure 3: t-SNE of the latent means, coloured by cluster"
    arms: [vae, cgfn]
  cgfn_sensitivity:
    kind: sweeps
    title: Sensitivity of CGFN to its settings
    note: The paper has no such study. The sweeps describe; no default was chosen from them.
    datasets: [bbcsport]
    metrics: [acc, nmi]
    sweeps:
      - {method: cgfn, setting: neighbours, label: Neighbours k, values: [1, 10, 25, 50, 100]}
      - {method: cgfn, setting: alpha, label: Contrastive weight α, values: [0, 0.01, 0.1, 1, 10]}
      - {method: cgfn, setting: beta, label: Prior weight β, values: [0, 0.01, 0.1, 1, 10]}
