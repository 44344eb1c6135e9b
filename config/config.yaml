# Your settings. docs/settings.md lists them all; `--config KEY=VALUE` overrides this file.
#
# preset: cpu
# datasets: [bbcsport, bbc]
# methods: [kmeans, cgfn]
# seeds: 5
# method_settings:
#   cgfn: {neighbours: 20}
# corpora:
#   reviews: {path: reviews.csv, text_column: comment, n_clusters: 8}

results: results
