"""Easy data augmentation (Wei and Zou, 2019): one random edit of a text's words.

Words are what lies between spaces, so that a name such as ASP.NET is moved or deleted whole.
"""

import random
import string
from collections.abc import Callable, Sequence

from nlpaug.augmenter.word import WordAugmenter
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS


def eda(texts: Sequence[str], *, rate: float, seed: int, synonyms: Callable[[str], Sequence[str]]) -> list[str]:
    """Replace, insert, swap or delete the share `rate` of each text's words, drawing the operation anew per text."""
    editor = Editor(rate, synonyms)
    return [editor.edit(text, random.Random(f"{seed} {text}")) for text in texts]


class Editor:
    """The four operations. Each returns a new list of words."""

    def __init__(self, rate: float, synonyms: Callable[[str], Sequence[str]]) -> None:
        self.rate = rate
        self.synonyms = synonyms
        self._rules = WordAugmenter(action="substitute")

    def edit(self, text: str, rng: random.Random) -> str:
        """Apply one operation. A text whose words it cannot change keeps its spacing too."""
        words = text.split()
        operation = rng.choice([self.replace, self.insert, self.swap, self.delete])
        edited = operation(words, rng) if words else words
        return text if edited == words else " ".join(edited)

    def replace(self, words: list[str], rng: random.Random) -> list[str]:
        """Replace words by synonyms, keeping an initial capital and the punctuation around them."""
        edited, options = words.copy(), self._options(words)
        for index in rng.sample(list(options), min(self._count(words), len(options))):
            original = words[index].strip(string.punctuation)
            synonym = self._rules.align_capitalization(original, rng.choice(options[index]))
            edited[index] = words[index].replace(original, synonym, 1)
        return edited

    def insert(self, words: list[str], rng: random.Random) -> list[str]:
        """Insert synonyms of the text's words at random places."""
        edited, options = words.copy(), list(self._options(words).values())
        for _ in range(self._count(words) if options else 0):
            edited.insert(rng.randint(0, len(edited)), rng.choice(rng.choice(options)))
        return edited

    def swap(self, words: list[str], rng: random.Random) -> list[str]:
        """Swap pairs of words, however far apart."""
        edited = words.copy()
        for _ in range(self._count(words) if len(words) > 1 else 0):
            first, second = rng.sample(range(len(words)), 2)
            edited[first], edited[second] = edited[second], edited[first]
        return edited

    def delete(self, words: list[str], rng: random.Random) -> list[str]:
        """Delete each word with probability `rate`, but never all of them."""
        return [word for word in words if rng.random() >= self.rate] or [rng.choice(words)]

    def _count(self, words: list[str]) -> int:
        """The number of edits by nlpaug's rule: rounded up, at least one and at most ten."""
        return int(self._rules.generate_aug_cnt(len(words), self.rate))

    def _options(self, words: list[str]) -> dict[int, Sequence[str]]:
        """Synonyms by position. Stop words get none, or WordNet would turn "in" into "inch"."""
        bare = (word.strip(string.punctuation).lower() for word in words)
        return {
            index: found
            for index, word in enumerate(bare)
            if word and word not in ENGLISH_STOP_WORDS and (found := self.synonyms(word))
        }
