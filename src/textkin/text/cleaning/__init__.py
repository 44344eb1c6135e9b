"""Finding what the writer said: texts without markup, quoted replies, links, ids and the file's own boilerplate."""

from textkin.text.cleaning.cleaner import Cleaned, Cleaner
from textkin.text.cleaning.kinds import Kind

__all__ = ["Cleaned", "Cleaner", "Kind"]
