"""Errors that are the user's to fix, and help in wording them."""

from collections.abc import Iterable
from difflib import get_close_matches


class TextkinError(ValueError):
    """Bad input or settings. The message names the cause and the remedy, and needs no traceback."""


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> TextkinError:
    """The error for a name that is not among `valid`, offering the nearest one that is."""
    choices = sorted(valid)
    nearest = get_close_matches(name.lower(), choices, n=1, cutoff=0)
    offer = f" Did you mean '{nearest[0]}'? Valid names: {', '.join(choices)}." if nearest else ""
    return TextkinError(f"Unknown {kind} '{name}'.{offer}")
