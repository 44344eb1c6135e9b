"""Sentence vectors without PyTorch: finding a model, converting it, and running it on windows of tokens."""
