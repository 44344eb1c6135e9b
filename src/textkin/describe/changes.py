"""Which clusters grew, shrank or appeared between one file and the next."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from textkin.model.themes import Themes

SIGNIFICANCE, MOST_NAMED = 0.05, 5


def changes_between(before: Themes, after: Themes) -> list[dict[str, Any]]:
    """Give each cluster its share of the rows before and after, and a verdict.

    Old clusters are compared among themselves, so that a new theme does not make them all seem to shrink. The test is
    binomial, with Bonferroni's correction: if nothing changed, one update in twenty at most says that something did.
    """
    from scipy.special import bdtr  # Slow to load, and only an update needs it.

    level, old = after.tree.main, before.numbers(before.tree.main)
    then, now = np.array(before.sizes(level)), np.array(after.sizes(level))
    chance, changes = now[old].sum() / max(1, now[old].sum() + then.sum()), []
    for number in after.numbers(level):
        was, verdict = (then[number], None) if number in old else (0, "new")
        if not verdict and bdtr(was, was + now[number], 1 - chance) < SIGNIFICANCE / 2 / len(old):
            verdict = "grew" if now[number] / now.sum() > was / then.sum() else None
        elif not verdict and bdtr(now[number], was + now[number], chance) < SIGNIFICANCE / 2 / len(old):
            verdict = "shrank"
        shares = {"before": float(was / max(1, then.sum())), "after": float(now[number] / max(1, now.sum()))}
        changes.append({"cluster": number, **shares, "verdict": verdict})
    return changes


def carried_over(changes: list[dict[str, Any]], before: Themes, after: Themes) -> list[dict[str, Any]]:
    """Give changes the numbers and shares that their clusters have after an edit. A merged or split one loses its."""
    pairs = set(zip(before.tree.clusters.tolist(), after.tree.clusters.tolist(), strict=False))
    olds, news = Counter(old for old, _ in pairs), Counter(new for _, new in pairs)
    now, sizes = {old: new for old, new in pairs if olds[old] == news[new] == 1}, after.sizes(after.tree.main)
    kept = ((change, now[change["cluster"]]) for change in changes if change["cluster"] in now)
    return [change | {"cluster": number, "after": sizes[number] / max(1, sum(sizes))} for change, number in kept]


def notes_on_changes(changes: list[dict[str, Any]], themes: Themes) -> Iterator[str]:
    """Say in a sentence each what is new, what grew and what shrank, the largest changes first."""
    for verdict, opening in (("new", "New themes"), ("grew", "Grew"), ("shrank", "Shrank")):
        own = [change for change in changes if change["verdict"] == verdict]
        own.sort(key=lambda change: -abs(change["after"] - change["before"]))
        named = [f"“{themes.cluster_names[change['cluster']]}” ({_shares(change)})" for change in own[:MOST_NAMED]]
        if own:
            yield f"{opening}: {', '.join(named)}{f' and {len(own) - MOST_NAMED} more' * (len(own) > MOST_NAMED)}."
        elif verdict == "new":
            yield "No new theme appeared."


def _shares(change: dict[str, Any]) -> str:
    earlier = "" if change["verdict"] == "new" else f"{change['before']:.1%} to "
    return f"{earlier}{change['after']:.1%}"
