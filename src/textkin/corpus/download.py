"""Fetching a file from its host or from a mirror, and checking it."""

import hashlib
import logging
from pathlib import Path
from urllib.parse import urlsplit

import requests

from textkin.corpus.records import RemoteFile
from textkin.errors import TextkinError
from textkin.storage import atomic

log = logging.getLogger(__name__)
SECONDS_TO_CONNECT, SECONDS_OF_SILENCE = 4, 30
REMEDY = "Set `mirror` (or the variable TEXTKIN_MIRROR) to a URL or folder that holds a copy."


class Unreachable(TextkinError):
    """The file is not to be had from where it was sought."""


def fetch(url: str, mirror: str | None) -> bytes:
    """The content of `url`. A mirror takes the place of the host and keeps the path."""
    source = mirror.rstrip("/") + urlsplit(url).path if mirror else url
    log.info("Fetching %s", source)
    try:
        if urlsplit(source).scheme not in {"http", "https"}:
            return Path(source.removeprefix("file://")).read_bytes()
        response = requests.get(source, timeout=(SECONDS_TO_CONNECT, SECONDS_OF_SILENCE))
        response.raise_for_status()
        return response.content
    except OSError as error:
        cause = str(error).partition(" for url")[0] if isinstance(error, requests.HTTPError) else type(error).__name__
        raise Unreachable(f"Cannot get {Path(url).name} from {source} ({cause}). {REMEDY}") from error


def verify(content: bytes, checksum: str, name: str) -> None:
    kind, _, expected = checksum.partition(":")
    hashed = hashlib.sha1(b"blob %d\0%b" % (len(content), content)) if kind == "git" else hashlib.sha256(content)
    if hashed.hexdigest() != expected:
        raise TextkinError(
            f"{name} is damaged or has changed: its checksum is {hashed.hexdigest()}, not {expected}. "
            f"Nothing was kept; run again. {REMEDY}"
        )


def download(file: RemoteFile, target: Path, mirror: str | None) -> None:
    content = fetch(file.url, mirror)
    verify(content, file.checksum, file.name)
    with atomic(target) as scratch:
        scratch.write_bytes(content)
