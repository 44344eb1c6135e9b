# The tables and figures for your own corpora. The fields are those of textkin.workflow.config.Paper.
title: Your corpora
summary: The chosen methods, side by side. Labels, where there are any, were used for scoring only.
datasets: []

exhibits:
  comparison_corpora:
    kind: statistics
    title: The corpora
    columns: [texts, classes, words, vocabulary, imbalance]
  comparison_scores:
    kind: scores
    title: Clustering scores
    metrics: [acc, nmi, ari]
    open: true
  comparison_costs:
    kind: scores
    title: Clusters and fitting time
    metrics: [clusters, seconds]
    open: true
  comparison_published:
    kind: published
    title: Measured beside published scores
    metrics: [acc, nmi, ari]
    open: true
  comparison_settings:
    kind: settings
    title: Settings and notes
  comparison_maps:
    kind: maps
    title: t-SNE of the learned representations, coloured by cluster
    arms: [cgfn, hapl]
