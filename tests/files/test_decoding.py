import pytest

from tests.files.saving import TEXTS, delimited
from tests.samples import CHINESE, FRENCH, GERMAN
from textkin.errors import TextkinError
from textkin.files.decoding import CANDIDATES, checked_encoding, decode, encoding_title

POLISH = ["Przesyłka dotąd nie przyszła", "Nie mogę się zalogować do konta", "Proszę o zwrot pieniędzy za płaszcz"]
RUSSIAN = ["Посылка до сих пор не пришла", "Не получается войти в личный кабинет", "Верните деньги за заказ"]
JAPANESE = ["注文した商品がまだ届きません", "ログインできないので困っています", "返金の手続きを教えてください"]
LEGACY = {
    "cp1250": POLISH,
    "iso8859-2": POLISH,
    "cp1251": RUSSIAN,
    "koi8-r": RUSSIAN,
    "cp1252": GERMAN,
    "cp850": GERMAN,
    "mac-roman": FRENCH,
    "cp1253": ["Το δέμα μου δεν έχει φτάσει ακόμα", "Ξέχασα τον κωδικό πρόσβασης"],
    "cp1254": ["Kargom hâlâ gelmedi, lütfen yardımcı olur musunuz", "Şifremi değiştiremiyorum"],
    "cp1257": ["Mano siuntinys vis dar neatvyko, prašau grąžinti pinigus", "Pamiršau slaptažodį ir negaliu įeiti"],
    "gb18030": CHINESE,
    "cp932": JAPANESE,
    "cp949": ["주문한 상품이 아직 도착하지 않았습니다", "비밀번호를 잊어버렸어요"],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["é", "£5", "Die “Größe” im Café \N{EN DASH} 5 €\r\n", "plain\n" * 50_000 + "£"], ids=len
)
def test_usual_encodings(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["", "你好 😀", "Ã©", "+AGE- ~{ab~}", "\x1b[0m\0", '<meta charset="koi8-r">é'])
def test_valid_utf8_is_left_alone(text):
    assert decode(text.encode()) == text


def export(texts):
    return delimited([("id", "text"), *enumerate(texts)])


@pytest.mark.parametrize("encoding", LEGACY)
def test_legacy_encodings_are_read_and_named(read, encoding):
    table = read("a.csv", export(LEGACY[encoding]).encode(encoding))
    assert table["text"].tolist() == LEGACY[encoding]
    assert encoding_title(encoding) in table.attrs["notes"][0]


@pytest.mark.parametrize("word", ["£5", "€20", "it’s", "José", "Müller", "½", "20°C", "naïve", "…", "São Paulo"])
def test_english_with_one_western_sign_is_windows_1252(word):
    text = export([*TEXTS, f"and {word} too"])
    assert decode(text.encode("cp1252")) == text


def test_legacy_text_is_found_after_much_ascii():
    text = export(TEXTS * 300 + RUSSIAN)
    assert decode(text.encode("cp1251")) == text


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_stray_byte_in_utf8_is_refused_with_its_line(read, encoding, line_end):
    data = export(FRENCH).encode(encoding) + b"9,caf\xe9 froid\n"
    with pytest.raises(TextkinError, match=r"line 8 has a byte \(0xE9, after '9,caf'\) that is not valid UTF-8"):
        read("a.csv", data.replace(b"\n", line_end))


@pytest.mark.parametrize(
    "data", [export(FRENCH).encode() + export(GERMAN).encode("cp1252"), export(CHINESE).encode()[:-2]], ids=len
)
def test_mixed_or_cut_utf8_is_refused(data):
    with pytest.raises(TextkinError, match="not valid UTF-8"):
        decode(data)


def test_a_named_encoding_replaces_detection_but_not_a_byte_order_mark(read):
    table = read("a.txt", "cœur".encode("iso8859-15"), encoding="Latin9")
    assert (table["text"][0], table.attrs["notes"]) == ("cœur", [])
    assert read("a.txt", "cœur".encode("utf-8-sig"), encoding="latin9")["text"][0] == "cœur"
    with pytest.raises(TextkinError, match=r"line 1 .* not valid UTF-8"):
        read("a.txt", b"caf\xe9 noir", encoding="utf8")


@pytest.mark.parametrize("name", ["klingon", "hex", "rot13", "idna", ""])
def test_unknown_encodings_are_refused(name):
    with pytest.raises(TextkinError, match="Unknown encoding"):
        checked_encoding(name)


def test_the_names_that_are_shown_can_be_given():
    assert all(checked_encoding(encoding_title(name)) for name in CANDIDATES)
