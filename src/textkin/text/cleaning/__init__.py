"""Finding what the writer said: texts without markup, quoted replies, links, ids and the file's own boilerplate."""

from textkin.text.cleaning.cleaner import Cleaned, Cleaner
from textkin.text.cleaning.kinds import Kind, notes_on_cleaning

__all__ = ["Cleaned", "Cleaner", "Kind", "notes_on_cleaning"]
