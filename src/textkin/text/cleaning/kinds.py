"""The kinds of text that cleaning sets aside."""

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


DESCRIPTIONS = {
    Kind.MARKUP: "markup",
    Kind.QUOTES: "quoted replies and mail headers",
    Kind.GREETINGS: "greetings and signatures",
    Kind.BOILERPLATE: "passages that recur across unrelated texts",
    Kind.LINKS: "links and addresses",
    Kind.HANDLES: "@handles",
    Kind.PLACEHOLDERS: "placeholders",
    Kind.IDS: "ids and timestamps",
}
