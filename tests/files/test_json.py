import json

import pandas as pd
import pytest

from tests.files.saving import TEXTS, as_rows
from textkin.errors import TextkinError

FRAME = pd.DataFrame({"nr": [f"T{n}" for n in range(5)], "Anliegen": TEXTS[:5]})
RECORDS = FRAME.to_dict("records")
LAYOUTS = {
    **{orient: FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "table", "records")},
    "lists": json.dumps(FRAME.to_dict("list")),
    "arrays": json.dumps(as_rows(FRAME)),
    "wrapped": json.dumps({"message": "ok", "data": RECORDS, "errors": []}),
    "deep": json.dumps({"result": {"page": {"items": RECORDS}}, "users": [{"name": "Ann"}]}, indent=1),
    "keyed": json.dumps({f"key-{'abcde'[n]}": record for n, record in enumerate(RECORDS)}),
    "jq": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
}


@pytest.mark.parametrize("name", ["a.json", "a"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_rows(read, layout, name):
    assert as_rows(read(name, LAYOUTS[layout])[["nr", "Anliegen"]]) == as_rows(FRAME)


@pytest.mark.parametrize(
    "document",
    [TEXTS, {"texts": TEXTS}, {"count": 30, "data": TEXTS}, dict(enumerate(TEXTS)), {"text": dict(enumerate(TEXTS))}],
)
def test_texts_alone(read, document):
    assert read("a.json", json.dumps(document)).iloc[:, -1].tolist() == TEXTS


def test_a_single_record_is_one_row_whatever_lists_it_has(read):
    table = read("a.jsonl", json.dumps({"text": "Hi", "tags": ["billing", "urgent"]}))
    assert as_rows(table) == [["text", "tags"], ["Hi", '["billing", "urgent"]']]


def test_nested_fields_are_columns(read):
    table = read("a.json", '[{"fields": {"body": "Hi", "by": {"id": 1e-7}}}, {"fields": null}]')
    assert as_rows(table) == [["fields.body", "fields.by.id"], ["Hi", "0.0000001"], ["", ""]]


def test_a_wanted_field_chooses_among_lists(read):
    table = read("a.json", json.dumps({"tickets": RECORDS, "notes": [{"memo": "Hi"}]}), "memo")
    assert (as_rows(table), table.attrs["notes"]) == (
        [["memo"], ["Hi"]],
        ["Read the rows under 'notes', not 'tickets'."],
    )


def test_two_lists_of_one_kind_are_ambiguous(read):
    with pytest.raises(TextkinError, match="both 'train' and 'test'"):
        read("a.json", json.dumps({"train": RECORDS, "test": RECORDS[:2]}))


def test_a_fault_in_a_document_is_found_by_line(read):
    with pytest.raises(TextkinError, match="line 3 is not valid JSON"):
        read("a.json", '{"data": [\n{"text": "a"},\n{"text": "b"}\n{"text": "c"}]}')
