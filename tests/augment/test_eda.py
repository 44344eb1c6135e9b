import random
from collections import Counter

import pytest

from textkin.augment.eda import Editor, eda

WORDS = [f"w{number}" for number in range(20)]


def synonyms(word):
    return [f"{word}x"]


def test_replacing_keeps_capitals_and_punctuation_and_spares_stop_words():
    assert Editor(1, synonyms).replace(["In", "the", "(Car),", "--"], random.Random(0)) == [
        "In",
        "the",
        "(Carx),",
        "--",
    ]


@pytest.mark.parametrize(("rate", "count"), [(0.01, 1), (0.11, 3), (0.9, 10)])
def test_replacing_and_inserting_make_the_right_number_of_edits(rate, count):
    editor, rng = Editor(rate, synonyms), random.Random(0)
    replaced, inserted = editor.replace(WORDS, rng), editor.insert(WORDS, rng)
    assert [word.removesuffix("x") for word in replaced] == WORDS
    assert sum(word.endswith("x") for word in replaced) == count
    assert [word for word in inserted if not word.endswith("x")] == WORDS
    assert len(inserted) == len(WORDS) + count


def test_swapping_moves_whole_words():
    assert Editor(0.1, synonyms).swap(["ASP.NET", "C#"], random.Random(0)) == ["C#", "ASP.NET"]


def test_deleting_follows_the_rate_and_keeps_a_word():
    assert len(Editor(0.1, synonyms).delete(WORDS * 500, random.Random(0))) == pytest.approx(9000, abs=100)
    assert len(Editor(1, synonyms).delete(WORDS, random.Random(0))) == 1


def test_the_four_operations_are_equally_likely():
    variants = eda([f"a{number} b c" for number in range(2000)], rate=1, seed=0, synonyms=synonyms)
    outcomes = Counter((len(variant.split()), "x" in variant) for variant in variants)
    assert outcomes == pytest.approx({(3, True): 500, (6, True): 500, (3, False): 500, (1, False): 500}, abs=70)


@pytest.mark.parametrize("seed", range(8))
def test_texts_that_cannot_be_edited_are_unchanged(seed):
    texts = ["", " \n", " alone "]
    assert eda(texts, rate=0.5, seed=seed, synonyms=lambda _: []) == texts


def test_a_variant_depends_on_the_seed_but_not_on_other_texts():
    texts = [" ".join(WORDS[start:]) for start in range(10)]
    variants = eda(texts, rate=0.1, seed=0, synonyms=synonyms)
    assert variants[3:] == eda(texts[3:], rate=0.1, seed=0, synonyms=synonyms)
    assert variants != eda(texts, rate=0.1, seed=1, synonyms=synonyms)
