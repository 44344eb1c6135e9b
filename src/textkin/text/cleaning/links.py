"""Links, mail addresses, @handles and the placeholders that redaction leaves."""

import re
from collections.abc import Sequence

from textkin.text.cleaning.anchored import blank, sub_near

HANDLE_SHARE = 0.05
"""Where fewer texts hold an @word, it is as likely to be code, and too rare to make a theme."""

_LINK = re.compile(r"(?:https?://|www\.(?<!\wwww\.)|mailto:|cid:(?<!\wcid:))[!#-;=?-Z^-{~]*[\w/=]", re.A)
_DOMAIN = re.compile(r"@[\w-]+\.")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]{1,40}+@[\w-]{1,63}+(?:\.[\w-]{1,63}){0,5}\.[a-zA-Z]{2,24}\b", re.A)
_ANNOTATIONS = (
    "Override|Autowired|Bean|Component|Controller|Entity|Id|Inject|Input|Output|Service|Test|Transactional|Value"
    r"|\w+Mapping|\w+To(?:One|Many)|classmethod|dataclass|import|interface|keyframes|media|param|property|staticmethod"
)
_HANDLE = re.compile(rf"@(?<![\w@]@)(?!(?:{_ANNOTATIONS})\b)\w{{2,30}}+(?:\.[a-z]\w{{1,30}}+)?+(?![(/-]\w):?", re.A)
_PLACEHOLDER = re.compile(
    r"X(?<![A-Za-z]X)(?:X/XX/(?:X{2,4}|\d{2,4}|year>)|X{3,}+)(?![A-Za-z])|x(?<!\wx)x{3,}+(?!\w)|\{\{[\w .]{1,40}\}\}"
    r"|[\[<{](?i:redacted|removed|deleted|name|person|e-?mail|phone|address|url|link|date|number|image|user)"
    r"(?i:[ _](?:removed|redacted|address|number|\d{1,3}))?[\]>}](?<![a-z]>)|\[image: [^\[\]]{0,80}\]"
)


def without_links(text: str) -> str:
    if "://" in text or "www." in text or "mailto:" in text or "cid:" in text:
        text = _LINK.sub(" ", text)
    return sub_near(_DOMAIN, _ADDRESS, blank, text, 40) if "@" in text else text


def uses_handles(texts: Sequence[str]) -> bool:
    return sum(without_handles(text) != text for text in texts) >= max(2, HANDLE_SHARE * len(texts))


def without_handles(text: str) -> str:
    return _HANDLE.sub(" ", text) if "@" in text else text


def without_placeholders(text: str) -> str:
    if "XX" in text or "xxxx" in text or "[" in text or "{" in text or "<" in text:
        return _PLACEHOLDER.sub(" ", text)
    return text
