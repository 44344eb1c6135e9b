import mailbox
from email.message import EmailMessage

import pytest

from tests.files.saving import as_rows
from textkin.files.reading import read_table

TEXT = "Mein Päckchen fehlt.\nFrom now on bitte früher."
ROW = [
    "2026-01-05 09:30:00+01:00",
    "Jörg <j@example.org>",
    "help@example.org",
    "Rückfrage zur Lieferung " * 4 + "7",
    TEXT,
]


def message(text=TEXT, **content):
    mail = EmailMessage()
    mail["Date"], mail["From"], mail["To"], mail["Subject"] = "Mon, 5 Jan 2026 09:30:00 +0100", *ROW[1:4]
    mail.set_content(text, **content)
    return mail


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
def test_a_message_is_its_headers_and_its_text(read, transfer, charset):
    mail = message(cte=transfer, charset=charset)
    mail.add_alternative("<p>other</p>", subtype="html")
    mail.add_attachment("a log", filename="log.txt")
    table = read("a.eml", bytes(mail).replace(b"\n", b"\r\n"))
    assert as_rows(table) == [["date", "from", "to", "subject", "text"], ROW]


def test_html_mail_gives_its_visible_text(read):
    page = "<style>p {}</style><p>Caf&eacute;\n <b>clo</b>sed<br>today</p><blockquote><p>Is it open?</p></blockquote>"
    assert read("a.eml", bytes(message(page, subtype="html")))["text"][0] == "Café closed\ntoday\n\n> Is it open?"


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
def test_a_mailbox_has_a_row_for_each_message(tmp_path, name):
    box = mailbox.mbox(tmp_path / name)
    for _ in range(3):
        box.add(message())
    box.close()
    assert as_rows(read_table(tmp_path / name))[1:] == [ROW] * 3
    assert as_rows(read_table(tmp_path))[1:] == [[name, "", *ROW]] * 3


def test_a_maildir(tmp_path):
    mailbox.Maildir(tmp_path / "box").add(message())
    assert as_rows(read_table(tmp_path))[1][1:] == ["box/new", *ROW]


def test_sloppy_mail_is_read(read):
    data = 'From: "Zoë <\nDate: soon\nSubject: Café\nContent-Type: text/plain; charset=latin1\n\nIt’s cold'
    assert as_rows(read("a.eml", data.encode("cp1252")))[1] == ["soon", '"Zoë <', "", "Café", "It’s cold"]


def test_a_damaged_message_is_reported(read):
    table = read("a.eml", b"Content-Type: text/plain; charset=utf-8\n\ncaf\xe9 noir")
    assert table["text"][0] == "caf\ufffd noir"
    assert "first in row 1" in table.attrs["warnings"][0]


@pytest.mark.parametrize("line_end", [b"\r", b"  \n"])
def test_line_ends_do_not_break_encoded_text(read, line_end):
    head, body = bytes(message("Päckchen " * 20 + "fehlt", cte="quoted-printable")).split(b"\n\n")
    data = head + b"\n\n" + body.replace(b"\n", line_end)
    data = data.replace(b"\n", b"\r") if line_end == b"\r" else data
    assert read("a.eml", data)["text"][0] == "Päckchen " * 20 + "fehlt"
