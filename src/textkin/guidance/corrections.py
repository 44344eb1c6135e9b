"""Letting a few corrections draw the texts that are like them, and no others."""

from dataclasses import replace

import numpy as np

from textkin.guidance.propagation import Ridge
from textkin.guidance.sample import Sample
from textkin.text.collection import BLANK

LONE_STEEPNESS, JOINT_STEEPNESS, LEAST_JOINT = 4, 2.5, 3
"""How quickly a correction's pull fades. Several towards one theme, or any to a new one, reach further."""
ANSWER_NOISE, CENTRE_NOISE, LEAST_PULL, PENALTY = 0.05, 0.3, 1 / 3, 0.1


def correct(sample: Sample, level: int, rows: np.ndarray, wanted: np.ndarray, fresh: np.ndarray) -> None:
    """Add a lesson that moves the texts near the `fresh` ones of the answered `rows` to the themes that are `wanted`.

    Texts leave only the themes that a corrected one was in. Other answers, and those themes' centres, hold them back.
    """
    themes, similarity = sample.themes, sample.similarity
    present = themes.at(level, sample.leaves)
    corrected = fresh & (present[rows] != wanted)
    if not corrected.any():
        return
    targets, sources = np.unique(wanted[corrected]), np.unique(present[rows[corrected]])
    near = np.flatnonzero(np.isin(present, sources))
    rows, wanted, corrected = (part[np.isin(rows, near)] for part in (rows, wanted, corrected))
    cosines = np.hstack([similarity.cosines(near, rows), similarity.to_centres(near, present, sources)])
    own = cosines[np.searchsorted(near, rows)]
    among = np.block([[own], [own[:, len(rows) :].T, np.eye(len(sources))]])
    noise = np.diag(np.repeat([ANSWER_NOISE, CENTRE_NOISE], [len(rows), len(sources)]))
    drawing = np.pad((wanted[:, None] == targets) & (present[rows] != wanted)[:, None], ((0, len(sources)), (0, 0)))
    pulls = np.zeros((len(near), len(targets)), np.float32)
    lone = np.isin(targets, present) & (drawing.sum(axis=0) < LEAST_JOINT)
    for steepness, columns in (LONE_STEEPNESS, lone), (JOINT_STEEPNESS, ~lone):
        coefficients = np.linalg.solve(np.exp(steepness * (among - 1)) + noise, drawing[:, columns])
        pulls[:, columns] = np.exp(steepness * (cosines - 1)) @ coefficients
    allowed = np.zeros((len(themes.names[level]) + 1, len(targets)), bool)
    allowed[present[rows[corrected]], np.searchsorted(targets, wanted[corrected])] = True
    weights, thresholds = _linear(similarity.points[near], pulls, allowed[present[near]])
    allowed = allowed[themes.at(level, np.append(np.arange(len(themes.tree.paths)), BLANK))]
    offsets = np.where(np.column_stack([allowed, allowed.any(axis=1)]), np.append(-thresholds, 0), -np.inf)
    entries = sample.entries(level, targets.tolist())
    lesson = sample.lesson(np.pad(weights, ((0, 0), (0, 1))), offsets, level, targets.tolist(), entries)
    sample.add(replace(lesson, doubt="lowers" if level <= themes.tree.main else "ignored"))


def _linear(points: np.ndarray, pulls: np.ndarray, allowed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find a direction for each pull, and the threshold on it that as many texts pass as the pull draws.

    The direction is scaled so that the best text passes by 1.
    """
    drawn = (pulls > LEAST_PULL) & allowed
    weights = Ridge(points, PENALTY).fit((pulls.clip(0, 1) + drawn) / 2)[0]
    thresholds = []
    for column, scores in enumerate((points @ weights).T):
        ranked, count = np.append(np.sort(scores[allowed[:, column]])[::-1], 0), max(1, drawn[:, column].sum())
        threshold = ranked[count - 1 : count + 1].mean()
        weights[:, column] /= (scale := max(ranked[0] - threshold, 1e-6))
        thresholds.append(threshold / scale)
    return weights, np.array(thresholds)
