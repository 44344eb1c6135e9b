import json
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse as sp

from tests.corpora import THEMES, themed_texts
from textkin import TextClusterer
from textkin.clustering.predictor import Assignment, Tree
from textkin.describe.coverage import Compared, Coverage
from textkin.describe.description import describe
from textkin.describe.keywords import profiles
from textkin.describe.korean import korean_nouns
from textkin.describe.mixture import mixed_themes
from textkin.describe.names import Option, after_relatives, distinct_names, gist
from textkin.describe.non_answers import is_non_answer
from textkin.describe.sample import Sample
from textkin.describe.subjects import are_nested, parts_of_subjects
from textkin.describe.tokens import is_word
from textkin.encoders.encoder import TextEncoder
from textkin.encoders.lazy import LazyVectors
from textkin.encoders.protocol import Embedded
from textkin.model.themes import Themes
from textkin.text.collection import Texts
from textkin.text.words import split_words
from textkin.vectors import directions, unit

PRIVATE = "Mrs Philippa Thistlewood has asthma, acct ZX44556677"
THINGS = ["parking", "canteen", "printer"]
ENDINGS = ["", " today", ", please", " again", ", it is urgent", " for my sister"]


def varied(*openings):
    return [opening + ending for opening, ending in product(openings, ENDINGS)]


TOP_UPS = varied("My top-up failed", "Why has the top-up failed", "The top-up failed at http://bank.example/x")
LOST = varied("I lost my card", "At the ATM, I lost my card", "Help, I lost my card")
WAITING = varied("How long does a transfer take", "Tell me how long does a transfer take", "The transfer is slow")


def described(groups, encoder=None, paths=None, main=0, names=None, clean=False):
    """Describe given groups of texts, which are the leaves. Returns the themes of each level."""
    texts = Texts.of([text for group in groups for text in group])
    texts = texts.cleaned() if clean else texts
    leaves = np.repeat(np.arange(len(groups)), list(map(len, groups)))[texts.first_rows]
    tree = Tree.flat(len(groups)) if paths is None else Tree(np.array(paths), main)
    themes = Themes(tree, names or [[""] * (level.max() + 1) for level in tree.paths.T], np.bincount(leaves))
    found, embedded = Assignment.without_novelty(leaves, np.ones(len(leaves))), LazyVectors(encoder, texts.distinct)
    return describe(texts, found, themes, lambda rows: np.eye(len(groups))[leaves[rows]], set(), embedded, []).levels


def names_of(groups, encoder=None, **settings):
    return [theme.name for theme in described(groups, encoder, **settings)[0]]


@pytest.fixture(scope="module")
def encoder():
    return TextEncoder.named("all-MiniLM-L6-v2")


def test_a_stems_score_is_its_share_times_the_log_ratio_of_shares():
    texts = Texts.of(["red card", "red cards", "blue card", "red cap", "red cap", "green card", "green cap"])
    sample = Sample.of(texts, [np.arange(4), np.arange(4, 6)], set())
    first = next(profiles(sample, (sample.places > 3).astype(int), np.array([-1, -1])))
    score = dict(zip(sample.phrases.tokens.words, first.scores[sample.phrases.tokens.stems], strict=True))
    assert score["red"] == pytest.approx(0.8 * np.log(0.81 / 0.01))
    assert score["card"] == score["cards"] == pytest.approx(0.6 * np.log(0.61 / 0.51))


def test_phrases_are_counted_as_a_loop_counts_them(rng):
    rows = [" ".join(rng.choice(["red", "cap", "of", "tin", ","], 9)) for _ in range(30)]
    sample = Sample.of(Texts.of(rows), [np.arange(30)], set())
    counted = {sample.phrases.written(number): n for number, n in enumerate(sample.phrases.in_texts.sum(axis=0))}
    assert {"red", "red cap"} <= set(counted) and any(" of " in phrase for phrase in counted)
    for phrase, count in counted.items():
        assert count == sum(phrase in row for row in rows) and "," not in phrase and not phrase.endswith("of")


