import pandas as pd
import pytest

from tests.files.saving import TEXTS
from textkin.errors import TextkinError
from textkin.files.columns import find_column, joined_texts, text_column, text_columns

LONG = "My card has not arrived and nobody answers the phone"


def table(**cells):
    return pd.DataFrame({name: [cell] * 3 for name, cell in cells.items()})


@pytest.mark.parametrize("name", ["Résumé", " RÉSUMÉ ", "re\u0301sume\u0301"])
def test_names_match_loosely(name):
    assert find_column(table(id="1", Résumé=LONG), name) == "Résumé"


def test_an_unknown_name_gets_the_nearest_and_the_list():
    with pytest.raises(TextkinError, match=r"did you mean 'Comment'\? The columns are 'id', 'Comment'"):
        find_column(table(id="1", Comment=LONG), "coment")


def test_names_that_differ_in_case_need_the_exact_spelling():
    both = table(Text="a", text="b")
    assert find_column(both, "Text") == "Text"
    with pytest.raises(TextkinError, match="exactly"):
        find_column(both, "TEXT")


def test_a_named_text_column_wins():
    assert text_columns(table(text=LONG, title="Card"), ["TITLE"]) == ["title"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"anything": "😀"}, "anything"),
        ({"summary": LONG, "Text": "Hi"}, "Text"),
        ({"url": "https://example.org/" + "a" * 200, "who": "Ann Lee", "Anliegen": LONG}, "Anliegen"),
        ({"id": "1", "内容": "我的卡不能用了"}, "内容"),
        ({"subject": LONG, "body": LONG}, "body"),
        ({"comment": "", "story": LONG}, "story"),
        ({"id": "1", "comment": "slow"}, "comment"),
    ],
)
def test_the_evident_text_column(cells, expected):
    assert text_column(table(**cells)) == expected


@pytest.mark.parametrize("cells", [{"question": LONG, "answer": LONG}, {"a": "1", "b": "2"}])
def test_without_an_evident_column_all_are_listed(cells):
    with pytest.raises(TextkinError, match=", ".join(f"'{name}'" for name in cells)):
        text_column(table(**cells))


SUBJECTS = [f"Question about order {number}" for number in range(len(TEXTS))]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"body": TEXTS, "subject": SUBJECTS}, ["subject", "body"]),
        ({"Ticket Subject": SUBJECTS, "Ticket Description": TEXTS}, ["Ticket Subject", "Ticket Description"]),
        ({"Betreff": SUBJECTS, "Nachricht": TEXTS}, ["Betreff", "Nachricht"]),
        ({"fields.summary": SUBJECTS, "fields.description": TEXTS}, ["fields.summary", "fields.description"]),
        ({"subject": ["World news", "Home news"] * 15, "text": TEXTS}, ["text"]),
        ({"job title": SUBJECTS, "text": TEXTS}, ["text"]),
        ({"title": [text[:20] + "…" for text in TEXTS], "text": TEXTS}, ["text"]),
        ({"subject": [""] * 30, "text": TEXTS}, ["text"]),
        ({"id": list(map(str, range(30))), "title": TEXTS}, ["title"]),
    ],
)
def test_a_subject_line_joins_its_body(cells, expected):
    assert text_columns(pd.DataFrame(cells)) == expected


def test_named_columns_are_joined_in_their_order():
    mails = pd.DataFrame({"Body": ["b", "", "d", " "], "Subject": ["a", "c", "", ""]})
    assert text_columns(mails, ["body"]) == ["Body"]
    assert joined_texts(mails, text_columns(mails, ["subject", "body", "BODY"])).tolist() == ["a\n\nb", "c", "d", ""]
