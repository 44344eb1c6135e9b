"""Putting texts where the user says that they belong."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from textkin.describe.result import points_in_model
from textkin.errors import TextkinError
from textkin.guidance.sorting import Sorting
from textkin.model.answers import Answer
from textkin.model.themes import Names, Themes, theme_key
from textkin.text.collection import BLANK
from textkin.vectors import unit

JUNK = "junk"
"""The answer that sets a text aside, unless a theme has this name."""
TEXTS_A_LEAF, LISTED_ROWS = 20, 5


class Claim(NamedTuple):
    """The user's word that a text belongs to a theme."""

    place: int
    """The text's, among the distinct ones."""
    level: int
    theme: int | str
    """A number, an old or new name, or −1 for a cell that was cleared."""
    row: int
    """The row on which it was made, counted from 1."""


class Edits(NamedTuple):
    """What the user changed."""

    names: Names
    claims: Sequence[Claim] = ()


def apply_edits(sorting: Sorting, edits: Edits) -> Sorting:
    """Rename and merge themes, and move each claimed text to its theme, which is added if its name is new.

    The texts are held there as answers. The caller numbers the themes, which may have gaps until then.
    """
    before = sorting.model.themes
    placement = _Placement(sorting.changed(before.named(edits.names), {}), before)
    for level in before.levels:
        placement.settle(level, [claim for claim in edits.claims if claim.level == level])
    return placement.finished()


def row_list(rows: Iterable[int]) -> str:
    """Name some rows in a message."""
    found = sorted(set(rows))
    more = f" and {len(found) - LISTED_ROWS:,} more" * (len(found) > LISTED_ROWS)
    return f"row{'s' * (len(found) > 1)} {', '.join(map(str, found[:LISTED_ROWS]))}{more}"