def test_names_are_phrases_of_the_texts_in_their_spelling():
    first, second, third = described([TOP_UPS, LOST, WAITING])[0]
    assert (first.name, second.name, third.name) == ("Top-up failed", "Lost my card", "How long does a transfer take")
    assert set(second.keywords[:4]) == {"card", "lost", "ATM", "help"} and "example" not in first.keywords


def test_keywords_have_one_form_of_a_word_and_no_placeholder_or_id():
    ward = varied("The nurses listened to XXXX", "A nurse was listening to ref A77341", "Nursing on XX/XX/2020")
    theme = described([ward, LOST])[0][0]
    stems = [word[:4] for word in theme.keywords]
    assert stems[:2] == ["nurs", "list"] and len(set(stems)) == len(stems)
    assert not any(part in f"{theme.name} {theme.keywords} {theme.phrases}" for part in ("XX", "77", "2020"))


def test_a_name_does_not_lose_its_negation():
    broken = varied("The app does not load", "Pictures will not load", "It does not load")
    assert "not load" in names_of([broken, LOST])[0].lower()


@pytest.mark.parametrize("word", ["mp3", "2fa", "c++", "größe", "won't", "👍", "快递"])
def test_words(word):
    assert is_word(word)


@pytest.mark.parametrize("token", ["zx44556677", "2026", "hunter2", "3rd", "xxxx", "blk_38", "?", "aaaaa"])
def test_ids_numbers_and_placeholders_are_no_words(token):
    assert not is_word(token)


@pytest.mark.parametrize("clean", [False, True])
@pytest.mark.parametrize(
    "private", [[PRIVATE], [PRIVATE + ending for ending in ENDINGS[:3]], [PRIVATE] * 30, ["Philippa Thistlewood"] * 30]
)
def test_names_hold_nothing_from_very_few_texts(private, clean):
    assert names_of([private, LOST, WAITING], clean=clean)[0] == "Cluster 0"


def test_ids_stay_out_of_names_however_common(tmp_path):
    texts = themed_texts([20, 20])[0] + varied("ZX44556677 ann@example.org", "@ann_t ZX44556677 0207 946 0000")
    TextClusterer(3, encoder="none", clean=False).fit(texts).save(tmp_path / "model")
    names = str(json.loads((tmp_path / "model/model.json").read_text())["model"]["themes"]["names"]).lower()
    assert not any(part in names for part in ("zx44", "ann", "example", "946"))


def test_templates_and_stock_answers_name_their_themes():
    alerts = [f"Disk nearly full on host-{number}" for number in range(1000, 1020)]
    first, second, _ = names_of([alerts, ["Parking"] * 12, LOST], clean=True)
    assert "disk" in first.lower() and second == "Parking"


def test_much_copied_texts_are_shown_first_and_weigh_in_the_name():
    group = [*LOST, *["Card swallowed"] * 16, *["My card was swallowed"] * 20]
    theme = described([group, WAITING])[0][0]
    assert theme.typical[:2] == [len(LOST) + 1, len(LOST)] and "swallowed" in theme.name


def test_a_much_copied_non_answer_does_not_open_a_theme_of_answers():
    assert described([[*LOST, *["No"] * 6], WAITING])[0][0].typical[0] < len(LOST)


@pytest.mark.parametrize("text", ["n/a", "N.A.", "-", "asdf", "xxx", "Don't know", "Nothing at all!", "Keine Ahnung"])
def test_non_answers(text):
    assert is_non_answer(text)


@pytest.mark.parametrize("text", ["", "No parking", "Nothing works", "of the", "Pay", "7", "👍", "好"])
def test_short_answers_are_answers(text):
    assert not is_non_answer(text)


def test_a_theme_of_non_answers_is_called_that():
    themes = described([["n/a", "none", "no comment", "?", "all good"] * 4, LOST])[0]
    assert [theme.non_answers for theme in themes] == [True, False] and themes[0].name == "Non-answers"


