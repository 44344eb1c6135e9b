"""A chat model on an OpenAI-compatible server, reached through the official client."""

import os
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from textkin.errors import TextkinError

KEY, OPENAI_KEY = "TEXTKIN_NAMER_KEY", "OPENAI_API_KEY"
LOOPBACK, OPENAI = ("localhost", "127.0.0.1", "::1"), "api.openai.com"
MOST_TOKENS = 1000
"""Enough for a model that reasons before it answers."""


class ChatFailed(Exception):
    """A request got no reply. The message is ours: a server's own words might hold the key, or anything else."""

    def __init__(self, cause: str, lasting: bool = False) -> None:
        super().__init__(cause)
        self.lasting = lasting
        """Whether further requests would fail too."""


class Chat:
    """Making one checks the address, and sends nothing."""

    def __init__(self, url: str, model: str | None, timeout: float) -> None:
        self.url, self.model, self.timeout = _base_url(url), model, timeout
        if not find_spec("openai"):
            raise TextkinError("The namer needs the openai package. In textkin's folder, run: pip install '.[namer]'")
        self._host, self._plain = urlsplit(self.url).hostname, False
        # A key for OpenAI must not go to another company's server.
        usual = os.environ.get(OPENAI_KEY, "") if self._host in (*LOOPBACK, OPENAI) else ""
        self._key = (os.environ.get(KEY) or usual).strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise TextkinError(f"The namer's key has a character that no key has. Set {KEY} again.")

    def __enter__(self) -> "Chat":
        import openai

        # Texts go only to the address that the user gave: not where it redirects to, nor by a proxy to this machine.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=self._host not in LOOPBACK)
        self._client = openai.OpenAI(
            base_url=self.url, api_key=self._key or "none", timeout=self.timeout, max_retries=1, http_client=http
        )
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def ask(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> str:
        """Get a reply, in the form of a JSON schema if the server can enforce one."""
        import openai

        try:
            reply = self._complete(messages, schema).choices[0].message.content
        except openai.APITimeoutError:
            raise ChatFailed(f"no reply came in {self.timeout:g} seconds") from None
        except openai.APIConnectionError:
            raise ChatFailed("the server could not be reached", lasting=True) from None
        except openai.APIStatusError as error:
            raise _refusal(error.status_code) from None
        except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
            raise ChatFailed("the server's answer was not a chat reply") from None
        return reply if isinstance(reply, str) and not (len(self._key) > 7 and self._key in reply) else ""

    def _complete(self, messages: Any, schema: dict[str, Any]) -> Any:
        import openai

        create, model = self._client.chat.completions.create, self.model or self._only_model()
        if not self._plain:
            form: Any = {"type": "json_schema", "json_schema": {"name": "theme", "strict": True, "schema": schema}}
            try:
                return create(
                    model=model, messages=messages, response_format=form, temperature=0, max_tokens=MOST_TOKENS
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                self._plain = True  # Some servers and models refuse one of these settings.
        return create(model=model, messages=messages)

    def _only_model(self) -> str:
        if len(served := self._client.models.list().data) != 1:
            raise ChatFailed(f"the server has {len(served)} models; choose one with --namer-model", lasting=True)
        self.model = str(served[0].id)
        return self.model


def _base_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        valid = False
    if not valid or " " in url:
        raise TextkinError("The namer must be a server's address, such as http://localhost:11434/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise TextkinError(f"The namer's address is saved with the results, so it must hold no key. Put that in {KEY}.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return parts._replace(path=path or "/v1").geturl()


def _refusal(status: int) -> ChatFailed:
    if status in (401, 403):
        return ChatFailed(f"the server refused the key (HTTP {status}); set {KEY}", lasting=True)
    if status == 404 or status < 400:
        return ChatFailed(f"the server has no such model or address (HTTP {status})", lasting=True)
    return ChatFailed("the server's rate limit was reached" if status == 429 else f"the server failed (HTTP {status})")
