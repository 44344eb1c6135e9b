"""textkin sorts unlabelled texts into themes."""

__version__ = "0.1.0"
