import random
import textwrap

import pytest

from tests.files.saving import TEXTS
from tests.samples import CHINESE


@pytest.mark.parametrize("indent", ["", "    "])
@pytest.mark.parametrize("width", [30, 50, 72, 80, 100])
def test_wrapped_paragraphs_are_one_text_each(read, width, indent):
    table = read("a.txt", "\n\n".join(textwrap.fill(text, width, initial_indent=indent) for text in TEXTS))
    assert table["text"].tolist() == TEXTS
    assert "30 paragraphs" in table.attrs["notes"][0]


def test_wrapped_chinese_gains_no_spaces(read):
    texts = ["，".join(CHINESE[start : start + 4]) for start in range(10)]
    assert read("a.txt", "\n\n".join(textwrap.fill(text, 24) for text in texts))["text"].tolist() == texts


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "lines",
    [
        TEXTS,
        [text.lower().rstrip(".?!") for text in TEXTS],
        CHINESE,
        [f"disk {n:03} is nearly full now" for n in range(30)],
    ],
    ids=["sentences", "lower case", "Chinese", "log"],
)
def test_lines_in_groups_stay_one_text_each(read, lines, seed):
    chance = random.Random(seed)
    table = read("a.txt", "".join(line + chance.choice(["\n", "\n", "\n\n"]) for line in lines))
    assert (table["text"].tolist(), table.attrs["notes"]) == (lines, [])
