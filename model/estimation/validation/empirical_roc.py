"""The ROC curve of held-out rows.

Scores from different fits are never ranked together: omitting a row moves its class away from it, and breaks
every tie against the truth. A positive and a negative row are compared only under a fit that saw neither.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Indices, Mask
from ...classifier import Classifier
from ...data.dataset import Dataset
from ...rules.loss import exponentiate
from .rates import NORMAL_QUANTILE_95

MAX_CURVE_STEPS = 1_000
"""Along the false positive rate. The area is exact however many rows there are."""


@dataclass(frozen=True, eq=False)
class EmpiricalRoc:
    """The rates (m,) from (0, 0) to (1, 1), and the area `auc`, in which a tie counts half."""

    false_positive_rates: Floats
    true_positive_rates: Floats
    auc: float
    interval: tuple[float, float]


def compute_auc_interval(auc: float, counts: tuple[int, int], pair_count: int) -> tuple[float, float]:
    """Return Newcombe's 95% score interval for `auc`, from `pair_count` pairs among two classes' `counts`."""

    def is_inside(value: float) -> bool:
        sharing = (sum(counts) / 2 - 1) * ((1 - value) / (2 - value) + value / (1 + value))
        variance = value * (1 - value) * (1 / pair_count + sharing / math.prod(counts))
        return (value - auc) ** 2 <= NORMAL_QUANTILE_95**2 * variance

    def find_limit(outside: float) -> float:
        inside = auc
        for _ in range(50):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if is_inside(middle) else (inside, middle)
        return inside

    return find_limit(0.0), find_limit(1.0)


class PairRanks:
    """For each positive row, how many negative rows it was compared with, and how many scored higher."""

    def __init__(self, is_positive: Mask) -> None:
        self._is_positive = is_positive
        self._higher, self._tied, self._compared = np.zeros((3, len(is_positive)), np.int32)

    def compare_rows(self, rows: Indices, scores: Floats, is_eligible: Mask | bool = True) -> None:
        """Compare the positive with the negative ones of `rows` (m,), by their `scores` (m,) from one fit.

        Only positive rows where `is_eligible` (m,) is true take part, and if it is an array, only negative
        ones where it is false.
        """
        # In single precision, rounding in the matrix products cannot break a tie between equal rows.
        rounded, is_positive = scores.clip(-1e38, 1e38).astype(np.float32), self._is_positive[rows]
        is_negative = ~is_positive if isinstance(is_eligible, bool) else ~(is_positive | is_eligible)
        is_positive = is_positive & is_eligible
        negative, positive = np.sort(rounded.compress(is_negative)), rounded.compress(is_positive)
        order = np.argsort(positive)
        left, right = (negative.searchsorted(positive[order], side) for side in ("left", "right"))
        targets = rows.compress(is_positive)[order]
        self._higher[targets] += len(negative) - right
        self._tied[targets] += right - left
        self._compared[targets] += len(negative)

    def build_curve(self, counts: tuple[int, int]) -> EmpiricalRoc | None:
        """Return the distribution of the positive rows' ranks, or None if no pair was compared.

        `counts` are the numbers of independent positive and negative units, for the interval.
        """
        rows = np.flatnonzero(self._compared)
        if not rows.size:
            return None
        higher, tied, compared = self._higher[rows], self._tied[rows], self._compared[rows]
        pair_count, step_count = int(compared.sum()), min(int(compared.max()), MAX_CURVE_STEPS)
        auc = 1 - (int(higher.sum()) + int(tied.sum()) / 2) / pair_count
        # A row enters the curve at once where it has no tie, and otherwise evenly between its two ranks.
        starts, stops = (np.rint(n / compared * step_count).astype(np.intp) for n in (higher, higher + tied))
        shares, size = compared / pair_count, step_count + 1
        slopes = shares * (stops > starts) / np.maximum(stops - starts, 1)
        jumps = np.bincount(starts, shares * (stops == starts), size)
        rises = np.cumsum(np.bincount(starts, slopes, size) - np.bincount(stops, slopes, size))
        true_rates = np.cumsum([0, *np.column_stack([jumps, rises]).ravel()[:-1]]).clip(0, 1)
        interval = compute_auc_interval(auc, counts, min(pair_count, math.prod(counts)))
        return EmpiricalRoc(np.repeat(np.linspace(0, 1, size), 2), true_rates, auc, interval)


class ClassRanks:
    """The ranks of the positive one of two classes of `data`, or else of each class against the rest."""

    def __init__(self, data: Dataset, positive_index: int) -> None:
        indices = [positive_index] if data.class_count == 2 else range(data.class_count)
        self._data, self._ranks = data, {index: PairRanks(data.labels == index) for index in indices}

    def compare_rows(
        self, model: Classifier, points: Floats, rows: Indices, is_first: Mask | None = None
    ) -> None:
        """Compare `rows` (m,), whose values are `points` (m, d), by their log odds under `model`.

        With `is_first` (m,), only pairs of one row where it is true and one where it is false are compared.
        """
        scores = model.spec.family.build_scores(model.classes)
        values = replace(scores, log_weights=scores.log_weights.clip(-700)).evaluate(points.T)
        for index, ranks in self._ranks.items():
            others = np.delete(values, index, axis=0)
            maxima = others.max(axis=0)
            log_odds = values[index] - maxima - np.log(exponentiate(others - maxima).sum(axis=0))
            for is_eligible in [True] if is_first is None else [is_first, ~is_first]:
                ranks.compare_rows(rows, log_odds, is_eligible)

    def build_curves(self) -> dict[int, EmpiricalRoc]:
        """Return the curve of each class for which some pair was compared, by its index."""
        counts, total = self._data.class_unit_counts.tolist(), self._data.unit_count
        curves = {
            index: ranks.build_curve((counts[index], min(total, sum(counts) - counts[index])))
            for index, ranks in self._ranks.items()
        }
        return {index: curve for index, curve in curves.items() if curve}


def compute_test_rocs(model: Classifier, data: Dataset) -> dict[int, EmpiricalRoc]:
    """Return `ClassRanks.build_curves` for rows that `model` did not see."""
    ranks = ClassRanks(data, model.spec.positive_index)
    ranks.compare_rows(model, data.values, np.arange(len(data)))
    return ranks.build_curves()
