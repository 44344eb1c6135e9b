import numpy as np

from textkin.clustering.predictor import Tree
from textkin.report import contents, listing


def test_a_theme_and_its_only_child_are_one_entry_that_is_named_nearest_the_clusters():
    outline = contents.Outline.of(Tree(np.array([[0, 0, 0], [0, 0, 1], [1, 1, 2], [1, 2, 3]]), main=1))
    assert outline.entries == [(1, 0), (0, 1), (1, 1), (1, 2), (2, 0), (2, 1)]
    assert outline.parents == [None, None, 1, 1, 0, 0]
    assert outline.places == [{0: 0, 1: 1}, {0: 0, 1: 2, 2: 3}, {0: 4, 1: 5, 2: 2, 3: 3}]


def test_texts_are_cut_no_more_than_the_page_needs(rng):
    lengths = rng.integers(1, 40_000, 3000)
    longest = listing.longest_excerpt(lengths)
    assert lengths.clip(max=longest).sum() <= listing.LISTED_CHARACTERS < lengths.clip(max=longest + 1).sum()
    assert listing.longest_excerpt(lengths[:100]) >= lengths.max()
