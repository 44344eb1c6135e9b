"""A collection of texts, and what is found in it: languages, words and term weights."""
