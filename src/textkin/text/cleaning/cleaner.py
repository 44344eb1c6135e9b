"""The cleaning stage: what it learns from a file, and the order of its steps."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from textkin.storage import State
from textkin.text.cleaning.boilerplate import learn_boilerplate
from textkin.text.cleaning.greetings import without_greetings
from textkin.text.cleaning.ids import learn_ids, without_ids
from textkin.text.cleaning.kinds import Kind
from textkin.text.cleaning.links import uses_handles, without_handles, without_links, without_placeholders
from textkin.text.cleaning.markup import without_markup
from textkin.text.cleaning.passages import without_passages
from textkin.text.cleaning.quotes import without_echo, without_quotes
from textkin.text.cleaning.survey import FEWEST_TEXTS
from textkin.text.cleaning.verbatim import MARKS, Verbatim
from textkin.vectors import distinct

SAMPLE_TEXTS, SAMPLE_CHARACTERS = 5000, 800_000
SAMPLED_ENDS = 2500
"""Boilerplate is learned from this many characters at each end of a text."""
BATCH_CHARACTERS = 200_000

_DIGESTS = "boilerplate", "spared", "ids"
_CONTENT = re.compile(rf"[^\W\d_]|[\u2600-\u27bf\U0001f300-\U0001faff{MARKS}]")
_LEFT_OVER = re.compile(r"[-_=*━─<(\[](?:(?<=[<(\[]) +[>)\]]|(?<![<(\[])[-_=*━─]{4,})")
_SPACES = re.compile("  +")
_LOOSE_PUNCTUATION = re.compile(r" (?=[,.](?!\S))")


@dataclass(frozen=True)
class Cleaned:
    texts: list[str]
    kinds: np.ndarray
    """For each text, the `Kind` flags of what was set aside."""

    def counts(self, copies: np.ndarray | None = None) -> dict[Kind, int]:
        """From how many rows each kind was set aside, if each text stands for `copies` rows."""
        weights = np.ones(len(self.texts), int) if copies is None else copies
        return {kind: rows for kind in Kind if (rows := int(weights[(self.kinds & kind) > 0].sum()))}


@dataclass(frozen=True)
class Cleaner:
    """Reduces a text to what its writer said. The result depends on that text and these fields alone."""

    boilerplate: frozenset[int] = field(default=frozenset(), repr=False)
    spared: frozenset[int] = field(default=frozenset(), repr=False)
    ids: frozenset[int] = field(default=frozenset(), repr=False)
    """These three hold digests, and no text."""
    removes_handles: bool = False
    removes_ids: bool = True

    @classmethod
    def learn(cls, texts: Sequence[str], copies: np.ndarray | None = None, seed: int = 0) -> Self:
        """Learns from a file's distinct texts, of which it holds so many `copies`, or from a random sample of them."""
        rows = _sample(texts, copies, seed)
        sample, copies = [texts[row] for row in rows], np.ones(len(rows)) if copies is None else copies[rows]
        cleaner = cls(removes_handles=uses_handles(sample))
        drafts = [cleaner._apply_rules(text) for text in sample]
        cleaner, messages = cleaner._with_boilerplate(drafts, copies)

        # A stock reply such as "Any news?" shows itself to be boilerplate only beside the messages that it quotes.
        repeats = Counter(message.finished() for message in messages if message.has_quotes)
        stock = [row for row, reply in enumerate(messages) if reply.has_quotes and repeats[reply.finished()] > 2]
        if len(stock) >= FEWEST_TEXTS:
            for row in stock:
                drafts[row] = cleaner._apply_rules(sample[row], history=True)
            cleaner, messages = cleaner._with_boilerplate(drafts, copies)
        return replace(cleaner, ids=learn_ids([message.text for message in messages]))

    def extended(self, texts: Sequence[str], copies: np.ndarray) -> Self:
        """Learns from a later file too, which may have new footers. What this cleaner has decided stands."""
        later = self.learn(texts, copies)
        boilerplate, spared = later.boilerplate - self.spared, later.spared - self.boilerplate
        return replace(self, boilerplate=self.boilerplate | boilerplate, spared=self.spared | spared)

    def __call__(self, text: str) -> str:
        return self.clean([text]).texts[0]

    def clean(self, texts: Sequence[str]) -> Cleaned:
        cleaned, kinds = [], []
        for batch in _batches(texts):
            for text, draft in zip(batch, self._drafts(batch), strict=True):
                draft.apply(Kind.QUOTES, without_echo)
                if self.removes_ids:
                    draft.apply(Kind.IDS, partial(without_ids, learned=self.ids))
                cleaned.append(draft.finished() if draft.kinds else text)
                kinds.append(draft.kinds)
        return Cleaned(cleaned, np.array(kinds, np.uint8))

    def state(self) -> State:
        return vars(self) | {name: _array(getattr(self, name)) for name in _DIGESTS}

    @classmethod
    def restore(cls, state: State) -> Self:
        digests: State = {name: frozenset(state[name].tolist()) for name in _DIGESTS}
        return cls(**state | digests)

    def _with_boilerplate(self, drafts: Sequence["_Draft"], copies: np.ndarray) -> tuple[Self, list["_Draft"]]:
        """This cleaner with the boilerplate of the drafts, and copies of them without it."""
        texts, places = distinct(_ends(draft.text) for draft in drafts)
        digests, spared = learn_boilerplate(texts, np.bincount(places, copies))
        cleaner = replace(self, boilerplate=frozenset(digests.tolist()), spared=frozenset(spared.tolist()))
        messages = [copy(draft) for draft in drafts]
        cleaner._remove_boilerplate(messages)
        return cleaner, messages

    def _drafts(self, texts: Sequence[str]) -> list["_Draft"]:
        """Where a reply says nothing of its own, the messages that it quotes are read too."""
        drafts = [self._apply_rules(text) for text in texts]
        self._remove_boilerplate(drafts)
        silent = [row for row, draft in enumerate(drafts) if draft.was_emptied and draft.has_quotes]
        threads = [self._apply_rules(texts[row], history=True) for row in silent]
        self._remove_boilerplate(threads)
        for row, thread in zip(silent, threads, strict=True):
            drafts[row] = thread
        return drafts

    def _apply_rules(self, text: str, history: bool = False) -> "_Draft":
        verbatim = Verbatim()
        draft = _Draft(verbatim.hide_fenced(text.replace("\r\n", "\n").replace("\r", "\n")), verbatim)
        draft.apply(Kind.MARKUP, partial(without_markup, verbatim=verbatim))
        draft.text = verbatim.hide_code(draft.text)
        draft.apply(Kind.QUOTES, partial(without_quotes, history=history))
        draft.has_quotes = draft.was_emptied or bool(draft.kinds & _QUOTES)
        draft.apply(Kind.GREETINGS, without_greetings)
        draft.apply(Kind.LINKS, without_links)
        if self.removes_handles:
            draft.apply(Kind.HANDLES, without_handles)
        draft.apply(Kind.PLACEHOLDERS, without_placeholders)
        return draft

    def _remove_boilerplate(self, drafts: Sequence["_Draft"]) -> None:
        if self.boilerplate and drafts:
            texts = without_passages([draft.text for draft in drafts], _array(self.boilerplate), _array(self.spared))
            for draft, text in zip(drafts, texts, strict=True):
                draft.accept(Kind.BOILERPLATE, text)


