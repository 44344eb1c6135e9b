"""Recognising the rows of `clustered.csv` again, after they were sorted, deleted, added or corrected."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from textkin.clustering.predictor import Assignment
from textkin.encoders.cache import text_key
from textkin.errors import TextkinError
from textkin.guidance.claims import row_list
from textkin.model.model import Model
from textkin.model.themes import Themes, theme_key
from textkin.outputs.cells import Cells
from textkin.outputs.ledger import Ledger
from textkin.text.collection import BLANK, Texts
from textkin.vectors import distinct


class Recalled(NamedTuple):
    texts: Texts
    origins: np.ndarray
    """For each distinct text, its place in the ledger, or −1 if it is new."""
    corrected: np.ndarray
    """Whether the text differs from the one that was written."""


def recall(ledger: Ledger, texts: Texts, cells: Cells, themes: Themes) -> Recalled:
    """Find each row in the ledger by its text's digest.

    Its cells decide among several entries for one text, which own vectors can cause. A text that is not there is a
    correction if a text with its confidence has gone.
    """
    entries = defaultdict(list)
    for place, digest in enumerate(ledger.digests.tolist()):
        entries[digest].append(place)
    options = [entries.get(text_key(text), []) for text in texts.distinct]
    origins = texts.by_row(np.array([own[0] if len(own) == 1 else BLANK for own in options], int), BLANK)
    written = ledger.found.confidence.round(4)
    gone: dict[float, dict[int, int]] = defaultdict(dict)
    for place in np.setdiff1d(np.arange(len(written)), [place for own in options for place in own]).tolist():
        gone[written[place]].setdefault(ledger.found.leaves[place], place)
    numbers = [(themes.at(pair.level, ledger.found.leaves), cells.numbers(pair)) for pair in cells.pairs]
    novelty, unclaimed = ledger.found.novelty.round(4), np.bincount(ledger.places + 1, minlength=len(written) + 1)[1:]

    def agreement(row: int) -> tuple[list[int], np.ndarray]:
        confidence = cells.confidence[row].round(4)
        places = options[texts.places[row]] or list(gone.get(confidence, {}).values())
        figures = 9 * ((written[places] == confidence).astype(int) + (novelty[places] == cells.novelty[row].round(4)))
        figures += 20 * (ledger.marks[places] == cells.marks[row])
        return places, sum((was[places] == now[row] for was, now in numbers), figures)

    doubtful = np.flatnonzero((origins == BLANK) & (texts.places != BLANK)).tolist()
    for row in sorted(doubtful, key=lambda row: -agreement(row)[1].max(initial=0)):
        places, scores = agreement(row)
        if places:  # Unedited rows choose first, and no two take one entry while another is free.
            origins[row] = places[(scores + 8.5 * (unclaimed[places] > 0) * bool(options[texts.places[row]])).argmax()]
            unclaimed[origins[row]] -= 1
    parted = told_apart(texts, origins)
    first, origins = texts.places[parted.first_rows].tolist(), origins[parted.first_rows]
    return Recalled(parted, origins, (origins != BLANK) & np.array([not options[place] for place in first], bool))


def told_apart(texts: Texts, marks: np.ndarray) -> Texts:
    """Hold a text once for each mark that its rows have."""
    filled, places = np.flatnonzero(texts.places != BLANK), texts.places.copy()
    pairs, places[filled] = distinct(zip(texts.places[filled].tolist(), marks[filled].tolist(), strict=True))
    if len(pairs) == len(texts.distinct):
        return texts
    parted = texts.take(np.array([place for place, _ in pairs]))
    written = texts.written and told_apart(texts.written, places)
    return replace(
        parted, places=places, copies=np.bincount(places[filled]), written=written, set_aside=texts.set_aside
    )


def from_cells(texts: Texts, cells: Cells, model: Model) -> tuple[Texts, Assignment]:
    """Take the rows' clusters from their cells, where there is no ledger and the model cannot assign them.

    If a row's number and name disagree, the column that still gives the clusters their sizes is the unedited one.
    """
    themes, pair = model.themes, cells.pairs[0]
    numbers = np.where(np.isin(numbers := cells.numbers(pair), themes.numbers(pair.level)), numbers, BLANK).astype(int)
    number_of = {theme_key(name): number for number, name in enumerate(themes.cluster_names)}
    if pair.names is not None:
        named = np.array([number_of.get(theme_key(name), BLANK) for name in pair.names.fillna("")])
        torn = np.flatnonzero((named != numbers) & (named != BLANK) & (numbers != BLANK))
        sizes = themes.sizes(pair.level)
        intact = [np.bincount(one + 1, minlength=len(sizes) + 1)[1:].tolist() == sizes for one in (numbers, named)]
        if len(torn) and intact[0] == intact[1]:
            raise TextkinError(
                f"In {row_list((torn + 1).tolist())} of clustered.csv, the cluster's number and name disagree, and "
                "nothing tells which was edited. Make them agree."
            )
        numbers = np.where((named != BLANK) & (intact[1] | (numbers == BLANK)), named, numbers)
    if model.own_vector_width:
        texts = told_apart(texts, numbers + np.nan_to_num(cells.confidence) / 2)
    leaf_of = np.append(np.unique(themes.tree.clusters, return_index=True)[1], BLANK)
    return texts, Assignment.without_novelty(
        leaf_of[numbers[texts.first_rows]], np.nan_to_num(cells.confidence[texts.first_rows])
    )
