# The HAPL paper's tables and figures. The fields are those of textkin.workflow.config.Paper.
title: "Short texts: HAPL"
summary: >-
  A reconstruction of the experiments of Xu, Yan et al. on hybrid augmentation and pseudo-label supervision, made
  without the paper's equations and scores. Every score is that of the label-free stopping point.
datasets: &eight [agnews, searchsnippets, stackoverflow, biomedical, googlenews_ts, googlenews_t, googlenews_s, tweet]
names:
  agnews: AgNews
  searchsnippets: SearchSnippets
  stackoverflow: StackOverflow
  biomedical: Biomedical
  googlenews_ts: GoogleNews-TS
  googlenews_t: GoogleNews-T
  googlenews_s: GoogleNews-S
  tweet: Tweet
remarks:
  - says: our reconstruction
    methods: [hapl, hapl_neighbours, rstc_plus, hapl_minus, hapl_noaug, cl, ot_uniform, ot_ma]
  - {says: designed with labels in view, methods: [hapl_neighbours, self_train]}
  - says: designed with labels in view # The frozen mode's learning rates.
    methods: [rstc, pota, hapl, rstc_plus, hapl_minus, hapl_noaug, cl, ot_uniform, ot_ma]
    presets: [cpu, demo]

.ours: &ours {group: Not in the paper}
.baselines: &baselines [bow, tfidf, stc2_lpi, self_train, sbert, sccl, rstc, pota]
.three: &three [stackoverflow, googlenews_t, tweet]
.augmented: &augmented [stackoverflow, biomedical, googlenews_t]
.timed: &timed [searchsnippets, stackoverflow, biomedical, googlenews_ts, googlenews_t, googlenews_s]
.single: &single {method: hapl, group: One strategy, datasets: *augmented}
.hybrid: &hybrid {method: hapl, group: Hybrid, datasets: *augmented}
.strategies:
  - &be {<<: *single, label: be0.1, settings: {views: [be0.1, be0.1]}}
  - &rb {<<: *single, label: rb0.1, settings: {views: [rb0.1, rb0.1]}}
  - &eda {<<: *single, label: eda0.1, settings: {views: [eda0.1, eda0.1]}}
  - &bt {<<: *single, label: bt0.1, settings: {views: [bt0.1, bt0.1]}}
  - &tr1 {<<: *single, label: tr0.1, settings: {views: [tr0.1, tr0.1]}}
  - &tr3 {<<: *single, label: tr0.3, settings: {views: [tr0.3, tr0.3]}}
  - &te {<<: *single, label: te0.1, settings: {views: [te0.1, te0.1]}}

