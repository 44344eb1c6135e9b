import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from textkin.describe.map import lay_out
from textkin.errors import TextkinError
from textkin.files.dates import read_dates
from textkin.vectors import unit


def nearest_others(plane):
    return KDTree(plane).query(plane, 2)[1][:, 1]


@pytest.mark.parametrize("k", [6, 12, 80])
def test_on_the_map_a_text_lies_by_its_own_cluster_and_a_cluster_by_its_kin(k, rng):
    family, labels = np.arange(k) % 3, np.repeat(np.arange(k), rng.integers(15, 15 + 600 // k, k))
    centres = unit(np.eye(20)[family] + 0.1 * rng.normal(size=(k, 20)))
    plane = lay_out(unit(centres[labels] + 0.04 * rng.normal(size=(len(labels), 20))))
    middles = np.array([plane[labels == number].mean(axis=0) for number in range(k)])
    assert np.abs(plane).max() == 1 and (labels[nearest_others(plane)] == labels).mean() > 0.95
    assert (family[nearest_others(middles)] == family).mean() > 0.9


def test_the_map_shows_no_gaps_between_clusters_of_noise(rng):
    noise = rng.normal(size=(600, 30))
    themed = noise + 6 * np.eye(30)[np.arange(600) % 6]
    apart = [
        silhouette_score(lay_out(unit(points)), KMeans(6, random_state=0).fit_predict(points))
        for points in (noise, themed)
    ]
    assert apart[0] < 0.1 and apart[1] > 0.7


@pytest.mark.parametrize("count", [0, 1, 2, 3, 4, 30])
def test_few_texts_or_equal_ones_have_a_place_on_the_map(count):
    plane = lay_out(np.zeros((count, 5)))
    assert plane.shape == (count, 2) and (np.abs(plane) <= 1).all()


@pytest.mark.parametrize(
    "cells",
    [
        ["2026-02-01", "2026-03-15T23:30:00-08:00", ""],
        ["01.02.2026", "15.3.26 10:00", ""],
        ["01/02/2026", "15/03/2026", ""],
        ["2/1/2026 9:00 AM", "3/15/2026", " "],
        ["1 Feb 2026", "March 15, 2026", ""],
    ],
)
def test_dates_as_people_write_them(cells):
    assert read_dates(pd.Series(cells)).dropna().dt.strftime("%F").tolist() == ["2026-02-01", "2026-03-15"]


def test_ambiguous_dates_need_a_format():
    cells = pd.Series(["01/02/2026", "03/04/2026"])
    with pytest.raises(TextkinError, match=r"'01/02/2026'.*--date-format"):
        read_dates(cells)
    assert read_dates(cells, "%d/%m/%Y").dt.month.tolist() == [2, 4]
    with pytest.raises(TextkinError, match="does not fit"):
        read_dates(cells, "%Y-%m-%d")
