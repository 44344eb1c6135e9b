"""Results with made-up themes, for tests of what is said and shown."""

import numpy as np

from textkin.clustering.predictor import Assignment, Tree
from textkin.describe.description import Description
from textkin.describe.result import Provenance, Result
from textkin.model.model import Model
from textkin.model.themes import Themes
from textkin.options import Options
from textkin.text.collection import Texts


def made_up_result(leaves, paths=None, main=0):
    """A row for each of `leaves`. Its themes are called "level.number", and are not described."""
    tree = Tree.flat(leaves.max() + 1) if paths is None else Tree(np.array(paths), main)
    names = [[f"{at}.{number}" for number in range(level.max() + 1)] for at, level in enumerate(tree.paths.T, 1)]
    model = Model("kin", Themes(tree, names, np.bincount(leaves, minlength=len(tree.paths))))
    texts = Texts([f"text {row}" for row in range(len(leaves))], np.arange(len(leaves)), np.ones(len(leaves), int))
    provenance = Provenance(options=Options(), settings={}, evidence=None, notes=[], warnings=[])
    nothing = Description([], np.empty(0, int), np.empty((0, 2)))
    return Result(model, texts, Assignment.without_novelty(leaves, np.ones(len(leaves))), provenance, nothing)
