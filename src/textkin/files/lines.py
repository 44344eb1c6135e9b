"""Plain text: one text a line, or one a paragraph where the paragraphs are wrapped."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import TYPE_CHECKING

from textkin.files.batches import in_batches, weight
from textkin.files.cells import check_rows, make_table
from textkin.files.content import Text
from textkin.files.header import is_header

if TYPE_CHECKING:
    import pandas as pd

_PARAGRAPH = re.compile(r"^[^\S\n]*\S.*(?:\n[^\S\n]*\S.*)*+", re.MULTILINE)
_UNSPACED = r"\u3000-\u9fff\uff00-\uffef"  # Chinese and Japanese, which wrap anywhere
_FIRST_WORD = re.compile(rf"\s*[^\s{_UNSPACED}-]*-?")
_BREAK_POINT = re.compile(rf"\S\s+\S|[{_UNSPACED}]")
_UNSPACED_BREAK = re.compile(rf"(?<=[{_UNSPACED}])\n(?=[{_UNSPACED}])")
_SENTENCE_END = re.compile(r"[.!?。！？…][\"'”’)]*$")
_WIDTHS = range(20, 201)
_SAMPLE_CHARACTERS = 100_000


def read_lines(text: Text, wanted: Sequence[str]) -> Iterator[pd.DataFrame]:
    """Read plain text in batches, below a column name if there is one."""
    notes = []
    if is_wrapped(text.opening):
        whole = text.whole()
        check_rows(whole, _PARAGRAPH.finditer(whole), spare=1)
        paragraphs = _PARAGRAPH.findall(whole)
        texts: Iterator[str] = map(_unwrapped, paragraphs)
        notes.append(
            f"The lines are wrapped, so each of the {len(paragraphs):,} paragraphs between blank lines is one text."
        )
    else:
        texts = (line.removesuffix("\n") for line in text.lines() if line.strip())
    if (name := next(texts, None)) is None:
        yield make_table([])
        return
    if is_header([name], wanted):
        notes.append(f"Took the first line, '{name.strip()}', as the header.")
    else:
        name, texts = "text", chain([name], texts)
    above = 0
    for batch, _ in in_batches(texts, lambda one: weight(1, 1, len(one))):
        yield make_table([(name, batch)], notes, above=above)
        above += len(batch)


def is_wrapped(text: str) -> bool:
    """Whether the text is plainly paragraphs between blank lines, broken wherever a line was full.

    Texts that stand one a line, in groups, differ: their lines end anywhere, or all alike, and seldom in mid-sentence.
    """
    paragraphs = [
        [line.rstrip() for line in paragraph.split("\n")] for paragraph in _PARAGRAPH.findall(text[:_SAMPLE_CHARACTERS])
    ]
    wrapped = [lines for lines in paragraphs if len(lines) > 1]
    breaks = [pair for lines in wrapped for pair in pairwise(lines)]
    lengths = sorted(len(line) for line, _ in breaks if _BREAK_POINT.search(line))
    if len(paragraphs) < 2 or len(lengths) < 3 or (width := lengths[len(lengths) * 9 // 10]) not in _WIDTHS:
        return False
    full = sum(len(line) + 1 + len(_FIRST_WORD.findall(after)[0]) > 0.9 * width for line, after in breaks)
    within = sum(
        not _SENTENCE_END.search(line) and not (after.lstrip()[0].isupper() or after.lstrip()[0].isdigit())
        for line, after in breaks
    )
    short_ends = sum(len(lines[-1]) < 0.8 * width for lines in wrapped)
    return full >= 0.9 * len(breaks) and within >= 0.35 * len(breaks) and short_ends >= 0.35 * len(wrapped)


def _unwrapped(paragraph: str) -> str:
    lines = "\n".join(line.strip() for line in paragraph.split("\n"))
    return re.sub(r"(?<=\w-)\n", "", _UNSPACED_BREAK.sub("", lines)).replace("\n", " ")
