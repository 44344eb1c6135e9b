"""Finding a text's further clusters, by assigning its parts."""

import re
from itertools import chain, pairwise

import numpy as np

from textkin.clustering.predictor import Assignment
from textkin.errors import TextkinError
from textkin.model.model import Model
from textkin.text.collection import Texts
from textkin.text.words import split_words
from textkin.vectors import membership, unit

MOST_CHARACTERS, MOST_PARTS = 4000, 6
SHORTEST_SENTENCE, SHORTEST_CLAUSE = 2, 3
MOST_NOVELTY, MOST_COSINE = 0.85, 0.12
BLOCK_TEXTS = 5000
_SENTENCE_END = re.compile(r"(?<=[.!?;…؟।])\s+|(?<=[。！？；])|\s*\n\s*")
_CLAUSE_END = re.compile(r"(?<=[,:，、])\s*(?!\d)|\s+(?=(?:and|but|also|plus|-|–|&)\s)", re.IGNORECASE)


def further_clusters(model: Model, texts: Texts, found: Assignment, device: str, cached: bool) -> list[list[int]]:
    """List, for each distinct cleaned text, the other clusters that its parts belong to.

    A part counts if it is a usual text of its cluster, and unlike the parts that gave the whole text its cluster.
    """
    if not model.assigns_texts_alone:
        raise TextkinError("Further themes need a model of kin that reads texts without your own vectors.")
    predictor, own = model.require_predictor(), model.labels(found)
    further: list[list[int]] = [[] for _ in texts.distinct]
    for start in range(0, len(texts.distinct), BLOCK_TEXTS):
        cut = [parts_of(text) for text in texts.distinct[start : start + BLOCK_TEXTS]]
        parts, owners = Texts.of(chain(*cut)), np.repeat(np.arange(len(cut)), list(map(len, cut)))
        if not parts.distinct:
            continue
        vectors = model.vectors(parts, device, cached)
        assigned = Assignment(*(column[parts.places] for column in predictor(parts.distinct, vectors)))
        points, clusters = predictor.space.points(parts.distinct, vectors)[parts.places], model.labels(assigned)
        others = clusters != own[start + owners]
        main = unit(membership(owners) @ (points * ~others[:, None]))[owners]
        counts = others & (clusters >= 0)
        counts &= ~(assigned.novelty > MOST_NOVELTY) & (np.einsum("nd,nd->n", points, main) < MOST_COSINE)
        for owner, cluster in dict.fromkeys(zip(owners[counts].tolist(), clusters[counts].tolist(), strict=True)):
            further[start + owner].append(cluster)
    return further


def parts_of(text: str) -> list[str]:
    """Cut a text into a few runs of sentences, or a single sentence in two. A short text has no parts."""
    text = text[:MOST_CHARACTERS]
    sentences = [one for one in _SENTENCE_END.split(text) if len(split_words(one)) >= SHORTEST_SENTENCE]
    if len(sentences) > 1:
        ends = np.linspace(0, len(sentences), min(len(sentences), MOST_PARTS) + 1).astype(int)
        return [" ".join(sentences[start:end]) for start, end in pairwise(ends)]
    for cuts in (_CLAUSE_END.finditer(text), re.finditer(r"\s+", text)):
        for cut in sorted((cut.end() for cut in cuts), key=lambda cut: abs(2 * cut - len(text)))[:2]:
            if min(len(split_words(text[:cut])), len(split_words(text[cut:]))) >= SHORTEST_CLAUSE:
                return [text[:cut].strip(), text[cut:].strip()]
    return []
