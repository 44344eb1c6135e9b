"""General subjects as names. Texts on a broad subject seldom name it: few reports on an election say "politics"."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textkin.describe.candidates import BEST_SCORE, Candidate
from textkin.describe.keywords import Profile
from textkin.describe.meanings import Judge, Meanings
from textkin.describe.sample import Sample
from textkin.describe.tokens import stemmer
from textkin.vectors import top_k, unit

FEWEST_TEXTS, ENOUGH_TEXTS, OFFERED = 4, 15, 4
LEAST_FIT, LEAST_FIT_IN_A_PAIR = 0.28, 0.42
NEAREST, LEAST_SUPPORT, LEAST_BROAD_SUPPORT = 5, 0.42, 0.3
"""A subject must be among the five nearest of this share of a theme's texts."""
MAIN_SHARE = 1 / 3
_BROAD = "politics, world news, business, science, technology, health, entertainment, sports, religion, travel, nature"
_OTHERS = """
government, elections, war and conflict, military, crime, law, police, human rights, immigration, philosophy, history,
geography, society, family, relationships, education, language, disasters and accidents, economy, finance,
stock markets, banking, insurance, taxes, marketing, employment, management, industry, agriculture, energy,
construction, property and housing, shopping, transport, aviation, cars, hotels, mathematics, statistics, physics,
chemistry, biology, genetics, astronomy, geology, psychology, engineering, animals, plants, environment, weather,
medicine, diseases, mental health, nutrition, fitness, computers, computer hardware, software, programming, databases,
internet, networking, computer security, electronics, artificial intelligence, social media, video games, arts, music,
films, television, books, photography, celebrities, games, food, cooking, drinks, clothing, jewellery, beauty products,
furniture, household goods, toys, office supplies, customer service, prices, billing, delivery, waiting times,
communication, cleanliness, pay and benefits, working hours, training, technical problems, praise, complaints,
football, tennis, athletics, motor racing, spaceflight, foreign affairs, company news, trade, investing, real estate,
cardiology, neuroscience, immunology, cancer, infections, surgery, hormones, pharmacology, physiology, biochemistry,
microbiology, ecology, climate, materials science, mechanical engineering, electrical engineering, civil engineering,
computer science, computer graphics, web development, social science, literature, grammar, fashion, gardening,
home improvement, household appliances, parenting, pets, dates and times, schedules, bookings, questions of fact
"""
BROAD, OTHERS = ([subject.strip() for subject in listed.split(",")] for listed in (_BROAD, _OTHERS))


@dataclass(frozen=True)
class Subjects:
    """Names that need not occur in a theme's own texts."""

    sample: Sample
    meanings: Meanings
    excluded: Collection[str]

    def of(self, profile: Profile, judge: Judge, theme: int) -> list[Candidate]:
        """Offer those nearest to a theme's direction. They cost the more, the better a word of its own covers it."""
        if profile.sources < FEWEST_TEXTS or not self._stems:
            return []
        fits, texts, found = self._directions @ judge.targets[theme], list(self._stems), []
        votes = np.bincount(self._nearest[judge.labels == theme].ravel(), minlength=len(texts))
        supported = votes >= np.where(np.isin(texts, BROAD), LEAST_BROAD_SUPPORT, LEAST_SUPPORT) * votes.sum() / NEAREST
        trust = 1 - 0.6 * self.sample.wordiness
        cost = 0.3 * trust * profile.shares[profile.scores.argmax()] - 0.05
        doubt = 0.1 * (profile.sources < ENOUGH_TEXTS)
        for place in np.argsort(-fits, kind="stable")[:OFFERED].tolist():
            if supported[place] and fits[place] >= LEAST_FIT + doubt:
                text = texts[place]
                stems, joins = self._stems[text], fits[place] >= LEAST_FIT_IN_A_PAIR + doubt and " and " not in text
                weight, flaws = (
                    trust * profile.scores[list(stems)].sum() / BEST_SCORE,
                    cost + doubt - 0.08 * (text in BROAD),
                )
                found.append(Candidate(text, "en", stems, weight, flaws, 1, joins, general=True))
        return found

    @cached_property
    def _directions(self) -> np.ndarray:
        """What sets each subject apart from the others. All lone nouns are rather like any short text."""
        vectors = self.meanings.of(self._stems)
        return unit(vectors - vectors.mean(axis=0))

    @cached_property
    def _nearest(self) -> np.ndarray:
        """Each text's nearest subjects."""
        return top_k(self.meanings.vectors @ self._directions.T, min(NEAREST, len(self._stems)))

    @cached_property
    def _stems(self) -> dict[str, frozenset[int]]:
        """The subjects with their stems. They are English, so a file that is mainly in another language has none."""
        sample, tokens = self.sample, self.sample.phrases.tokens
        if sample.main_language != "en" and np.mean(sample.languages == sample.main_language) >= MAIN_SHARE:
            return {}
        english, stem = np.flatnonzero((tokens.languages == "en") & (tokens.stems > 0)).tolist(), stemmer("en")
        numbers = {stem(tokens.words[word]): int(tokens.stems[word]) for word in english}
        return {
            subject: frozenset(numbers.get(stem(word), 0) for word in subject.split() if word != "and")
            for subject in BROAD + OTHERS
            if not any(word in self.excluded for word in subject.split())
        }
