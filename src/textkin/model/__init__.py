"""The model: a tree of named themes, the way from a text to its theme, and their files."""
