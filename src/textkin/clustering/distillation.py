"""Training the student on the encoder's vectors, and finding out on other texts how far it can be trusted."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from textkin.clustering.predictor import Predictor
from textkin.clustering.prototypes import GROUP_SIZE, QUANTILES
from textkin.clustering.student import Student
from textkin.parallel import in_parallel
from textkin.vectors import quantise, unit

LEAST_SAMPLE, LEAST_GROWTH, CHECKED_TEXTS = 2000, 1.5, 2000
PENALTY, ROUNDS, BLOCK_COLUMNS = 0.5, 8, 32
UNFAMILIAR_SHARE, DOUBTFUL_SHARE, MOST_CHANGED, LEAST_SETTLED = 0.06, 0.15, 0.01, 0.25


def student_can_pay(n_texts: int, sample_size: int) -> bool:
    """Tell whether the sample is large enough to learn from, and leaves enough other texts to save time on."""
    return sample_size >= LEAST_SAMPLE and n_texts >= LEAST_GROWTH * sample_size


def trained_student(weights: sp.csr_array, vectors: np.ndarray, mean: np.ndarray) -> Student:
    """Regress the texts' vectors, less their mean, on their TF-IDF weights. It settles no text until checked.

    A word of very few texts is left out, as its weights would give their vectors away.
    """
    weights = (weights * (weights.sign().sum(axis=0) >= GROUP_SIZE)).tocsr()
    codes, steps = quantise(sparse_ridge(weights, unit(vectors.astype(np.float32)) - mean, PENALTY, ROUNDS), 127)
    return Student(codes, steps, np.inf, 0, np.zeros(1), np.zeros(1))


def checked_student(plain: Predictor, student: Student, texts: Sequence[str], vectors: np.ndarray) -> Student | None:
    """Set the student's limits on texts that neither it nor the clusters were learned from.

    The least familiar texts go to the encoder, and so do those of the smallest margins: a fixed share, or more until
    few of all texts would change their cluster. Returns None if the student then settles too few to be worth its time.
    """
    guess, true, folds = plain.guess(student, texts), plain.read(texts, vectors), np.zeros(len(texts), int)
    changed = plain.route(guess.reading.placed, folds).leaves != plain.route(true.placed, folds).leaves
    signs = np.column_stack([guess.reading.cosine, guess.known])
    of_cosine, of_known = np.linalg.lstsq(signs - signs.mean(axis=0), true.cosine, rcond=None)[0]
    known_weight = round(float(max(0, of_known) / max(0.1, of_cosine)), 4)
    familiarity = guess.familiarity(known_weight)
    familiar = familiarity >= np.quantile(familiarity, UNFAMILIAR_SHARE)
    too_many = np.sort(guess.margin[changed & familiar])[::-1][int(MOST_CHANGED * len(texts)) :]
    least_margin = float(too_many.max(initial=np.quantile(guess.margin, DOUBTFUL_SHARE)))
    if (settled := familiar & (guess.margin > least_margin)).mean() < LEAST_SETTLED:
        return None
    quantiles = (np.quantile(values[settled], QUANTILES) for values in (familiarity, true.cosine))
    return Student(student.codes, student.steps, least_margin, known_weight, *quantiles)


def sparse_ridge(inputs: sp.csr_array, targets: np.ndarray, penalty: float, rounds: int) -> np.ndarray:
    """Approach the W of (XᵀX + penalty I) W = XᵀY by conjugate gradients, preconditioned with the diagonal.

    SciPy's solvers take one column of Y at a time, which is several times slower for hundreds.
    """
    transposed, diagonal = inputs.T.tocsr(), (inputs.power(2).sum(axis=0) + penalty)[:, None]

    def dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.einsum("wd,wd->d", left, right).clip(1e-30)

    def solve(start: int) -> np.ndarray:
        residual = transposed @ targets[:, start : start + BLOCK_COLUMNS]
        solution, direction = np.zeros_like(residual), residual / diagonal
        size = dots(residual, direction)
        for _ in range(rounds):
            change = transposed @ (inputs @ direction) + penalty * direction
            step = size / dots(direction, change)
            solution += step * direction
            residual -= step * change
            scaled = residual / diagonal
            size, before = dots(residual, scaled), size
            direction = scaled + size / before * direction
        return solution

    return np.hstack(in_parallel(solve, range(0, targets.shape[1], BLOCK_COLUMNS)))
