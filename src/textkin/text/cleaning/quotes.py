"""Quoted replies and mail headers, known mostly by their form, so that few words of any language are needed."""

import re
from itertools import takewhile

_WROTE = (
    r"wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|kirjoitti|napisał\S{0,3}|napsal\S{0,3}"
    r"|yazdı|írta|писал\S{0,3}|пишет|έγραψε|写道|寫道|書きました|작성|كتب|כתב|लिखा|menulis|đã viết"
)
_FROM = r"From|Von|De|Da|Van|Från|Fra|Od|Kimden|Lähettäjä|От|发件人|寄件者|差出人|보낸 ?사람|من|מאת"
_NEXT_FIELD = (
    r"Sent|Date|To|Gesendet|Datum|An|Envoyé|À|Enviado(?: el)?|Enviada em|Fecha|Para|Inviato|Data|Verzonden|Aan|Skickat"
    r"|Sendt|Wysłano|Отправлено|Дата|Кому|发送时间|日期|收件人|送信日時|宛先|보낸 ?날짜"
)
_FORWARDED = re.compile(
    r"forwarded|weitergeleitet|transféré|réexpédié|reenviado|encaminhada|inoltrato|doorgestuurd|перес[ыл]|转发|転送",
    re.I,
)
_QUOTED_LINE = re.compile(r" {0,3}>(?![=.:_<]| ?\d)")
_WHEN_OR_WHO = re.compile(r"\d:\d\d|\w@\w|\b20\d\d(?!\d)|\d/\d\d?/\d")
_CLOCK_OR_ADDRESS = re.compile(r"\d:\d\d|\w@\w")
_SAYS_WROTE = re.compile(rf"(?:{_WROTE})(?:[^:：]{{0,80}}) ?[:：]$", re.I)
_DATED_ADDRESS = re.compile(r"\d:\d\d.{0,80}<[^<>\s]+@[^<>\s]+> ?[:：]$")
_FIELD = re.compile(r"\*?[^\W\d][\w -]{0,20}[:：]")
_FROM_FIELD = re.compile(rf"\*?(?:{_FROM}) ?[:：]")
_MAIL_FIELD = re.compile(rf"\*?(?:{_NEXT_FIELD}|Cc|CC|Reply-To|Importance) ?[:：]")
_SUBJECT_FIELD = re.compile(
    r"\*?(?:Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Ämne|Temat|Тема|主题|件名) ?[:：]"
)
_RULE = re.compile(r"[-_=—]{2,}[^-_=]{0,40}[-_=—]{2,}$|Begin forwarded message:$")
_ORIGINAL = (
    r"-{2,8} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine|Mensaje original|Mensagem original"
    r"|Messaggio originale|Oorspronkelijk bericht|Исходное сообщение|原始邮件|元のメッセージ) ?-{2,8}"
)
_ORIGINAL_LINE = re.compile(_ORIGINAL, re.I)
_TIME_AND_SENDER = r"\d:\d\d(?:\s?[AaPp][Mm])?(?:, [A-ZÀ-Þ]| schrieb|.{0,60}@)"
_RUN_IN = re.compile(
    rf" (?:{_ORIGINAL}|(?:On|Am|Le|El|Em|Il|Op|Den) (?=\S{{0,12}} ?\S{{0,12}} ?\d)(?=.{{0,40}}{_TIME_AND_SENDER})"
    r".{8,120}?"
    rf"(?:{_WROTE})[^:]{{0,80}}:|(?:{_FROM}) ?: [^:]{{1,80}}@[^:]{{1,60}} (?:{_NEXT_FIELD}) ?: )"
)
_REPLY_PREFIX = re.compile(r"(?:(?:RE|Re|AW|Aw|FW|Fw|FWD|Fwd|WG|SV|TR|RV|回复|答复|转发) ?[:：] *+)+")
_HEADER_LINES = 3
_LONGEST_ATTRIBUTION = 200


def without_quotes(text: str, history: bool = False) -> str:
    """The newest message of a thread. With `history` the earlier ones stay too, and only their headers go.

    A forwarded message always stays, as it is what the writer wants to be read.
    """
    if prefix := _REPLY_PREFIX.match(text):
        text = text[prefix.end() :]
    if "\n" in text:
        text = "\n".join(_own_lines(text.split("\n"), history))
    if not history and (":" in text or "--" in text) and (start := _RUN_IN.search(text)):
        return text[: start.start()]
    return text


def without_echo(text: str) -> str:
    """The text without a subject line that only repeats words of the message, as many ticket systems make it."""
    subject, _, message = text.lstrip().partition("\n")
    subject = subject.strip(" .…")
    return message if message and " " in subject and subject in message else text


def _own_lines(lines: list[str], history: bool) -> list[str]:
    stripped = [line.strip() for line in lines]
    kept: list[str] = []
    at, written = 0, False
    while at < len(lines):
        if _QUOTED_LINE.match(lines[at]):
            if history:
                kept.append(lines[at].lstrip("> "))
            at += 1
        elif length := _header_length(stripped, at):
            header, at = stripped[at : at + length], at + length
            history = history or bool(_FORWARDED.search(header[0]))
            following = next((lines[row] for row in range(at, len(lines)) if stripped[row]), "")
            if not _QUOTED_LINE.match(following):
                if _SAYS_WROTE.search(header[-1]) and not _CLOCK_OR_ADDRESS.search(" ".join(header)):
                    kept += header  # The writer's own words, such as "On 3 May 2026 the bank wrote:".
                elif written and not history:
                    break
            kept += [line[field.end() :] for line in header if not written and (field := _SUBJECT_FIELD.match(line))]
        else:
            kept.append(lines[at])
            written = written or bool(stripped[at])
            at += 1
    return kept


def _header_length(lines: list[str], at: int) -> int:
    """How many lines from `at` on introduce another message; 0 if they do not."""
    line = lines[at]
    if not line or len(line) > _LONGEST_ATTRIBUTION:
        return 0
    if _RULE.match(line):
        start = at + 1 + (lines[at + 1 : at + 2] == [""])
        if fields := _field_count(lines, start):
            return start - at + fields
        return int(bool(_ORIGINAL_LINE.match(line)))
    if _is_attribution(line):
        return 1
    if line.startswith(("On ", "Am ", "Le ", "El ")) and at + 1 < len(lines) and len(lines[at + 1]) < 60:
        return 2 * (_is_attribution(f"{line} {lines[at + 1]}") and not _is_attribution(lines[at + 1]))
    return _field_count(lines, at)


def _is_attribution(line: str) -> bool:
    """Whether it is like "On 3 May 2026 at 10:02, Ann <ann@example.org> wrote:"."""
    if not line.endswith((":", "：")):
        return False
    return bool((_SAYS_WROTE.search(line) and _WHEN_OR_WHO.search(line)) or _DATED_ADDRESS.search(line))


def _field_count(lines: list[str], at: int) -> int:
    """The length of a mail header that opens with its sender at `at`."""
    if at >= len(lines) or not _FROM_FIELD.match(lines[at]):
        return 0
    fields = list(takewhile(_FIELD.match, lines[at : at + 8]))
    while fields and not (_MAIL_FIELD.match(fields[-1]) or _SUBJECT_FIELD.match(fields[-1])):
        fields.pop()
    is_mail = any("@" in field or field.startswith("Sent") or _SUBJECT_FIELD.match(field) for field in fields)
    return len(fields) if is_mail and len(fields) >= _HEADER_LINES else 0
