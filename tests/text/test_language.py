import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.samples import CHINESE, FRENCH, GERMAN, tickets
from textkin import TextClusterer
from textkin.encoders.choice import MULTILINGUAL_ENCODER, SMALL_ENCODER, encoder_name, language_warning, words_divide
from textkin.text.languages import languages, listing
from textkin.text.stop_words import stop_words
from textkin.text.words import split_words

ENGLISH = tickets()["text"].tolist()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't use C++ or C#, top-up!", ["don't", "use", "c++", "or", "c#", "top", "up"]),
        ("Größe: l’été à Zürich", ["größe", "l'été", "à", "zürich"]),
        ("信用卡无法付款 OK", ["信用卡", "无法", "付款", "ok"]),
        ("ลืมรหัส", ["ลืม", "รหัส"]),
        ("पासवर्ड भूल गया", ["पासवर्ड", "भूल", "गया"]),
        ("ＡＢＣ 👍👍", ["abc", "👍", "👍"]),
    ],
)
def test_words(text, words):
    assert split_words(text) == words


def test_the_quick_path_for_ascii_agrees_with_the_general_one():
    assert all(split_words(text) == split_words(f"{text} é")[:-1] for text in tickets()["text"])


@pytest.mark.parametrize(("texts", "name"), [(GERMAN, "German"), (FRENCH, "French"), (CHINESE, "Chinese")])
def test_other_languages_alone_or_mixed_in_get_the_multilingual_encoder(texts, name):
    for found in (languages(texts), languages(texts + tickets()["text"].tolist()[:60])):
        assert encoder_name("auto", found) == MULTILINGUAL_ENCODER and name in listing(found)
        assert name in language_warning(SMALL_ENCODER, found)


@pytest.mark.parametrize("extra", [[], GERMAN[:1], ["\x00\x85\ufffe", "a\nb\ud800", "12345", "👍"]])
def test_english_with_a_stray_text_stays_english(extra):
    assert encoder_name("auto", languages(ENGLISH[:15] + extra)) == SMALL_ENCODER


@pytest.mark.parametrize("period", [2, 3, 4])
def test_the_sample_does_not_fall_into_step_with_the_rows(period):
    texts = [(GERMAN if row % period == 1 else ENGLISH)[row // period % 12] for row in range(1000 * period - 1)]
    shares = {language.code: language.share for language in languages(texts)}
    assert shares["de"] == pytest.approx(1 / period, abs=0.05)


def test_capitals_and_one_word_answers_are_recognised():
    assert encoder_name("auto", languages([text.upper() for text in ENGLISH])) == SMALL_ENCODER
    assert encoder_name("auto", languages(" ".join(FRENCH).split())) == MULTILINGUAL_ENCODER
    assert languages([]) == languages(["12", "?"]) == []


def test_the_rows_that_an_encoder_cannot_read_are_counted_with_their_copies():
    found = languages(ENGLISH + GERMAN, [1] * len(ENGLISH) + [10] * len(GERMAN))
    assert encoder_name("auto", found) == SMALL_ENCODER
    assert language_warning(SMALL_ENCODER, found).startswith("About 120 rows seem to be in German, which")
    assert language_warning(MULTILINGUAL_ENCODER, found) is None
    assert language_warning(SMALL_ENCODER, languages(ENGLISH)) is None
    tamil = language_warning(MULTILINGUAL_ENCODER, languages([*GERMAN, "என் கடவுச்சொல்லை மறந்துவிட்டேன்"]))
    assert tamil == f"One row seems to be in Tamil, which {MULTILINGUAL_ENCODER} cannot read."


def test_words_are_set_aside_only_where_they_would_divide_the_languages():
    def divide(texts, encoder=MULTILINGUAL_ENCODER):
        return words_divide(encoder, languages(texts), texts)

    mostly = ENGLISH[:100] + GERMAN[:8]
    assert divide(GERMAN + FRENCH) and divide([f"{text} " * 10 for text in mostly])
    assert not any([divide(GERMAN), divide(mostly), divide(GERMAN + FRENCH, "none")])


def test_stop_words_follow_the_languages_and_spare_themes():
    assert {"und", "the"} <= stop_words(languages(GERMAN))
    assert not {"die", "bill", "interest", "problem"} & stop_words(languages(tickets()["text"].tolist()))


@pytest.mark.downloads
def test_themes_cross_languages_by_default():
    fitted = TextClusterer(3).fit(GERMAN + FRENCH + CHINESE)
    themes = np.concatenate([np.repeat(range(3), len(texts) // 3) for texts in (GERMAN, FRENCH, CHINESE)])
    assert adjusted_rand_score(themes, fitted.labels_) > 0.8
    assert any("cross languages" in note for note in fitted.notes_)
