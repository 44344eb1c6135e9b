"""Bytes to text."""

from bs4 import UnicodeDammit


def decode(data: bytes) -> str:
    """Decode as a byte order mark says (UTF-8, UTF-16), else as UTF-8 where that is valid, else as Windows-1252."""
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
