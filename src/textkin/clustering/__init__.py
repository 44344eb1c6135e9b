"""The mathematics of clustering: neighbours, smoothing, merging, the classifier, and kin, which joins them."""