exhibits:
  hapl_table1:
    kind: statistics
    title: "Table 1: the short-text datasets"
    columns: [texts, classes, words, vocabulary, imbalance]
  hapl_table2:
    kind: scores
    title: "Table 2: clustering scores on short texts"
    metrics: [acc, nmi]
    open: true
    arms: &compared [bow, tfidf, stc2_lpi, self_train, sbert, sbert_distilbert, sccl, rstc, pota, hapl,
                     {<<: *ours, method: hapl_neighbours}, {<<: *ours, method: kin}]
  hapl_adjusted:
    kind: scores
    title: Scores on short texts, adjusted for chance
    metrics: [ari, ami]
    open: true
    arms: *compared
  hapl_table3:
    kind: scores
    title: "Table 3: ablations of HAPL"
    metrics: [acc, nmi]
    arms:
      - rstc
      - {method: rstc_plus, note: "RSTC+ is RSTC with hybrid views, and so also HAPL without prototypes."}
      - {method: hapl_minus, note: HAPL- is HAPL with RSTC's views.}
      - hapl
      - {<<: *ours, method: hapl_noaug}
      - {<<: *ours, method: cl}
      - {<<: *ours, method: ot_uniform}
      - {<<: *ours, method: ot_ma}
  hapl_start:
    kind: scores
    title: The first pseudo-labels
    metrics: [acc, nmi]
    arms: [sbert, {method: hapl, note: "HAPL starts from k-means, as in the paper."}, {<<: *ours, method: hapl_neighbours}]
  hapl_training:
    kind: gains
    title: Before and after training
    metrics: [acc, nmi]
    arms: [sccl, rstc, pota, rstc_plus, hapl_minus, hapl, hapl_neighbours]
  hapl_oracle:
    kind: scores
    title: One setting for all datasets, or one for each
    metrics: [acc, nmi]
    datasets: *eight
    arms:
      - hapl
      - method: hapl
        label: HAPL, oracle
        note: The oracle takes RSTC's ε2, W and M for each dataset, which follow its true class sizes, so it is no fair rival.
        by_dataset:
          agnews: {balance: 0.1, refreshes: 110}
          searchsnippets: {balance: 0.01, refreshes: 74}
          stackoverflow: &even {balance: 0.1, warmup_steps: 0, refreshes: 50}
          biomedical: *even
          googlenews_ts: &uneven {balance: 0.001, refreshes: 82}
          googlenews_t: *uneven
          googlenews_s: *uneven
          tweet: {balance: 0.001, warmup_steps: 0, refreshes: 110}
  hapl_published:
    kind: published
    title: Measured beside published scores
    metrics: [acc, nmi]
    arms: [tfidf, stc2_lpi, self_train, sccl]
  hapl_claims:
    kind: claims
    title: The HAPL paper's claims
    arms: [bow, tfidf, stc2_lpi, self_train, sbert, sccl, rstc, pota, hapl, rstc_plus, hapl_minus, ot_uniform, ot_ma,
           *be, *rb, *eda, *bt, *tr1, *tr3, *te]
    shared_start: [sccl, rstc, pota, hapl, rstc_plus, hapl_minus, ot_uniform, ot_ma]
    claims:
      - {statement: HAPL leads, higher: hapl, than: *baselines}
      - {statement: BOW and TF-IDF are weak, higher: sbert, than: [bow, tfidf]}
      - {statement: Hybrid views help RSTC, higher: rstc_plus, than: [rstc]}
      - {statement: Hybrid views help HAPL, higher: hapl, than: [hapl_minus]}
      - statement: The hybrid beats each single strategy
        higher: hapl
        than: [be0.1, rb0.1, eda0.1, bt0.1, tr0.1, tr0.3, te0.1]
      - {statement: Adaptive transport scores higher, higher: hapl, than: [ot_uniform, ot_ma], datasets: *three}
      - statement: Fixed shares merge clusters
        higher: hapl
        than: [ot_ma]
        metrics: [clusters]
        datasets: *three
      - {statement: Prototypes add stability, higher: rstc_plus, than: [hapl], metrics: [swing], datasets: [googlenews_ts]}
      - {statement: HAPL is faster than POTA, higher: pota, than: [hapl], metrics: [seconds], datasets: *timed}
  kin_encoders:
    kind: scores
    title: kin by encoder
    note: The training data of the all-* encoders overlaps the domains of some benchmark sets.
    metrics: [acc, nmi]
    arms:
      - {method: kin, note: kin's own encoder for English is all-MiniLM-L6-v2.}
      - {method: kin, label: kin on all-mpnet-base-v2, settings: {encoder: sentence-transformers/all-mpnet-base-v2}}
      - method: kin
        label: kin on the paper's encoder
        settings: {encoder: sentence-transformers/distilbert-base-nli-stsb-mean-tokens}
      - {method: kin, label: kin on words alone, settings: {encoder: none}}
  hapl_settings:
    kind: settings
    title: Settings and notes for the short texts
  hapl_figure2:
    kind: sweeps
    title: "Figure 2: the pull towards equal shares"
    note: The default is 0.2 / K. The sweeps describe; no default was chosen from them.
    datasets: *three
    sweeps:
      - {method: hapl, setting: balance, label: Balance ε2, values: [1.0e-4, 1.0e-3, 0.01, 0.1, 1]}
  hapl_figure3:
    kind: sweeps
    title: "Figure 3: the weights of the losses"
    datasets: *three
    sweeps:
      - {method: hapl, setting: instance_weight, label: Instance weight η, values: [0, 1, 5, 10, 20, 50]}
      - {method: hapl, setting: prototype_weight, label: Prototype weight λ, values: [0, 0.1, 0.5, 1, 5]}
  hapl_figure4:
    kind: maps
    title: "Figure 4: t-SNE of the embeddings, coloured by true class"
    datasets: [agnews]
    colour: classes
    arms: [sbert, cl, hapl_noaug, hapl]
  hapl_figure5:
    kind: bars
    title: "Figure 5: augmentation strategies"
    least_arms: 2
    datasets: *augmented
    arms:
      - *be
      - *rb
      - *eda
      - *bt
      - *tr1
      - *tr3
      - *te
      - {<<: *hybrid, label: "hy(be0.1,te0.1)", settings: {views: [be0.1, te0.1]}}
      - {<<: *hybrid, label: "hy(rb0.1,te0.1)", settings: {views: [rb0.1, te0.1]}}
      - {<<: *hybrid, label: "hy(be0.1,tr0.1)", settings: {views: [be0.1, tr0.1]}}
  hapl_figure6:
    kind: curves
    title: "Figure 6: accuracy during training, by kind of transport"
    least_arms: 2
    datasets: *three
    arms: &transports [{method: hapl, label: Adaptive (HAPL)}, ot_uniform, ot_ma]
  hapl_figure7:
    kind: curves
    title: "Figure 7: clusters in use during training, by kind of transport"
    least_arms: 2
    datasets: *three
    metrics: [clusters]
    arms: *transports
  hapl_figure8:
    kind: curves
    title: "Figure 8: the course of training"
    datasets: [googlenews_ts]
    metrics: [acc, nmi]
    arms: [hapl, {method: rstc_plus, label: HAPL without prototypes}, rstc, pota, sccl]
  hapl_curves:
    kind: curves
    title: Accuracy during training
    datasets: [stackoverflow, tweet]
    arms: [hapl, rstc, sccl]
  hapl_figure9:
    kind: bars
    title: "Figure 9: training time"
    note: Times leave out the cached views and embeddings.
    least_arms: 2
    datasets: *timed
    metrics: [seconds]
    arms: [hapl, pota]