class _Placement:
    """Settles claims a level at a time, from broad to fine, so that a finer one is read within the broader."""

    def __init__(self, sorting: Sorting, before: Themes) -> None:
        """`before` are the themes that the user saw, whose numbers and names still count after a renaming."""
        self.sorting, self.before, self.themes = sorting, before, sorting.model.themes
        self.leaves = sorting.found.leaves.copy()
        self.answers: dict[int, Answer] = {}

    def settle(self, level: int, claims: list[Claim]) -> None:
        by_place: dict[int, dict[int | str, list[Claim]]] = defaultdict(lambda: defaultdict(list))
        known = self._known_names(level)
        for claim in claims:
            by_place[claim.place][self._meaning(claim, known)].append(claim)
        if torn := [meanings for meanings in by_place.values() if len(meanings) > 1]:
            said = " and ".join(f"'{self._name(level, meaning, own)}'" for meaning, own in list(torn[0].items())[:2])
            rows = row_list(claim.row for meanings in torn for own in meanings.values() for claim in own)
            raise TextkinError(
                f"In {rows}, one text is given different themes, such as {said}. Make a row's number and name agree, "
                "and give all copies of a text one answer."
            )
        groups: dict[tuple[int | str, int], list[Claim]] = defaultdict(list)
        for place, ((meaning, own),) in ((place, meanings.items()) for place, meanings in by_place.items()):
            among_siblings = isinstance(meaning, str) and level > self.themes.tree.main
            groups[meaning, self._parent(level, place) if among_siblings else BLANK].append(own[0])
        for (meaning, _), own in groups.items():
            self._move(level, self._add(level, own) if isinstance(meaning, str) else meaning, own)

    def finished(self) -> Sorting:
        return self.sorting.changed(self.themes.without_unused(self.leaves, len(self.before.tree.paths)), self.answers)

    def _known_names(self, level: int) -> dict[str, list[int]]:
        """List a level's themes by their present names, and by former ones that are now free."""
        now, former = defaultdict(list), defaultdict(list)
        for number in self.themes.numbers(level):
            now[theme_key(self.themes.names[level][number])].append(number)
        for number in self.before.numbers(level):
            former[theme_key(self.before.names[level][number])].append(self._successor(level, number))
        return former | now

    def _successor(self, level: int, number: int) -> int:
        return int(self.themes.tree.paths[self.before.leaves(level, number)[0], level])

    def _parent(self, level: int, place: int) -> int:
        return int(self.themes.at(level - 1, self.leaves[place])) if level else BLANK

    def _meaning(self, claim: Claim, known: dict[str, list[int]]) -> int | str:
        """Give the number of the claimed theme, −1 for none, or the key of a new name."""
        if isinstance(claim.theme, int):
            return BLANK if claim.theme == BLANK else self._successor(claim.level, claim.theme)
        key = theme_key(claim.theme)
        if len(numbers := known.get(key, [])) > 1:
            parents, parent = self.themes.parents(claim.level), self._parent(claim.level, claim.place)
            numbers = [number for number in numbers if parents[number] == parent]
        return numbers[0] if numbers else BLANK if key == JUNK else key

    def _name(self, level: int, meaning: int | str, claims: list[Claim]) -> str:
        if isinstance(meaning, str):
            return str(claims[0].theme)
        return JUNK if meaning == BLANK else self.themes.names[level][meaning]

    def _add(self, level: int, claims: list[Claim]) -> int:
        """Add a theme under the parent that most of its texts have, in the commonest spelling of its name."""
        parents = Counter(self._parent(level, claim.place) for claim in claims)
        parent = max(parents, key=lambda number: (number != BLANK, parents[number]))
        name = Counter(" ".join(str(claim.theme).split()) for claim in claims).most_common(1)[0][0]
        grown = self.themes.with_theme(
            level, parent if parent != BLANK or not level else self.themes.numbers(level - 1)[0], name
        )
        self.themes = replace(grown, given=sorted({*grown.given, theme_key(name)}))
        return len(self.themes.names[level]) - 1

    def _move(self, level: int, number: int, claims: list[Claim]) -> None:
        places = np.array([claim.place for claim in claims])
        if number == BLANK:
            self.leaves[places] = BLANK
        else:
            self._check_nesting(level, number, claims)
            self._move_whole_children(level, number, places)
            strays = places[self.themes.at(level, self.leaves[places]) != number]
            self.leaves[strays] = self._nearest(strays, self.themes.leaves(level, number))
        for claim in claims:
            self.answers[claim.place] = Answer(int(self.leaves[claim.place]), None if claim.theme == BLANK else level)

    def _check_nesting(self, level: int, number: int, claims: list[Claim]) -> None:
        path = self.themes.tree.paths[self.themes.leaves(level, number)[0]]
        broader = ((claim.row, self.answers.get(claim.place)) for claim in claims)
        if rows := [
            row
            for row, one in broader
            if one and one.level is not None and self.themes.at(one.level, one.leaf) != path[one.level]
        ]:
            raise TextkinError(
                f"In {row_list(rows)}, the theme '{self.themes.names[level][number]}' is not part of the one given at "
                "a broader level. Change only one of the two."
            )

    def _move_whole_children(self, level: int, number: int, places: np.ndarray) -> None:
        """Above the clusters, a theme all of whose texts get another parent goes there itself."""
        if level < self.themes.tree.main:
            children = self.themes.at(level + 1, self.leaves)
            for child in set(children[places].tolist()) - set(np.delete(children, places).tolist()) - {BLANK}:
                self.themes = self.themes.moved(level + 1, child, number)

    def _nearest(self, places: np.ndarray, leaves: np.ndarray) -> np.ndarray:
        """Find, for each text, the leaf among `leaves` whose texts are most like it."""
        members = [np.flatnonzero(self.sorting.found.leaves == leaf)[:TEXTS_A_LEAF] for leaf in leaves]
        if len(leaves) == 1 or not len(places):
            return np.full(len(places), leaves[0])
        points_of = points_in_model(self.sorting.model, self.sorting.texts, self.sorting.provenance.options)
        *parts, own = np.split(points_of(np.concatenate([*members, places])), np.cumsum(list(map(len, members))))
        closeness = own @ unit(np.array([part.sum(axis=0) for part in parts])).T
        return leaves[(closeness - 2 * np.array([not len(part) for part in parts])).argmax(axis=1)]
