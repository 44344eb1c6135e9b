"""Words that name no theme."""

from collections.abc import Sequence
from functools import cache

from textkin.text.languages import STRAY_SHARE, Language

# The usual English lists hold words such as "bill", "interest", "computer" and "problem", which do name themes.
_ENGLISH = """
a an the this that these those some any each every all both either neither no none other others another such same
i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself it its
itself they them their theirs themselves who whom whose which what whatever when where why how there here
something anything everything nothing someone anyone everyone one ones
am is are was were be been being have has had having do does did doing done will would shall should can could may might
must cannot get gets got getting say says said let
i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd it's it'll they're
they've they'd they'll that's there's here's what's who's how's where's let's isn't aren't wasn't weren't don't doesn't
didn't haven't hasn't hadn't won't wouldn't can't couldn't shouldn't im ive dont doesnt didnt cant wont isnt
about above across after against along among around at before behind below between by down during for from in into of
off on onto out over per since through to toward towards under until up upon via with within without
and or but nor so yet if unless because as although though while whether than then thus however therefore
not also just only very too quite rather really even still already again ever never always often now
more most much many few less least several own else etc yes please thanks thank hi hello dear mr mrs ms re
"""
ENGLISH = frozenset(_ENGLISH.split())


def stop_words(found: Sequence[Language]) -> frozenset[str]:
    """Those of English and of every other language that is more than a stray guess."""
    return ENGLISH.union(*(stop_words_of(language.code) for language in found if language.share >= STRAY_SHARE))


@cache
def stop_words_of(code: str) -> frozenset[str]:
    """Those of one language, with the English ones, which turn up in every language's texts."""
    if code == "en":
        return ENGLISH
    import stopwordsiso

    return ENGLISH | stopwordsiso.stopwords(code)
