"""The tree of themes: their numbers, names and sizes at every level."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from textkin.clustering.predictor import Tree
from textkin.errors import TextkinError
from textkin.storage import State
from textkin.vectors import by_size, distinct, renumber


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
    def cluster_names(self) -> list[str]:
        return self.names[self.tree.main]

    def sizes(self, level: int) -> list[int]:
        """Count the rows of each of a level's themes."""
        return np.bincount(self.tree.paths[:, level], self.leaf_sizes).astype(int).tolist()

    def renamed(self, names: Mapping[int, str]) -> Self:
        """Name some clusters anew. Those of one name, in any letter case, merge; all are numbered by size again."""
        level, old = self.tree.main, self.cluster_names
        for number, name in names.items():
            if number not in range(len(old)):
                raise TextkinError(f"There is no cluster {number!r}. They run from 0 to {len(old) - 1}.")
            if not isinstance(name, str) or not name.strip():
                raise TextkinError(f"Cluster {number} has no name. Give it one.")
        wanted = [" ".join(names.get(number, name).split()) for number, name in enumerate(old)]
        merged, paths = distinct(name.casefold() for name in wanted)[1], self.tree.paths.copy()
        paths[:, level] = np.unique(merged, return_index=True)[1][merged][paths[:, level]]
        named = [*self.names[:level], wanted, *self.names[level + 1 :]]
        return replace(self, tree=self.tree._replace(paths=paths), names=named)._numbered_by_size()

    def state(self) -> State:
        return self.tree._asdict() | {"names": self.names, "leaf_sizes": self.leaf_sizes}

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls(Tree(state["paths"], state["main"]), state["names"], state["leaf_sizes"])

    def _numbered_by_size(self) -> Self:
        """Number each level's themes from the largest, and drop those that have no leaf."""
        columns, names = [], []
        for old, old_names in zip(self.tree.paths.T, self.names, strict=True):
            columns.append(by_size(renumber(old), self.leaf_sizes)[renumber(old)])
            names.append([old_names[old[leaf]] for leaf in np.unique(columns[-1], return_index=True)[1]])
        return replace(self, tree=self.tree._replace(paths=np.column_stack(columns)), names=names)
