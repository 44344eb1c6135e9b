"""Which encoder to use, and what identifies it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import PositiveInt

from textkin.errors import NotAvailable
from textkin.settings import Settings
from textkin.text.languages import Language, is_english, is_mixed, languages, listing

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_ONLY = re.compile(r"all-MiniLM-|all-mpnet-|distilbert-base-nli-|multi-qa-|^e5-(small|base|large)|^bge-.*-en\b")
_MULTILINGUAL = """ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my
nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"""
MULTILINGUAL_LANGUAGES = frozenset(_MULTILINGUAL.split())
"""Those of its model card."""
NOTABLE_SHARE = 0.02
"""The detector takes up to 1% of English sentences for other languages."""
AUTO, NONE = "auto", "none"

Precision = Literal["quick", "int8", "float32"]
GRAPH_VERSION = 1
"""Names the cached conversions and vectors. Saved models rely on each precision's arithmetic, so give new arithmetic a
new precision's name."""


class EncoderIdentity(Settings):
    """All that a text's vector depends on, besides the text.

    None leaves texts, tokenizer and vectors as they are, which is how models of formats 1 and 2 were fitted.
    """

    name: str
    revision: str
    precision: Precision
    windows: PositiveInt
    prefix: str | None = None
    """What is put before each window."""
    lower_case: bool | None = None
    """Overrules the same setting of a BERT tokenizer's file."""
    dimensions: PositiveInt | None = None
    """How many of a vector's first numbers are kept."""


def encoder_name(wanted: str, found: Sequence[Language]) -> str:
    if wanted != AUTO:
        return wanted
    return SMALL_ENCODER if is_english(found) else MULTILINGUAL_ENCODER


def full_name(name: str) -> str:
    """A name on the hub, to which sentence-transformers' own models need not add their owner; or a folder's path."""
    if Path(name).is_dir():
        return str(Path(name).resolve())
    return name if "/" in name else f"sentence-transformers/{name}"


def usual_prefix(name: str) -> str | None:
    """The e5 models were trained with a prefix that their files do not state; this one is for comparing like texts."""
    return "query: " if re.search(r"(^|[-_])e5[-_](small|base|large)(?!.*instruct)", Path(name).name.lower()) else None


def unread_languages(name: str, found: Sequence[Language]) -> list[Language]:
    """Those of the languages that the encoder is known not to have learned."""
    if ENGLISH_ONLY.search(Path(name).name):
        return [language for language in found if language.code != "en"]
    if full_name(name) == MULTILINGUAL_ENCODER:
        return [language for language in found if language.code not in MULTILINGUAL_LANGUAGES]
    return []


def language_warning(name: str, found: Sequence[Language]) -> str | None:
    """Say how many rows the encoder cannot read, if they are more than the detector's mistakes."""
    unread = unread_languages(name, found)
    if sum(language.share for language in unread) < NOTABLE_SHARE:
        return None
    rows = sum(language.rows for language in unread)
    count = "One row seems" if rows == 1 else f"About {int(float(f'{rows:.2g}')):,} rows seem"
    warning = f"{count} to be in {listing(unread)}, which {name} cannot read."
    helps = len(unread_languages(MULTILINGUAL_ENCODER, unread)) < len(unread)
    return f"{warning} {MULTILINGUAL_ENCODER} reads 50 languages." if helps else warning


def words_divide(name: str, found: Sequence[Language], texts: Sequence[str]) -> bool:
    """Whether counting words would split by language the themes that this encoder finds across languages."""
    return name != NONE and not ENGLISH_ONLY.search(Path(name).name) and is_mixed(found, texts)


def check_language(name: str, texts: Sequence[str]) -> None:
    """Refuse an English encoder for texts that are not English."""
    if ENGLISH_ONLY.search(Path(name).name) and not is_english(found := languages(texts)):
        raise NotAvailable(f"{language_warning(name, found)} Set the method's `encoder` to one that reads them.")
