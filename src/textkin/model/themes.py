"""The tree of themes: their numbers, names and sizes at every level."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from textkin.clustering.predictor import Tree
from textkin.errors import TextkinError
from textkin.storage import State
from textkin.vectors import by_size, renumber

Names = Mapping[Any, str]
"""Themes' names, each by a cluster's number, or by a level counted from 1 and a number."""


@dataclass(frozen=True)
class Themes:
    """Themes over a predictor's leaves. Each level numbers its own from 0, and the main level's are the clusters."""

    tree: Tree
    names: list[list[str]]
    """For each level, its themes' names."""
    leaf_sizes: np.ndarray
    """How many rows each leaf has."""

    @classmethod
    def unnamed(cls, tree: Tree, leaf_sizes: np.ndarray) -> Self:
        """Number a new tree's themes by size, and leave their names empty."""
        return cls(tree, [[""] * (level.max() + 1) for level in tree.paths.T], leaf_sizes)._numbered_by_size()

    @property
    def levels(self) -> range:
        return range(len(self.names))

    @property
    def cluster_names(self) -> list[str]:
        return self.names[self.tree.main]

    def sizes(self, level: int) -> list[int]:
        """Count the rows of each of a level's themes."""
        return np.bincount(self.tree.paths[:, level], self.leaf_sizes).astype(int).tolist()

    def parents(self, level: int) -> list[int]:
        """Give each of a level's themes its theme at the level above. Those of the first level get −1."""
        leaves = np.unique(self.tree.paths[:, level], return_index=True)[1]
        return self.tree.paths[leaves, level - 1].tolist() if level else [-1] * len(leaves)

    def locate(self, key: int | tuple[int, int]) -> tuple[int, int]:
        """Turn a cluster's number, or a level counted from 1 and a number, into indices of `names`."""
        level, number = (key[0] - 1, key[1]) if isinstance(key, tuple) else (self.tree.main, key)
        if level not in self.levels:
            raise TextkinError(f"There is no level {level + 1}. They run from 1 to {len(self.levels)}.")
        if number not in range(count := len(self.names[level])):
            raise TextkinError(f"There is no {self._title(level, number)}. They run from 0 to {count - 1}.")
        return level, number

    def renamed(self, names: Names) -> Self:
        """Name some themes anew, merge those of one name in any letter case, and number all by size again.

        Below the clusters only siblings merge, so that several parents can each have an "Other". Elsewhere the merged
        theme goes under the parent of its largest part.
        """
        named, paths = [list(level) for level in self.names], self.tree.paths.copy()
        for key, name in names.items():
            level, number = self.locate(key)
            if not isinstance(name, str) or not name.strip():
                raise TextkinError(f"The {self._title(level, number)} has no name. Give it one.")
            named[level][number] = " ".join(name.split())
        for level in self.levels:
            first_leaf: dict[tuple[int | None, str], int] = {}
            for leaf in np.lexsort((paths[:, level], -np.array(self.sizes(level))[paths[:, level]])).tolist():
                parent = paths[leaf, level - 1] if level > self.tree.main else None
                first = first_leaf.setdefault((parent, named[level][paths[leaf, level]].casefold()), leaf)
                paths[leaf, : level + 1] = paths[first, : level + 1]
        return replace(self, tree=self.tree._replace(paths=paths), names=named)._numbered_by_size()

    def state(self) -> State:
        return self.tree._asdict() | {"names": self.names, "leaf_sizes": self.leaf_sizes}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(Tree(state["paths"], state["main"]), state["names"], state["leaf_sizes"])

    def _title(self, level: int, number: int) -> str:
        return f"cluster {number!r}" if level == self.tree.main else f"theme {number!r} of level {level + 1}"

    def _numbered_by_size(self) -> Self:
        """Number each level's themes from the largest, and drop those that have no leaf."""
        columns, names = [], []
        for old, old_names in zip(self.tree.paths.T, self.names, strict=True):
            columns.append(by_size(renumber(old), self.leaf_sizes)[renumber(old)])
            names.append([old_names[old[leaf]] for leaf in np.unique(columns[-1], return_index=True)[1]])
        return replace(self, tree=self.tree._replace(paths=np.column_stack(columns)), names=names)
