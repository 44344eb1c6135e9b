"""The kinds of text that cleaning sets aside."""

from collections.abc import Mapping
from enum import IntFlag, auto


class Kind(IntFlag):
    MARKUP = auto()
    QUOTES = auto()
    GREETINGS = auto()
    BOILERPLATE = auto()
    LINKS = auto()
    HANDLES = auto()
    PLACEHOLDERS = auto()
    IDS = auto()


_DESCRIPTIONS = {
    Kind.MARKUP: "markup",
    Kind.QUOTES: "quoted replies and mail headers",
    Kind.GREETINGS: "greetings and signatures",
    Kind.BOILERPLATE: "passages that recur across unrelated texts",
    Kind.LINKS: "links and addresses",
    Kind.HANDLES: "@handles",
    Kind.PLACEHOLDERS: "placeholders",
    Kind.IDS: "ids and timestamps",
}


def notes_on_cleaning(set_aside: Mapping[Kind, int]) -> list[str]:
    """Tell the user what was set aside, and from how many rows."""
    parts = [
        f"{_DESCRIPTIONS[kind]} from {rows:,} row{'s' * (rows > 1)}"
        for kind, rows in sorted(set_aside.items(), key=lambda item: -item[1])
    ]
    return [f"Cleaning set aside {'; '.join(parts)}. Your own cells are unchanged."] if parts else []
