"""Making clusters readable: keywords, names, examples, a map and breakdowns by other columns."""