_QUOTES = int(Kind.QUOTES)


@dataclass(slots=True)
class _Draft:
    """One text on its way through the steps."""

    text: str
    verbatim: Verbatim
    kinds: int = 0
    was_emptied: bool = False
    has_quotes: bool = False

    def apply(self, kind: Kind, step: Callable[[str], str]) -> None:
        self.accept(kind, step(self.text))

    def accept(self, kind: Kind, text: str) -> None:
        """Takes a step's result, unless it would leave nothing to read."""
        if text == self.text:
            return
        if _CONTENT.search(text):
            self.text, self.kinds = text, self.kinds | int(kind)
        else:
            self.was_emptied = True

    def finished(self) -> str:
        text = _SPACES.sub(" ", _LEFT_OVER.sub(" ", self.text).replace("\t", " "))
        text = "\n".join(line.strip("|•·/ ") for line in text.split("\n") if line.strip("-–—_=*[]#>,.:|•·/ "))
        return self.verbatim.restore(_LOOSE_PUNCTUATION.sub("", text).rstrip(" -–—"))


def _array(digests: frozenset[int]) -> np.ndarray:
    return np.sort(np.fromiter(digests, np.uint64, len(digests)))


def _ends(text: str) -> str:
    return text if len(text) <= 2 * SAMPLED_ENDS else f"{text[:SAMPLED_ENDS]}\n{text[-SAMPLED_ENDS:]}"


def _sample(texts: Sequence[str], copies: np.ndarray | None, seed: int) -> list[int]:
    """The places of the texts that turn up first in a random order of the rows."""
    order = np.random.default_rng(seed).exponential(size=len(texts)) / (1 if copies is None else copies)
    rows = np.argsort(order)[:SAMPLE_TEXTS].tolist()
    characters = np.cumsum([min(len(texts[row]), 2 * SAMPLED_ENDS) for row in rows])
    return rows[: np.searchsorted(characters, SAMPLE_CHARACTERS)]


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = characters = 0
    for end, text in enumerate(texts, 1):
        characters += len(text)
        if characters > BATCH_CHARACTERS or end == len(texts):
            yield texts[start:end]
            start, characters = end, 0
