from dataclasses import replace

import numpy as np

from tests.results import made_up_result
from textkin.clustering.predictor import Tree
from textkin.guidance.claims import Edits
from textkin.guidance.sorting import Sorting
from textkin.pipeline.renaming import rename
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


def test_what_is_new_follows_its_cluster_when_a_merge_changes_the_numbers():
    result = made_up_result(np.repeat([0, 1, 2, 3], [4, 3, 2, 1]))
    changes = [{"cluster": n, "before": 0.1, "after": 0.1, "verdict": "new" if n == 3 else None} for n in range(4)]
    result = replace(result, provenance=result.provenance.model_copy(update={"changes": changes}))
    after = rename(Sorting.of(result), Edits({1: "Both", 2: "Both"}))
    told = [(after.model.themes.cluster_names[one["cluster"]], one["verdict"]) for one in after.provenance.changes]
    assert told == [("1.0", None), ("1.3", "new")]
