"""Trying a download again while it may still succeed, and saying in a clause why it failed.

Datasets come through requests and models through the hub's client. Their errors share no class, and wrap one another,
so they are told apart by what they hold.
"""

import json
import logging
import re
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from email.utils import mktime_tz, parsedate_tz
from http.client import responses
from typing import Any, NamedTuple, TypeVar

log = logging.getLogger(__name__)
Result = TypeVar("Result")
ATTEMPTS, FIRST_WAIT, LONGEST_WAIT = 4, 0.5, 120
"""The wait, in seconds, doubles after each attempt. No attempt follows one that ends later than `LONGEST_WAIT`."""
PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
BROKEN_CONNECTIONS = {"ChunkedEncodingError", "ConnectionError", "NetworkError", "ProxyError", "RemoteProtocolError"}


class Failure(NamedTuple):
    cause: str
    """A clause for the user, with the remedy where that is particular."""
    passing: bool = False
    wait: float = 0
    """The seconds that the server asked for."""
    refused: bool = False
    """Whether the server has no such file, or none for this user."""


PORTAL = Failure("a web page came in its place, so the network may want you to sign in with a browser")
PROXY_LOGIN = Failure("the proxy wants a login (407), so set HTTPS_PROXY to http://USER:PASSWORD@HOST:PORT")
CERTIFICATE = Failure(
    "the server's certificate is not trusted, so sign in to the network with a browser, "
    "or set SSL_CERT_FILE and REQUESTS_CA_BUNDLE to your organisation's certificates"
)


class WebPage(OSError):
    """A web page came in place of a file, as from a captive portal."""


def with_retries(download: Callable[[], Result]) -> Result:
    """Call `download` again after passing failures, with back-off, and no sooner than a `Retry-After` header asks."""
    import tenacity

    def passes(error: BaseException) -> bool:
        failure = diagnose(error)
        return failure is not None and failure.passing

    def wait(state: Any) -> float:
        failure = diagnose(state.outcome.exception()) or Failure("")
        return max(failure.wait, FIRST_WAIT * 2 ** (state.attempt_number - 1))

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(passes),
        wait=wait,
        stop=tenacity.stop_after_attempt(ATTEMPTS) | tenacity.stop_after_delay(LONGEST_WAIT),
        before_sleep=lambda state: log.info("The download failed; trying again in %g s", state.upcoming_sleep),
        reraise=True,
    )(download)


def diagnose(error: BaseException) -> Failure | None:
    """Find what went wrong on the network, if `error` came from there."""
    chain = list(_causes(error))
    kinds = {kind.__name__ for one in chain for kind in type(one).__mro__}
    if "OfflineModeIsEnabled" in kinds:
        return Failure("it is not on this machine, and HF_HUB_OFFLINE forbids downloads")
    if "ProxyError" in kinds and any(re.search(r"(^|failed: )407\b", str(one)) for one in chain):
        return PROXY_LOGIN
    for one in chain:
        if isinstance(one, ssl.SSLCertVerificationError):
            return CERTIFICATE
        if isinstance(one, WebPage) or (isinstance(one, json.JSONDecodeError) and is_web_page(one.doc[:99].encode())):
            return PORTAL
        if getattr(response := getattr(one, "response", None), "status_code", 0) >= 400:
            return _refusal(response)
    if "FileMetadataError" in kinds:  # The hub's client found none of the hub's headers.
        return PORTAL
    if kinds & {"Timeout", "TimeoutException"}:
        return Failure("the server did not answer in time", passing=True)
    if any(isinstance(one, socket.gaierror) for one in chain):
        return Failure("the server's name was not found, so this machine may be offline", passing=True)
    if kinds & BROKEN_CONNECTIONS:
        return Failure(f"the connection {'to the proxy ' * ('ProxyError' in kinds)}failed", passing=True)
    return None


def is_web_page(content: bytes) -> bool:
    return content[:99].lstrip().lower().startswith((b"<!doctype html", b"<html", b"<head", b"<meta", b"<script"))


def _refusal(response: Any) -> Failure:
    status = response.status_code
    if known := {407: PROXY_LOGIN, 511: PORTAL}.get(status):
        return known
    cause = f"the server answered {status} {responses.get(status, '')}".rstrip()
    asked = response.headers.get("Retry-After", "").strip()
    date = parsedate_tz(asked)
    wait = mktime_tz(date) - time.time() if date else float(asked) if asked.isdecimal() else 0
    if wait > LONGEST_WAIT:
        return Failure(f"{cause}, and asks you to try again in {wait / 60:.0f} minutes")
    return Failure(cause, status in PASSING_STATUSES, wait, refused=status in (401, 403, 404))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        yield error
        seen.add(id(error))
        error = error.__cause__ or error.__context__
