"""A model with its texts, between one change and the next."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from textkin.clustering.predictor import Assignment
from textkin.describe.changes import carried_over
from textkin.describe.result import Points, Provenance, Result, describe_result
from textkin.model.answers import Answer, answer_key, answer_keys, overruled, vector_digests
from textkin.model.model import Model
from textkin.model.themes import Themes
from textkin.text.collection import BLANK, Texts


@dataclass(frozen=True)
class Sorting:
    """Texts sorted by a model: a result before its themes are described."""

    model: Model
    texts: Texts
    found: Assignment
    provenance: Provenance
    vector_digests: list[str]
    """Those of the user's own vectors, which are known even where the vectors are not at hand."""
    points_of: Points | None = None
    """A quicker way to the texts' points, where they were just computed."""

    @classmethod
    def of(cls, result: Result) -> "Sorting":
        return Sorting(result.model, result.texts, result.found, result.provenance, vector_digests(result.texts))

    @property
    def answers(self) -> dict[int, Answer]:
        """The user's answers for these texts, by place."""
        keys = answer_keys(self.model.answers, self.texts.distinct, self.vector_digests)
        return {place: self.model.answers[key] for place, key in keys.items()}

    @property
    def absent_answers(self) -> dict[str, Answer]:
        """The answers for other texts than these, by digest."""
        present = set(answer_keys(self.model.answers, self.texts.distinct, self.vector_digests).values())
        return {key: answer for key, answer in self.model.answers.items() if key not in present}

    def themes_at(self, level: int) -> np.ndarray:
        """Give each distinct text its theme at a level, however doubtful, or −1 if it is set aside."""
        return self.model.themes.at(level, self.found.leaves)

    def is_as(self, other: "Sorting") -> bool:
        """Tell whether a change left the names, the tree, the answers and the predictor as they were."""
        one, two = self.model, other.model
        same = (one.themes.names, one.answers) == (two.themes.names, two.answers) and one.predictor is two.predictor
        return same and np.array_equal(one.themes.tree.paths, two.themes.tree.paths)

    def changed(self, themes: Themes, answers: Mapping[int, Answer], found: Assignment | None = None) -> Self:
        """Take other themes, further answers and perhaps another assignment, and count the leaves' rows again."""
        found = overruled(self.found if found is None else found, self.answers | dict(answers))
        keyed = {answer_key(self.texts.distinct[at], self.vector_digests[at]): one for at, one in answers.items()}
        placed = found.leaves != BLANK
        sizes = np.bincount(found.leaves[placed], self.texts.copies[placed], len(themes.tree.paths)).astype(int)
        model = replace(self.model, themes=replace(themes, leaf_sizes=sizes), answers=self.model.answers | keyed)
        changes = self.provenance.changes and carried_over(self.provenance.changes, self.model.themes, model.themes)
        return replace(
            self, model=model, found=found, provenance=self.provenance.model_copy(update={"changes": changes})
        )

    def assigned_afresh(self, places: np.ndarray) -> Assignment:
        """Ask the model again about some texts, if it can answer without their vectors. Returns all texts' leaves."""
        found, options = Assignment(*map(np.copy, self.found)), self.provenance.options
        np.nan_to_num(found.confidence, copy=False)
        if len(places) and self.model.assigns_texts_alone:
            fresh = self.model.assign(self.texts.take(places), options.device, options.cache)
            for part, values in zip(found, fresh, strict=True):
                part[places] = values
        return found

    def with_new_texts_assigned(self) -> Self:
        """Assign the texts whose confidence is NaN. They stay unassigned if the model cannot do that."""
        new = np.flatnonzero(np.isnan(self.found.confidence))
        return self.changed(self.model.themes, {}, self.assigned_afresh(new))

    def described(self) -> Result:
        return describe_result(self.model, self.texts, self.found, self.provenance, self.points_of)

    def noting(self, *notes: str) -> Self:
        return replace(self, provenance=self.provenance.model_copy(update={"notes": [*self.provenance.notes, *notes]}))
