import pytest

from tests.samples import CHINESE, FRENCH, GERMAN, tickets
from textkin.encoders.choice import MULTILINGUAL_ENCODER, SMALL_ENCODER, encoder_name, language_warning
from textkin.text.languages import languages, listing
from textkin.text.stop_words import stop_words
from textkin.text.words import split_words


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


@pytest.mark.parametrize("extra", [[], GERMAN[:1], ["\x00\x85\ufffe", "12345", "👍"]])
def test_english_with_a_stray_text_stays_english(extra):
    assert encoder_name("auto", languages(tickets()["text"].tolist()[:20] + extra)) == SMALL_ENCODER


def test_stop_words_follow_the_languages_and_spare_themes():
    assert {"und", "the"} <= stop_words(languages(GERMAN))
    assert not {"die", "bill", "interest", "problem"} & stop_words(languages(tickets()["text"].tolist()))
