import numpy as np
import pandas as pd
import pytest

from textkin.describe.breakdowns import grouping
from textkin.describe.keywords import Term, rank_terms
from textkin.describe.map import place_clusters, spread
from textkin.describe.names import Spelling, distinct_names, naming_terms
from textkin.errors import TextkinError
from textkin.files.dates import read_dates
from textkin.text.stop_words import ENGLISH
from textkin.vectors import unit

TOP_UPS = ["My top-up failed", "Top-up by card", "The top-up is pending. Card at http://bank.example/x", "a card"]
LOST = ["I lost my card at an ATM", "The ATM kept the card", "card lost"]


def test_a_terms_score_is_its_share_times_the_log_ratio_of_shares():
    first, second = (
        {str(term): term.score for term in terms} for terms in rank_terms([TOP_UPS, LOST], np.array([4, 3]), ENGLISH)
    )
    assert first == pytest.approx(dict.fromkeys(["top", "top up"], 0.75 * np.log(0.76 / 0.01)))
    assert second["card"] == pytest.approx(np.log(1.01 / 0.76)) and set(second) == {"atm", "lost", "card"}


def test_names_prefer_phrases_and_keep_their_spelling():
    ranked = rank_terms([TOP_UPS, LOST], np.array([4, 3]), ENGLISH)
    names = [Spelling(texts)(next(naming_terms(terms))) for terms, texts in zip(ranked, (TOP_UPS, LOST), strict=True)]
    assert names == ["top-up", "ATM"]


def test_spelling_is_found_in_whole_words_only():
    spelling = Spelling(["İzmir likes C++, atmosphere and format", "ATM or C++"])
    assert [spelling(Term((word,), 1, 1)) for word in ("c++", "atm", "absent")] == ["C++", "ATM", "absent"]


def test_names_are_distinct_in_any_letter_case():
    terms = [("card", 1), ("lost", 1), ("new", 0.1)]
    names = distinct_names([terms, terms, [("Card", 1), ("Lost", 1)], [], []], ["", "", "", "of the", ""])
    assert names == ["card, lost", "card, lost, new", "Card, Lost (2)", "of the", "Cluster 4"]


@pytest.mark.parametrize("k", [2, 12, 80])
def test_discs_do_not_overlap_and_kin_lie_near(k, rng):
    family = np.arange(k) % 3
    centres = unit(np.eye(20)[family] + 0.1 * rng.normal(size=(k, 20)))
    middles, radii = place_clusters(centres, rng.integers(5, 500, k))
    distances, others = np.linalg.norm(middles[:, None] - middles, axis=2), ~np.eye(k, dtype=bool)
    assert (distances >= radii[:, None] + radii)[others].all()
    if k > 3:
        assert (family[np.where(others, distances - radii, 9).argmin(axis=1)] == family).mean() >= 2 / 3


def test_similar_texts_lie_together_within_a_disc(rng):
    side = np.repeat([1, -1], 30)
    plane = spread(np.outer(side, np.ones(10)) + 0.2 * rng.normal(size=(60, 10)))
    assert np.linalg.norm(plane, axis=1).max() <= 1 and abs(np.corrcoef(plane[:, 0], side)[0, 1]) > 0.8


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


def test_groupings_count_every_row_or_say_so():
    labels = np.array([0, 1, 1, -1, 0, 0])
    found = grouping(pd.Series(["2026", "b", "b ", "b", "", "2026"], name="kind")).against(labels, 2)
    assert (found["groups"], found["counts"]) == (["b", "2026", "(empty)"], [[0, 2, 1], [2, 0, 0]])
    days = pd.Series(["2026-01-01", "2026-01-03", "2026-01-03", "2026-01-03", "2026-01-01", "soon"], name="day")
    found = grouping(days).against(labels, 2)
    assert (found["period"], found["counts"], found["left_out"]) == ("day", [[2, 0, 0], [0, 0, 2]], 1)
