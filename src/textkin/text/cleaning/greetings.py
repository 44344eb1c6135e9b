"""Greetings and signatures in the commonest languages. Those of others are learned as boilerplate."""

import re

from textkin.text.cleaning.verbatim import MARKS

_LETTERS = [chr(point) for point in range(0x530)]
_UPPER, _LOWER = "".join(filter(str.isupper, _LETTERS)), "".join(filter(str.islower, _LETTERS))
_CAPITALISED = rf"[{_UPPER}][{_UPPER}{_LOWER}'.-]{{0,20}}"
_HELLO = (
    r"hi|hello|hey|hiya|dear|greetings|good (?:morning|afternoon|evening|day)|to whom it may concern|hallo|guten"
    r" (?:tag|morgen|abend)|sehr geehrte[rs]?|liebe[rs]?|bonjour|bonsoir|salut|chère?|cher|hola|buen[oa]s"
    r" (?:días|tardes|noches)|estimad[oa]s?|olá|bom dia|boa tarde|prezad[oa]s?|ciao|buongiorno|gentile|beste|geachte"
    r"|hej|dzień dobry|merhaba|здравствуйте|добрый день|привет"
)
_ADDRESSEE = (
    r"(?i:there|all|team|support|customer|service|care|everyone|folks|guys|sirs?|madam|or|and|damen|und|herren"
    rf"|zusammen|m[rs]s?\.|dr\.)|[{_UPPER}][{_LOWER}'-]{{1,20}}"
)
_FORMAL_GOODBYE = (
    r"(?:(?:with )?(?:kind(?:est)?|best|warm(?:est)?|many|thanks (?:and|&)) )?regards|best wishes|yours truly"
    r"|(?:yours )?(?:sincerely|faithfully)|(?:mit )?(?:freundlichen?|viele|beste|liebe) grü(?:ß|ss)en?"
    r"|(?:bien )?cordialement|(?:un )?saludos?(?: cordiales)?|atentamente|atenciosamente|cordiali saluti"
    r"|met vriendelijke groet(?:en)?|med vänliga hälsningar|pozdrawiam|saygılarımla|с уважением"
)
_CASUAL_GOODBYE = (
    r"(?:all the )?best|respectfully|cheers|(?:many )?thank(?:s| you)(?: in advance| again| so much"
    r"| a lot| very much)?|gruß|(?:vielen )?danke?|merci(?: d'avance)?|(?:muchas )?gracias|obrigad[oa]|grazie"
)
_GOODBYE = f"{_FORMAL_GOODBYE}|{_CASUAL_GOODBYE}"
_NAME = rf"{_CAPITALISED}(?: (?:van |de |von )?{_CAPITALISED}){{0,2}}"
_FEW_WORDS = r"[^\W\d]{1,20}(?: [^\W\d]{1,20}){0,2}"
_GREETING = re.compile(
    rf"(?:[^\n]{{0,150}}+\n\s*+|[^\n.:]{{0,150}}+[.:] (?=[{_UPPER}]))??"
    rf"((?i:{_HELLO})(?:,?(?:[ /](?:{_ADDRESSEE})){{1,4}} ?(?:,|[!:]? *+\n)| ?(?:[,!]|\n))\s*+|^{_FEW_WORDS},\n\n)"
)
_SIGN_OFF_LINE = re.compile(
    rf"\n *+(?:(?i:{_GOODBYE})[,.!]? *+(?:{_NAME})?|(?=[{_UPPER}]){_FEW_WORDS},\n{_NAME}) *+(?=\n|$)"
)
_SIGN_OFF_RUN_IN = re.compile(
    rf" (?=[{_UPPER}])(?:(?i:{_FORMAL_GOODBYE}),?|(?=[^,]{{0,30}}+,)(?i:{_CASUAL_GOODBYE}),) {_NAME}"
    rf"(?=$| ?[^{_LOWER} ,?']| [{_LOWER}]+@)"
)
_SIGNATURE_MARK = re.compile(r"\n-- ?\n")
_SENTENCE = re.compile(rf"[?？。{MARKS}]|\bP\.?S\b|(?:\b[^\W\d{_UPPER}]+ ){{2}}[^\W\d{_UPPER}]| [{_LOWER}]+[.!]")
_SIGNATURE_LINES, _SIGNATURE_CHARACTERS, _RUN_IN_CHARACTERS = 8, 3000, 600


def without_greetings(text: str) -> str:
    """The text without its greeting, which may follow a subject line, its sign-off and the signature below that."""
    if greeting := _GREETING.match(text):
        text = text[: greeting.start(1)] + text[greeting.end() :]
    start = max(0, len(text) - _SIGNATURE_CHARACTERS)
    if "\n" in text and (end := _SIGN_OFF_LINE.search(text, start) or _SIGNATURE_MARK.search(text, start)):
        return f"{text[: end.start()]}\n{_after_signature(text[end.end() :])}"
    if end := _SIGN_OFF_RUN_IN.search(text, max(0, len(text) - _RUN_IN_CHARACTERS)):
        return f"{text[: end.start()]}\n{text[end.end() :]}"
    return text


def _after_signature(rest: str) -> str:
    """What follows the lines of names, titles and numbers: a postscript, perhaps, or a disclaimer."""
    lines = [line for line in rest.split("\n") if line.strip()]
    for count, line in enumerate(lines):
        if count == _SIGNATURE_LINES or len(line) > 80 or _SENTENCE.search(line):
            return "\n".join(lines[count:])
    return ""
