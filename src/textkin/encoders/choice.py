"""Which encoder to use, and what identifies it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import PositiveInt

from textkin.errors import NotAvailable
from textkin.settings import Settings
from textkin.text.languages import Language, is_english, languages, listing

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_ONLY = ("all-MiniLM-", "all-mpnet-", "distilbert-base-nli-")
AUTO, NONE = "auto", "none"

Precision = Literal["quick", "int8", "float32"]


class EncoderIdentity(Settings):
    """All that a text's vector depends on, besides the text."""

    name: str
    revision: str
    precision: Precision
    windows: PositiveInt


def encoder_name(wanted: str, found: Sequence[Language]) -> str:
    if wanted != AUTO:
        return wanted
    return SMALL_ENCODER if is_english(found) else MULTILINGUAL_ENCODER


def full_name(name: str) -> str:
    """A name on the hub, to which sentence-transformers' own models need not add their owner; or a folder's path."""
    if Path(name).is_dir():
        return str(Path(name).resolve())
    return name if "/" in name else f"sentence-transformers/{name}"


def language_warning(name: str, found: Sequence[Language]) -> str | None:
    """If an encoder that is known to read only English is given other texts."""
    if is_english(found) or not any(part in name for part in ENGLISH_ONLY):
        return None
    return (
        f"The texts are in {listing(found)}, but {name} reads only English. {MULTILINGUAL_ENCODER} reads 50 languages."
    )


def check_language(name: str, texts: Sequence[str]) -> None:
    if warning := language_warning(name, languages(texts)):
        raise NotAvailable(f"{warning} Set the method's `encoder` to that.")
