"""Texts that answer nothing, such as "n/a", "no comment" and "asdf"."""

import re

from textkin.text.words import split_words

LONGEST = 60
_REFUSING = """
no none nothing nope nil nah na nan null n idk dunno nothin not don't dont can't cant cannot unsure unknown blank skip
nichts nix nein kein keine keiner nicht rien non aucun aucune ras pas nada ninguno ninguna ningún sin não nenhum
nenhuma sem niente nulla nessuno nessun niets niks nee geen nvt ingen inget nej nei ei nic brak nie yok hayır
нет ничего не 无 没有 沒有 不知道 なし ない ありません 없음 없습니다 없어요 لا नहीं
"""
_FILLING = """
a i to at all the of as so far now yet really absolutely much more else any anything thing things idea ideas
comment comments know sure think say add report applicable answer opinion response remarks suggestions further
improve better been
particular in comes springs mind have that can could there is was it me for this time moment thanks thank you sorry
ich weiß weiss ahnung kommentar angabe anmerkungen je ne sais à signaler dire commentaire idée sé se lo comentarios
comentario sei comentários commento idee mening commentaar wiem uwag знаю комментариев 特に 特 に 意见 شيء कुछ
"""
_REFUSALS, _ALLOWED = frozenset(_REFUSING.split()), frozenset((_REFUSING + _FILLING).split())
_MASHED = re.compile(r"(?:asd|sdf|qwe|jkl|zxc)[a-z]{0,6}|(\w)\1{2,}|xx|\w|test")


def is_non_answer(text: str) -> bool:
    """Whether a text only declines to answer, is only punctuation, or is struck at random."""
    if not text or len(text) > LONGEST:
        return False
    words = split_words(text)
    if len(words) <= 1 and text.isascii() and all(map(_MASHED.fullmatch, words)):
        return not any(map(str.isdigit, text))
    return not _REFUSALS.isdisjoint(words) and _ALLOWED.issuperset(words)
