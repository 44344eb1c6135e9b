"""Telling the user what a change moved."""

from collections import Counter

import numpy as np

from textkin.guidance.sorting import Sorting
from textkin.text.collection import BLANK

LISTED = 5


def notes_on_movements(before: Sorting, after: Sorting) -> list[str]:
    """Say which themes are new or gone and which rows moved, at the broadest level from the clusters on that changed.

    The themes of `after` must not have been numbered again yet.
    """
    old, new, main = before.model.themes, after.model.themes, before.model.themes.tree.main
    changed = (at for at in (main, *old.levels) if (before.themes_at(at) != after.themes_at(at)).any())
    if (level := next(changed, None)) is None:
        return ["No row moved."]
    was, now, copies = before.themes_at(level), after.themes_at(level), before.texts.copies
    answered = np.isin(np.arange(len(was)), list(after.answers))
    kind = "cluster" if level == main else f"theme at level {level + 1}"
    moved, own = copies[was != now].sum(), copies[(was != now) & answered].sum()
    notes = [f"Rows that changed their {kind}: {moved:,}, of which you answered {own:,}."]
    flows = Counter[tuple[int, int]]()
    for place in np.flatnonzero(was != now).tolist():
        flows[was[place], now[place]] += copies[place]
    for (source, target), rows in flows.most_common(LISTED):
        start = "junk" if source == BLANK else f"'{old.names[level][source]}'"
        notes.append(f"{rows:,} went from {start} to {'junk' if target == BLANK else repr(new.names[level][target])}.")
    for word, themes, others in ("New", new, old), ("Gone", old, new):
        if numbers := sorted(set(themes.numbers(level)) - set(others.numbers(level))):
            more = f" and {len(numbers) - 2 * LISTED:,} more" * (len(numbers) > 2 * LISTED)
            notes.append(f"{word}: {', '.join(repr(themes.names[level][one]) for one in numbers[: 2 * LISTED])}{more}.")
    return notes
