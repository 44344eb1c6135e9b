"""Fetching a file from its host or from a mirror, and checking it."""

import hashlib
import logging
import re
from pathlib import Path
from urllib.parse import urlsplit

import requests

from textkin.corpus.records import RemoteFile
from textkin.errors import TextkinError
from textkin.network import WebPage, diagnose, is_web_page, with_retries
from textkin.storage import atomic

log = logging.getLogger(__name__)
SECONDS_TO_CONNECT, SECONDS_OF_SILENCE = 4, 30
REMEDY = "Set `mirror` (or the variable TEXTKIN_MIRROR) to a URL or folder that holds a copy."


class Unreachable(TextkinError):
    """The file is not to be had from where it was sought."""


def fetch(url: str, mirror: str | None) -> bytes:
    """The content of `url`. A mirror takes the place of the host and keeps the path."""
    source = mirror.rstrip("/") + urlsplit(url).path if mirror else url
    shown = re.sub(r"//[^/]*@", "//", source)  # Without a password.
    log.info("Fetching %s", shown)
    try:
        if urlsplit(source).scheme not in {"http", "https"}:
            return Path(source.removeprefix("file://")).read_bytes()
        return with_retries(lambda: _get(source))
    except OSError as error:
        cause = failure.cause if (failure := diagnose(error)) else error.strerror or type(error).__name__
        raise Unreachable(f"Cannot get {Path(url).name} from {shown}: {cause}. {REMEDY}") from error


def _get(url: str) -> bytes:
    response = requests.get(url, timeout=(SECONDS_TO_CONNECT, SECONDS_OF_SILENCE))
    response.raise_for_status()
    if is_web_page(response.content):
        raise WebPage(url)
    return response.content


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
