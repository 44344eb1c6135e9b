"""Scores, run records, tables and figures. No other package reads true labels."""
