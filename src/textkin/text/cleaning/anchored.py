"""Substitution that tries a slow pattern only near the hits of a quick one."""

import re
from collections.abc import Callable


def sub_near(
    anchor: re.Pattern[str], pattern: re.Pattern[str], replace: Callable[[str], str], text: str, reach: int
) -> str:
    """As `pattern.sub`, for matches that hold a hit of `anchor`, start at most `reach` before it, and are short."""
    pieces: list[str] = []
    done = at = 0
    while hit := anchor.search(text, at):
        at = hit.end()
        near = pattern.search(text, max(done, hit.start() - reach), at + 80)
        if near and near.start() < at and (match := pattern.match(text, near.start())):
            pieces += text[done : match.start()], replace(match[0])
            done = match.end()
            at = max(done, hit.start())
    return "".join([*pieces, text[done:]]) if pieces else text


def blank(_: str) -> str:
    return " "
