"""Sources of synonyms. Each looks a word up regardless of case, and never offers the word itself."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from textkin.augment.vocabulary import whole_words
from textkin.errors import TextkinError

WORDNET_FILES = ("data.noun", "data.verb", "data.adj", "data.adv")
NEIGHBOURS = 10
BLOCK_WORDS = 128


def wordnet_synonyms(folder: Path) -> Callable[[str], Sequence[str]]:
    """Offer the words and phrases that share a WordNet sense with a word. Only base forms have entries."""
    if missing := [name for name in WORDNET_FILES if not (folder / name).is_file()]:
        raise TextkinError(
            f"WordNet's {', '.join(missing)} cannot be found in {folder}. "
            "On Debian and Ubuntu, 'apt-get install wordnet-base' puts them in /usr/share/wordnet."
        )
    senses = defaultdict(list)
    for name in WORDNET_FILES:
        for lemmas in _synsets(folder / name):
            for lemma in lemmas:
                senses[lemma].append(lemmas)

    @cache
    def synonyms(word: str) -> Sequence[str]:
        word = word.lower()
        return tuple(sorted({lemma for lemmas in senses.get(word, ()) for lemma in lemmas} - {word}))

    return synonyms


def _synsets(path: Path) -> Iterator[list[str]]:
    """Read the lemmas of each sense in a WordNet data file.

    After an indented licence, each line has three fields, a hexadecimal count, and that many pairs of lemma and
    number. An adjective may end in a note on its position, as in "galore(ip)".
    """
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith(" "):
            _, _, _, count, *fields = line.split()
            yield [lemma.partition("(")[0].replace("_", " ").lower() for lemma in fields[: 2 * int(count, 16) : 2]]


def embedding_synonyms(model: str) -> Callable[[str], Sequence[str]]:
    """Offer the ten whole words nearest by cosine in a model's input embeddings, nearest first.

    Numbers are left out: the rare ones lie close to almost every word.
    """
    tokens: dict[str, int] = {}
    for token, word in whole_words(AutoTokenizer.from_pretrained(model)).items():
        if word.isalpha() and (word.islower() or word.lower() not in tokens):
            tokens[word.lower()] = token
    words = list(tokens)
    rows = {word: row for row, word in enumerate(words)}
    embeddings = AutoModel.from_pretrained(model).get_input_embeddings().weight.detach()
    vectors = torch.nn.functional.normalize(embeddings[list(tokens.values())].float())

    # Searching for one word at a time is bound by memory, so each search answers for a block of words.
    @cache
    def nearest(block: int) -> list[list[int]]:
        similarities = vectors[block * BLOCK_WORDS : (block + 1) * BLOCK_WORDS] @ vectors.T
        return similarities.topk(min(NEIGHBOURS + 1, len(words))).indices.tolist()

    def synonyms(word: str) -> Sequence[str]:
        row = rows.get(word.lower())
        if row is None:
            return ()
        block, offset = divmod(row, BLOCK_WORDS)
        return tuple(words[other] for other in nearest(block)[offset] if other != row)[:NEIGHBOURS]

    return synonyms
