"""The one way from texts to results, which the command line, the estimator and the workflow all take."""
