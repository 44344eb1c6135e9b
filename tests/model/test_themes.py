import numpy as np
import pytest

from textkin.clustering.predictor import Tree
from textkin.errors import TextkinError
from textkin.model.themes import Themes
from textkin.options import Options

PATHS = np.array([[0, 0, 0], [0, 0, 1], [0, 1, 2], [1, 2, 3], [1, 2, 4]])
THEMES = Themes(Tree(PATHS, 1), [[*"AB"], [*"abc"], [*"vwxyz"]], np.array([9, 8, 7, 3, 2]))


def named_paths(themes):
    return [
        "".join(names[number] for names, number in zip(themes.names, path, strict=True)) for path in themes.tree.paths
    ]


def test_merged_clusters_go_under_the_larger_ones_parent_and_an_emptied_parent_disappears():
    merged = THEMES.renamed({2: "B "})
    assert named_paths(merged) == ["Aav", "Aaw", "Abx", "Aby", "Abz"]
    assert (merged.names[0], merged.sizes(1), merged.parents(2)) == (["A"], [17, 12], [0, 0, 1, 1, 1])


def test_below_the_clusters_only_siblings_merge():
    merged = THEMES.renamed({(3, number): "o" for number in (0, 1, 3)})
    assert named_paths(merged) == ["Aao", "Aao", "Abx", "Bco", "Bcz"] and merged.sizes(2) == [17, 7, 3, 2]


def test_any_renaming_keeps_the_nesting_and_the_order_by_size(rng):
    keys = [(level + 1, number) for level, names in enumerate(THEMES.names) for number in range(len(names))]
    for _ in range(30):
        themes = THEMES.renamed({key: str(rng.choice([*"pqr"])) for key in keys})
        for level in themes.levels:
            assert themes.sizes(level) == sorted(themes.sizes(level), reverse=True) and sum(themes.sizes(level)) == 29
            assert len(np.unique(themes.tree.paths[:, : level + 1], axis=0)) == len(themes.names[level])


@pytest.mark.parametrize(
    ("key", "message"), [(3, "no cluster 3"), ((4, 0), "no level 4"), ((1, 2), "theme 2 of level 1")]
)
def test_a_theme_that_does_not_exist_is_named(key, message):
    with pytest.raises(TextkinError, match=message):
        THEMES.renamed({key: "name"})


@pytest.mark.parametrize("given", ["40, 8", (40, 8), [np.int64(40), 8]])
def test_the_first_number_is_the_clusters(given):
    options = Options.parse({"n_clusters": given}, "a test")
    assert (options.n_clusters, options.other_counts) == (40, (8,)) and Options(**options.model_dump()) == options


@pytest.mark.parametrize("given", ["1,000", "8,8", "8,", "2,3,4,5,6"])
def test_doubtful_numbers_of_levels_are_refused(given):
    with pytest.raises(TextkinError, match="for each level"):
        Options.parse({"n_clusters": given}, "a test")


def test_an_added_cluster_renames_its_only_child_and_takes_a_number_that_was_just_freed():
    grown = THEMES.with_theme(1, 0, "new").named({3: "Mine", 1: "a"})
    assert named_paths(grown)[-1] == "AMineMine" and grown.numbered_as(THEMES).cluster_names == ["a", "Mine", "c"]