def test_two_subjects_or_none_make_a_theme_mixed(rng):
    subjects = np.repeat(np.arange(8), 40)
    points = np.eye(60)[subjects] * (subjects < 7)[:, None] + 0.2 * rng.normal(size=(320, 60))
    groups = [np.flatnonzero(np.maximum(subjects, 1) == theme) for theme in range(1, 8)]
    assert mixed_themes(directions(points), np.ones(320, int), groups) == [True, *[False] * 5, True]


def test_a_name_is_in_one_language_and_the_commonest_where_it_can_be():
    german = varied("Ich habe meine Karte am Automaten verloren")
    french = [f"Mon colis n'est pas encore arrivé {end}" for end in ("hier", "ici", "chez moi", "lundi", "mardi")]
    themes = described([LOST + german, french, WAITING])[0]
    assert themes[0].name == "Lost my card" and "colis" in themes[1].name.lower()


def test_korean_words_lose_their_particles_and_predicates_go():
    nouns = korean_nouns(["배송이", "배송은", "배송", "환불을", "환불해주세요", "늦었습니다", "있는", "수", "card"])
    assert list(nouns.values()) == ["배송", "배송", "배송", "환불", "환불", "", "", ""]
    late = ["배송이 너무 늦었습니다", "배송은 언제 됩니까", "배송을 받을 수 없습니다", "배송이 아직 오지 않았습니다"]
    money = ["환불을 받을 수 있습니까", "환불이 되지 않았습니다", "환불은 언제 됩니까", "환불해 주시기 바랍니다"]
    assert names_of([late, money]) == ["배송", "환불"]


def test_names_differ_in_what_they_say():
    wanted = [[Option(2, "Verify my identity"), Option(1, "Passport")], [Option(3, "Identity verified")], [], []]
    wanted += [[Option(0, "Passports")]] * 2
    names = distinct_names(wanted, ["", "", "Cluster 2", "", "", ""], ["", "", "", "Cards", "Cards", ""], set())
    assert names == ["Passport", "Identity verified", "Cluster 2", "Cards: other", "Cards: Passports", "Passports (2)"]


