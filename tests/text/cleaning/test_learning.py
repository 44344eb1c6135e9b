"""What is learned from a file: boilerplate goes, and whatever recurs because it is the theme stays."""

import csv
import json
import random
import runpy
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp

from textkin.storage import join_state, split_state
from textkin.text.cleaning import Cleaner, Kind
from textkin.text.cleaning.relatedness import group_effects
from textkin.text.words import split_words

ROOT = Path(__file__).parents[3]
WRAPPINGS = runpy.run_path(str(ROOT / "benchmarks" / "wrappings.py"))
with (ROOT / "config" / "examples" / "tickets.csv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file))
TICKETS = [row["text"] for row in ROWS]
FOOTER = WRAPPINGS["DISCLAIMERS"][0]


def cleaned(texts):
    copies = Counter(texts)
    return Cleaner.learn(list(copies), np.array(list(copies.values()))).clean(texts).texts


def wrapped(name, messages):
    rng = random.Random(0)
    return [WRAPPINGS[name](message, rng) for message in messages]


def words_only_in(these, those):
    return sum((Counter(split_words(a)) - Counter(split_words(b))).total() for a, b in zip(these, those, strict=True))


@pytest.mark.parametrize("name", [wrapping.__name__ for wrapping in WRAPPINGS["WRAPPINGS"]])
def test_wrapped_tickets_come_out_as_plain_ones(name):
    found, words = cleaned(wrapped(name, TICKETS)), words_only_in(TICKETS, [""] * len(TICKETS))
    assert words_only_in(found, TICKETS) < 0.03 * words
    assert words_only_in(cleaned(TICKETS), found) < 0.005 * words


def test_plain_tickets_have_no_boilerplate():
    assert not Cleaner.learn(TICKETS).boilerplate


@pytest.mark.parametrize("name", ["outlook", "chat", "web_form", "same_line"])
@pytest.mark.parametrize("others", [TICKETS, []], ids=["among others", "alone"])
def test_repeated_questions_lose_their_wrapping_and_no_more(name, others):
    things = ["refund", "parcel", "invoice", "voucher", "password", "receipt", "order", "discount"]
    questions = [form.format(thing) for thing in things for form in ("Where is my {}?", "The {} never came.")]
    messages = random.Random(1).choices(questions, k=300)
    found = cleaned(wrapped(name, messages + others))[:300]
    assert all(message in text for message, text in zip(messages, found, strict=True))
    assert words_only_in(found, messages) < 300


def test_an_opening_that_goes_with_one_theme_stays():
    opening = "I would like to send something back. "
    texts = [opening * (row["label"] == "returns") + row["text"] for row in ROWS]
    found = cleaned([f"{text}\n{FOOTER}" for text in texts])
    assert [opening in text for text in found] == [row["label"] == "returns" for row in ROWS]
    assert not any(FOOTER in text for text in found)


@pytest.mark.parametrize("wrap", [list, lambda texts: wrapped("outlook", texts)], ids=["plain", "wrapped"])
def test_a_sentence_that_is_often_the_whole_message_stays_beside_others(wrap):
    request = "Please close my account."
    texts = [f"{request} {text}" for text in TICKETS[::6]] + [request] * 20 + TICKETS
    assert all(request in text for text in cleaned(wrap(texts))[:80])


def test_mails_with_only_a_footer_do_not_protect_it():
    found = cleaned([f"{text}\n{FOOTER}" for text in TICKETS] + [FOOTER] * 60)
    assert found == cleaned(TICKETS) + [FOOTER] * 60


def test_openings_stay_where_only_the_name_of_a_thing_follows():
    openings = [
        "I would like to send back the",
        "Can you tell me when you will restock the",
        "There is a hole in my new",
    ]
    colours, things = ["red", "dark blue", "pale green", "grey", "black"], ["coat", "rain hat", "scarf", "dress", "bag"]
    cloths = ["wool", "linen", "cotton", "silk", "hemp", "felt"]
    rng = random.Random(0)
    texts = [" ".join(map(rng.choice, [openings, colours, cloths, things])) for _ in range(300)]
    assert cleaned(texts) == texts


def test_a_few_stock_questions_stay_before_many_stock_endings():
    questions = [
        "Where is my refund?",
        "I cannot log in.",
        "The parcel is late.",
        "Do you sell gift cards?",
        "It broke in two.",
    ]
    rng = random.Random(0)
    endings = [
        f"{plea} {when}."
        for plea in ("Please help", "Answer me", "Ring me", "Sort it out")
        for when in ("now", "today", "soon")
    ]
    texts = [f"{question} {rng.choice(endings)}" for question in questions * 100]
    assert all(text.startswith(question) for text, question in zip(cleaned(texts), questions * 100, strict=True))


def test_a_form_letter_stays():
    letter = (
        "I dispute the entry of {} on my credit file. The law requires you to verify it within thirty days. "
        "If you cannot, you must delete it. Send me a corrected report.\nAccount holder: {}"
    )
    rng = random.Random(0)
    letters = [letter.format(WRAPPINGS["date"](rng), WRAPPINGS["name"](rng)) for _ in range(60)]
    assert all("The law requires you" in text and "I dispute" in text for text in cleaned(letters + TICKETS)[:60])


def test_log_templates_stay_whatever_fills_them():
    rng = random.Random(0)
    templates = [
        "Failed password for invalid user {} from the outside network",
        "Backup did not finish. Host: {}. Please check the agent.",
        "WARN scheduler: queue {} is full, dropping the oldest job",
    ]
    lines = [template.format(WRAPPINGS["name"](rng).split()[1].lower()) for template in templates * 50]
    assert cleaned(lines) == lines
    assert cleaned(lines + TICKETS)[:150] == lines


def test_a_form_keeps_the_field_that_names_the_theme():
    rng = random.Random(0)
    texts = [f"Name: {WRAPPINGS['name'](rng)}\nTopic: {row['label'].title()}\nMessage: {row['text']}" for row in ROWS]
    found = cleaned(texts)
    assert np.mean([row["label"].title() in text for row, text in zip(ROWS, found, strict=True)]) > 0.8
    assert not any("Name:" in text for text in found)


def test_texts_that_differ_only_in_ids_become_copies():
    rng = random.Random(0)
    orders = [f"Order {rng.randrange(10**7)} is late, ref TK-{rng.randrange(10**4)}" for _ in range(90)]
    alerts = [f"Disk {rng.randint(80, 99)}% full on host web-{rng.randint(1, 9):02}" for _ in range(90)]
    found = cleaned([*orders, "Order 500000 is late, ref TK-1", *alerts, *TICKETS])
    assert set(found[:181]) == {"Order is late, ref", "Disk full on host"}


def test_codes_tell_copies_apart():
    rng = random.Random(0)
    coded = [f"Payment {rng.randrange(10**5)} failed with error {code}" for code in list(range(400, 410)) * 9]
    bare = [f"Gateway {rng.randrange(10**5)} answered with {code}" for code in (402, 500, 503) * 20]
    assert len(set(cleaned(coded + bare))) == 13


def test_a_text_is_cleaned_alike_alone_in_company_and_after_saving():
    texts = wrapped("many_channels", TICKETS)
    cleaner = Cleaner.learn(texts)
    arrays = {}
    values = split_state(cleaner.state(), arrays)
    assert all(array.dtype == np.uint64 for array in arrays.values())
    assert Cleaner.restore(join_state(json.loads(json.dumps(values)), arrays)) == cleaner == Cleaner.learn(texts)
    together = cleaner.clean(texts).texts
    assert cleaner.clean(texts[::-1]).texts == together[::-1]
    assert [cleaner(text) for text in texts[:80]] == together[:80]


def test_rows_are_counted_with_their_copies():
    counts = Cleaner().clean(["<p>a b</p>", "<p>see https://a.example</p>", "c"]).counts(np.array([3, 2, 9]))
    assert counts == {Kind.MARKUP: 5, Kind.LINKS: 2}


def test_any_jumble_is_cleaned_to_something():
    pieces = [*"<>&;:.,[]`@#-\n\n \t0Aa好ก\ud800\U000f0001İ", "<p>", "</p>", "<![", "Hi", "error 5", "http://", FOOTER]
    rng = random.Random(0)
    for size in (1, 5, 6, 40, 300):
        texts = ["".join(rng.choices(pieces, k=rng.randint(1, 25))) for _ in range(size)]
        cleaner = Cleaner.learn(texts)
        together = cleaner.clean(texts).texts
        assert all(new.strip() or new == old for old, new in zip(texts, together, strict=True))
        assert together[:40] == [cleaner(text) for text in texts[:40]]


def test_relatedness_equals_its_definition():
    rng = np.random.default_rng(0)
    vectors, strata, groups = rng.random((30, 8)), rng.integers(0, 3, 30), rng.random((4, 30)) < 0.4
    centred = np.array(
        [vector - vectors[strata == one].mean(axis=0) for vector, one in zip(vectors, strata, strict=True)]
    )

    def products(rows):
        return np.array([centred[a] @ centred[b] for a in rows for b in rows if a != b])

    spread = np.sqrt(np.mean(products(range(30)) ** 2))
    effect, z = group_effects(sp.csr_array(vectors), strata, sp.csr_array(groups.astype(float)))
    for row, members in enumerate(map(np.flatnonzero, groups)):
        assert effect[row] == pytest.approx(products(members).mean() / spread, abs=1e-5)
        assert z[row] == pytest.approx(effect[row] * np.sqrt(len(products(members)) / 2))


def test_the_headings_and_capitals_of_titles_are_no_speakers_and_no_names():
    rng, words = random.Random(0), sorted({word for text in TICKETS for word in split_words(text) if word.isalpha()})

    def capitals(count):
        return " ".join(word.capitalize() for word in rng.sample(words, count))

    titles = [f"{capitals(2)}: A {capitals(2)} of {capitals(1)} in the {capitals(2)}" for _ in range(300)]
    titles += [f"{capitals(2)}: {ticket}" for ticket in TICKETS[:100] if ticket == Cleaner()(ticket)]
    assert words_only_in(titles, cleaned(titles)) == 0
