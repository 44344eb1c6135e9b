"""The states of a folder of results before its latest changes, for `undo`."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from textkin.clustering.predictor import Assignment
from textkin.describe.result import Provenance
from textkin.model.answers import Answer
from textkin.model.model import Model
from textkin.model.themes import Themes
from textkin.outputs.own_columns import OwnColumns
from textkin.storage import State

MOST_UNDONE = 10


@dataclass(frozen=True)
class Earlier:
    """What a change replaced. It adds steps to the predictor but alters none, so their number is enough."""

    command: str
    themes: Themes
    answers: dict[str, Answer]
    n_steps: int
    found: Assignment
    """For the distinct texts as they are now. The confidence is NaN for one that came later."""
    provenance: Provenance
    own_columns: dict[str, OwnColumns]
    applied: list[str]

    def model(self, later: Model) -> Model:
        """Turn a later model back into the one of this time."""
        predictor = later.predictor and replace(later.predictor, steps=later.predictor.steps[: self.n_steps])
        return replace(later, themes=self.themes, answers=self.answers, predictor=predictor)

    def for_texts(self, origins: np.ndarray) -> Self:
        """Follow the texts to their new places. `origins` are their old ones, or −1."""
        return replace(self, found=recalled(self.found, origins))

    def state(self) -> State:
        parts = {"themes": self.themes.state(), "found": self.found._asdict()}
        return vars(self) | parts | {"provenance": self.provenance.model_dump(mode="json")}

    @classmethod
    def restore(cls, state: State) -> Self:
        parts: State = {"themes": Themes.restore(state["themes"]), "found": Assignment(**state["found"])}
        parts["answers"] = {key: Answer(*answer) for key, answer in state["answers"].items()}
        parts["provenance"] = Provenance.model_validate(state["provenance"])
        return cls(**state | parts)


def recalled(found: Assignment, origins: np.ndarray) -> Assignment:
    """Pick the entries at `origins`. At −1 the leaf is −1, and all else NaN."""
    return Assignment(*(np.append(part, -1 if part.dtype.kind == "i" else np.nan)[origins] for part in found))