@pytest.mark.parametrize("main", range(3))
def test_every_theme_is_told_from_its_siblings_and_parent(main, rng):
    texts, classes = themed_texts([40, 40, 40], int(rng.integers(99)))
    groups = [
        [text for text, own in zip(texts, classes, strict=True) if own == leaf // 2][leaf % 2 :: 2] for leaf in range(6)
    ]
    paths = [[0, 0, 0], [0, 0, 1], [0, 1, 2], [0, 1, 3], [1, 2, 4], [1, 2, 5]]
    top, middle, fine = ([theme.name for theme in level] for level in described(groups, paths=paths, main=main))
    assert top[1] == middle[2] and len(set(map(gist, [*top, *middle, *fine]))) == 10


def test_given_names_stay_and_are_not_given_again():
    assert names_of([LOST, WAITING], names=[["", "LOST CARDS"]])[1] == "LOST CARDS"
    assert gist(names_of([LOST, WAITING], names=[["", "LOST CARDS"]])[0]) != gist("lost card")


def test_texts_without_keywords_get_a_note():
    model = TextClusterer(2, encoder="none").fit(["of the", "the of the", "to a", "a to a", "of the of"])
    assert any("no keywords" in note for note in model.notes_) and model.cluster_names_ == ["Cluster 0", "Cluster 1"]


@pytest.mark.downloads
def test_the_encoder_finds_a_broad_subject_that_no_text_names(encoder):
    acts = ["lost the vote", "resigned after the debate", "leads in the polls", "vetoed the bill"]
    people = ["The senator", "A minister", "Our mayor", "The opposition leader", "The president"]
    politics = [f"{person} {acts[(row + shift) % 4]}" for row, person in enumerate(people) for shift in range(3)]
    others = ["Parliament was dissolved", "Coalition talks collapse", "Voters reject the party", "A cabinet reshuffle"]
    others += ["Liberals attack conservatives", "Campaign promises broken", "Congress is divided", "Left against right"]
    names = names_of([politics + others, LOST, WAITING], encoder)
    assert names[0] == "Politics" and names[2] == "How long does a transfer take"


def test_a_person_whom_few_of_its_texts_mention_names_no_theme():
    praise = [f"We {verb} Marguerite" for verb in ("saw", "met", "like", "thank", "miss", "rang", "trust", "called")]
    others = [f"It was {one}{other}ish" for one, other in product("bcdfghjk", "aeiouywz")]
    assert names_of([praise, LOST])[0] == "Marguerite" and names_of([praise + others, LOST])[0] == "Cluster 0"


def test_a_phrase_does_not_begin_with_a_unit():
    titles = [f"{maker} {n} place dishwasher" for maker, n in product(("acme", "bolt", "crest"), (10, 12, 14))]
    assert names_of([titles, LOST])[0] == "Dishwasher"


def test_themes_of_non_answers_are_told_apart_by_their_commonest():
    assert names_of([["n/a"] * 9, ["No comment"] * 5, LOST])[:2] == ["Non-answers", "Non-answers: “No comment”"]


def test_a_theme_without_a_subject_gets_examples_and_is_mixed():
    def embed(some, cached):
        vectors = [np.random.default_rng(list(text.encode())).normal(size=300) for text in some]
        return Embedded(unit(np.array(vectors)), 0)

    nouns = [*THEMES[0], *THEMES[1]]
    texts = [f"{article} {noun}" for noun, article in product(nouns, ("a", "the", "my", "our"))]
    theme = described([texts, LOST], SimpleNamespace(embed=embed, takes_any_text=True))[0][0]
    assert theme.mixed and theme.name.startswith("Various: ") and set(theme.name[9:].split(", ")) <= set(nouns)


def test_a_word_covers_the_texts_whose_neighbours_use_it(rng):
    points, has = unit(rng.normal(size=(30, 5))).astype(np.float32), rng.random((30, 2)) < [0.6, 0.2]
    found = Coverage(Compared(points, sp.csr_array(has.astype(np.float32)), np.ones(30)), np.arange(30)).of([0, 1], 0.8)
    nearest = [sorted(range(30), key=lambda other: -points[text] @ points[other])[1:9] for text in range(30)]
    for word in range(2):
        used = [np.mean([has[other, word] for other in own]) for own in nearest]
        usually = max(0.42, np.mean([used[text] for text in range(30) if has[text, word]]))
        expected = np.maximum(has[:, word], [0.8 * min(1, (share - 0.1) / (usually - 0.1)) for share in used])
        assert found[:, word] == pytest.approx(expected, abs=1e-5)


def test_a_much_copied_text_keeps_its_weight_among_many():
    compared = Compared(np.empty((401, 0)), sp.csr_array((401, 1)), np.append(np.ones(400), 200))
    coverage = Coverage(compared, np.arange(401))
    assert coverage.rows[-1] == 400 and coverage.weights[-1] == pytest.approx(1 / 3, abs=0.01)


def test_a_theme_of_three_things_is_named_by_all():
    groups = [*(varied(f"The {thing}", f"About the {thing}") for thing in THINGS), LOST]
    name = names_of(groups, paths=[[0, 0], [0, 1], [0, 2], [1, 3]])[0]
    assert set(split_words(name)) == {*THINGS, "and"}


def test_a_theme_that_wants_a_relatives_name_says_how_it_differs():
    wanted = [Option(1, "Cards"), Option(0.9, "PIN"), Option(0.8, "Fees and cards")]
    assert after_relatives(wanted, {"Card": 0.5}, True) == [(pytest.approx(0.7), "Cards: general")]
    assert after_relatives(wanted, {"Card": 0.9}, True) == [(pytest.approx(0.91), "Cards: general")]
    assert [name for _, name in after_relatives(wanted, {"Card": 0.4, "Card fees": 0.6}, False)] == [
        "Cards and related"
    ]


def test_a_subject_holds_the_parts_of_its_parts():
    assert {"science", "physics", "~quarks"} <= parts_of_subjects()["science"]
    assert are_nested("optics", "science") and not are_nested("optics", "chemistry")
