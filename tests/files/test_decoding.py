import pytest

from textkin.files.decoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "£5", "Die “Größe” im Café \N{EN DASH} 5 €\r\n", "plain\n" * 50_000 + "£"], ids=len)
def test_usual_encodings(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["", "你好 😀", "Ã©", "+AGE- ~{ab~}", "\x1b[0m\0", '<meta charset="koi8-r">é'])
def test_valid_utf8_is_left_alone(text):
    assert decode(text.encode()) == text
