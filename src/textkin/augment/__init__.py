"""Altered views of a text: explicit ones rewrite words, implicit ones disturb tokens."""
