title: "Documents: CGFN"
summary: >-
  The experiments of Shen, Huang, Xue and Bai on the contrastive Gaussian fusion network. Two of their four corpora
  cannot be had, so stand-ins run under their own names.
datasets: [bbc, arxiv_abstracts3, bbcsport, reuters_r8_top4]

.slower: &slower
  cgfn: &rate {learning_rate: 5.0e-4}
  cgfn_c: *rate
  cgfn_r: *rate
  cgfn_f: *rate
  vae: *rate

by_dataset:
  bbc: *slower
  reuters10k:
    <<: *slower

exhibits:
  cgfn_table2:
    kind: scores
    title: Clustering scores
    metrics: [acc, nmi, ari]
    open: true
    arms: [kmeans, vae, cgfn]
  cgfn_figure3:
    kind: maps
    title: t-SNE of the latent means, coloured by cluster
    arms: [vae, cgfn]
