"""The tree of themes: their numbers, names and sizes at every level."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from textkin.clustering.predictor import Tree
from textkin.errors import TextkinError
from textkin.storage import State
from textkin.vectors import by_size, renumber

Names = Mapping[Any, str]
"""Themes' names, each by a cluster's number, or by a level counted from 1 and a number."""
REMOVED = "(removed)"
"""Stands in the list of names at a gap."""


def theme_key(name: str) -> str:
    """Give the form in which names are compared: letter case, spacing and Unicode form do not count."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


@dataclass(frozen=True)
class Themes:
    """Themes over a predictor's leaves. Each level numbers its own from 0, and the main level's are the clusters.

    Teaching changes no number, so a theme that it removes may leave a gap: a number that no leaf has.
    """

    tree: Tree
    names: list[list[str]]
    """For each level, its themes' names."""
    leaf_sizes: np.ndarray
    """How many rows each leaf has."""
    given: list[str] = field(default_factory=list)
    """The keys of the names that the user chose."""

    @classmethod
    def unnamed(cls, tree: Tree, leaf_sizes: np.ndarray) -> Self:
        """Number a new tree's themes by size, and leave their names empty."""
        return cls(tree, [[""] * (level.max() + 1) for level in tree.paths.T], leaf_sizes).numbered_by_size()

    @property
    def levels(self) -> range:
        return range(len(self.names))

    @property
    def cluster_names(self) -> list[str]:
        return self.names[self.tree.main]

    def numbers(self, level: int) -> list[int]:
        """List the numbers of a level's themes, without the gaps."""
        return np.unique(self.tree.paths[:, level]).tolist()

    def leaves(self, level: int, number: int) -> np.ndarray:
        return np.flatnonzero(self.tree.paths[:, level] == number)

    def at(self, level: int, leaves: np.ndarray | int) -> np.ndarray:
        """Give each leaf its theme at a level. The leaf −1, of texts that are set aside, has the theme −1."""
        return np.append(self.tree.paths[:, level], -1)[leaves]

    def is_given(self, level: int, number: int) -> bool:
        """Tell whether the user chose a theme's name."""
        return theme_key(self.names[level][number]) in self.given

    def sizes(self, level: int) -> list[int]:
        """Count the rows of each of a level's themes."""
        return np.bincount(self.tree.paths[:, level], self.leaf_sizes).astype(int).tolist()

    def parents(self, level: int) -> list[int]:
        """Give each of a level's themes its theme at the level above. Those of the first level, and gaps, get −1."""
        parents = np.full(len(self.names[level]), -1)
        parents[self.tree.paths[:, level]] = self.tree.paths[:, level - 1] if level else -1
        return parents.tolist()

    def level_index(self, level: int | None) -> int:
        """Turn a level counted from 1, or None for that of the clusters, into an index of `names`."""
        if level is not None and level - 1 not in self.levels:
            raise TextkinError(f"There is no level {level}. They run from 1 to {len(self.levels)}.")
        return self.tree.main if level is None else level - 1

    def locate(self, key: int | tuple[int, int]) -> tuple[int, int]:
        """Turn a cluster's number, or a level counted from 1 and a number, into indices of `names`."""
        level, number = (self.level_index(key[0]), key[1]) if isinstance(key, tuple) else (self.tree.main, key)
        if number not in range(count := len(self.names[level])):
            raise TextkinError(f"There is no {self.title(level, number)}. They run from 0 to {count - 1}.")
        if not len(self.leaves(level, number)):
            raise TextkinError(f"The {self.title(level, number)} was removed. Choose one that the tables list.")
        return level, number

    def renamed(self, names: Names) -> Self:
        """Name some themes anew. If some then merge, number all by size again."""
        return self.named(names).numbered_after_merging(self)

    def named(self, names: Names) -> Self:
        """Name some themes anew, and merge those of one name in any letter case, which leaves gaps.

        Below the clusters only siblings merge, so that several parents can each have an "Other". Elsewhere the merged
        theme goes under the parent of its largest part.
        """
        named, paths = [list(level) for level in self.names], self.tree.paths.copy()
        for key, name in names.items():
            level, number = self.locate(key)
            if not isinstance(name, str) or not name.strip():
                raise TextkinError(f"The {self.title(level, number)} has no name. Give it one.")
            for finer, namesake in self._namesakes(level, number):
                if (finer, namesake) == (level, number) or (finer + 1, namesake) not in names:
                    named[finer][namesake] = " ".join(name.split())
        for level in self.levels:
            first_leaf: dict[tuple[int | None, str], int] = {}
            for leaf in np.lexsort((paths[:, level], -np.array(self.sizes(level))[paths[:, level]])).tolist():
                parent = paths[leaf, level - 1] if level > self.tree.main else None
                first = first_leaf.setdefault((parent, theme_key(named[level][paths[leaf, level]])), leaf)
                paths[leaf, : level + 1] = paths[first, : level + 1]
        given = sorted({*self.given, *map(theme_key, names.values())})
        return replace(self.with_paths(paths), names=named, given=given)

    def with_paths(self, paths: np.ndarray) -> Self:
        """Take other paths, perhaps with further leaves, which are empty."""
        sizes = np.pad(self.leaf_sizes, (0, len(paths) - len(self.leaf_sizes)))
        return replace(self, tree=self.tree._replace(paths=paths), leaf_sizes=sizes)

    def with_theme(self, level: int, parent: int, name: str = "") -> Self:
        """Add a theme with the next number, and one at each level below. Its leaf is the last.

        Those below share its name, unless clusters are among them, whose names must differ from all other clusters'.
        """
        above = self.tree.paths[self.leaves(level - 1, parent)[0] if level else 0, :level]
        paths = np.vstack([self.tree.paths, [*above, *map(len, self.names[level:])]])
        names = self.names[:level] + [
            [*own, name * (not below or level >= self.tree.main)] for below, own in enumerate(self.names[level:])
        ]
        return replace(self.with_paths(paths), names=names)

    def moved(self, level: int, number: int, parent: int) -> Self:
        """Put a theme, with all that is below it, under another parent."""
        paths = self.tree.paths.copy()
        paths[self.leaves(level, number), :level] = paths[self.leaves(level - 1, parent)[0], :level]
        return self.with_paths(paths)

    def without_unused(self, used: np.ndarray, first: int) -> Self:
        """Remove the themes that only leaves from `first` on stand for, if none of those is among `used`."""
        paths = self.tree.paths.copy()
        paths[np.setdiff1d(np.arange(first, len(paths)), used)] = paths[0]
        return self.with_paths(paths)

    def numbered_after_merging(self, before: Self) -> Self:
        """Number all themes by size if one of those `before` has gone, and otherwise keep their numbers."""
        lost = any(set(before.numbers(level)) - set(self.numbers(level)) for level in self.levels)
        return self.numbered_by_size() if lost else self.numbered_as(before)

    def numbered_as(self, before: Self) -> Self:
        """Keep the numbers of the themes `before`. Added ones, by size, take those just freed and then the next."""
        paths, names = self.tree.paths.copy(), []
        for level, old in enumerate(before.names):
            present, sizes = self.numbers(level), self.sizes(level)
            added = sorted((number for number in present if number >= len(old)), key=lambda number: -sizes[number])
            free = sorted(set(before.numbers(level)) - set(present)) + list(range(len(old), len(old) + len(added)))
            numbers = np.arange(len(self.names[level]))
            numbers[added] = free[: len(added)]
            paths[:, level] = numbers[paths[:, level]]
            name_of = {numbers[number]: self.names[level][number] for number in present}
            names.append([name_of.get(number, REMOVED) for number in range(max(name_of) + 1)])
        return replace(self.with_paths(paths), names=names)

    def state(self) -> State:
        return self.tree._asdict() | {"names": self.names, "leaf_sizes": self.leaf_sizes, "given": self.given}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(Tree(state["paths"], state["main"]), state["names"], state["leaf_sizes"], state.get("given", []))

    def title(self, level: int, number: int) -> str:
        return f"cluster {number!r}" if level == self.tree.main else f"theme {number!r} of level {level + 1}"

    def _namesakes(self, level: int, number: int) -> list[tuple[int, int]]:
        """List a theme and, below the clusters, the only children that share its name."""
        below = (np.unique(self.tree.paths[self.leaves(level, number), finer]) for finer in self.levels[level + 1 :])
        only = [(finer, int(own[0])) for finer, own in enumerate(below, level + 1) if len(own) == 1]
        name = self.names[level][number]
        return [(level, number), *((at, n) for at, n in only if at > self.tree.main and self.names[at][n] == name)]

    def numbered_by_size(self) -> Self:
        """Number each level's themes from the largest, and drop those that have no leaf."""
        columns, names = [], []
        for old, old_names in zip(self.tree.paths.T, self.names, strict=True):
            columns.append(by_size(renumber(old), self.leaf_sizes)[renumber(old)])
            names.append([old_names[old[leaf]] for leaf in np.unique(columns[-1], return_index=True)[1]])
        return replace(self, tree=self.tree._replace(paths=np.column_stack(columns)), names=names)
