"""Ids and timestamps: those that their form gives away, and the numbers that change within a file's templates."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence, Set

from textkin.text.cleaning.anchored import sub_near

FEWEST_COPIES = 5
"""Texts that differ only in numbers, before they count as a template."""
MANY_COPIES = 12
"""With fewer, only long numbers are taken for ids: short ones may be sizes, years or versions."""
FEWEST_VALUES = 4
"""A place with fewer values holds a code or a category."""
FEWEST_WORDS = 3
FEWEST_SERIALS = 20

_MARK = "0_id_0"
"""Stands for an evident id, and is a number to a template."""
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_EVIDENT = re.compile(
    rf"""(?<![\w.,$€£#-])(?:
        [\da-fA-F]{{8}}(?:-[\da-fA-F]{{4}}){{3}}-[\da-fA-F]{{12}} | (?=[a-f]*\d)[\da-f]{{16,64}}
      | \d{{4}}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?
      | (?:[A-Z][a-z][a-z],?\ )?{_MONTH}\ {{1,2}}\d\d?\ \d\d:\d\d:\d\d(?:\ \d{{4}})?
      | \+\d{{1,3}}(?:[ -]\(?\d{{2,5}}\)?){{2,5}} | \#\d{{4,}}+ | \d{{6,}}+(?<!000)
    )(?![\w%]|[.,-]\d)""",
    re.X | re.A,
)
_MAY_BE_EVIDENT = re.compile(r"[0-9](?:(?<=#.)\d{3}|(?<=\+.)|:\d\d[:\s\dZ]|[\da-fA-F-]{5,}+)", re.A)
_DIGIT = re.compile(r"[0-9]")
_NUMBERED = re.compile(r"((?<![\w#-])[a-z_#-]*+\d[\w#-]*+(?:[.,:/]\d[\w-]*+)*+%?)", re.A | re.I)
_SERIAL = re.compile(r"([A-Za-z]+(?:[-_#]{1,2}|(?=\d{5})))\d{3,}")
_WORD = re.compile(r"[^\W\d_]{2,}|[^\W\x00-\u2e7f]")
_LONGEST_TEMPLATE = 2000


def without_ids(text: str, learned: Set[int]) -> str:
    """`learned` holds what `learn_ids` gave."""
    if not _DIGIT.search(text):
        return text
    text = _with_evident_marked(text)
    if learned and len(text) <= _LONGEST_TEMPLATE:
        parts = _NUMBERED.split(text)
        template = _template(parts)
        for place in range(1, len(parts), 2):
            serial = _SERIAL.fullmatch(parts[place])
            if template + place in learned or (serial and _digest(serial[1]) in learned):
                parts[place] = " "
        text = "".join(parts)
    return text.replace(_MARK, " ")


def learn_ids(texts: Sequence[str]) -> frozenset[int]:
    """Digests of the places in templates whose numbers keep changing, and of prefixes like "TK-" that number things."""
    templates: defaultdict[int, list[list[str]]] = defaultdict(list)
    serials: defaultdict[str, list[str]] = defaultdict(list)
    for text in texts:
        if len(text) <= _LONGEST_TEMPLATE and _DIGIT.search(text):
            parts = _NUMBERED.split(_with_evident_marked(text))
            templates[_template(parts)].append(parts)
            for serial in filter(None, map(_SERIAL.fullmatch, set(parts[1::2]))):
                serials[serial[1]].append(serial[0])
    learned = {
        _digest(prefix) for prefix, found in serials.items() if len(set(found)) >= max(FEWEST_SERIALS, 0.8 * len(found))
    }
    for template, copies in templates.items():
        if len(copies) >= FEWEST_COPIES and len(_WORD.findall(" ".join(copies[0][::2]))) >= FEWEST_WORDS:
            for place in range(1, len(copies[0]), 2):
                if _holds_ids([parts[place] for parts in copies]):
                    learned.add(template + place)
    return frozenset(learned)


def _holds_ids(values: list[str]) -> bool:
    """Whether the numbers at one place of a template are ids."""
    if values.count(_MARK) > len(values) / 2:
        return True
    are_long = all(len(_DIGIT.findall(value)) > 4 for value in values)
    return len(set(values)) >= FEWEST_VALUES and (len(values) >= MANY_COPIES or are_long)


def _with_evident_marked(text: str) -> str:
    return sub_near(_MAY_BE_EVIDENT, _EVIDENT, lambda _: _MARK, text, 14)


def _template(parts: list[str]) -> int:
    return _digest(" ".join("0".join(parts[::2]).split()))


def _digest(text: str) -> int:
    """Seven bytes, so that a place can be added within 64 bits."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=7).digest())
