"""Seeded stratified folds, and the moments of the rows outside them."""

from collections.abc import Collection

import numpy as np

from ..arrays import Array, Indices
from ..data.dataset import Dataset, Moments, assign_unit_classes, renumber_groups
from .imputation import append_gap_features

FOLD_COUNT = 10
FOLD_SEED = 0


def split_folds(labels: Array, groups: Array | None = None) -> list[Indices]:
    """Return the row indices of up to FOLD_COUNT folds, which share each class of `labels` (n,) evenly.

    With `groups` (n,), they share out whole groups.
    """
    units = None if groups is None else renumber_groups(groups)
    classes = labels if units is None else assign_unit_classes(labels, units)
    order = np.random.default_rng(FOLD_SEED).permutation(len(classes))
    folds = np.empty(len(classes), np.uint8)
    folds[order[np.argsort(classes[order], kind="stable")]] = np.arange(len(classes)) % FOLD_COUNT
    row_folds = folds if units is None else folds[units]
    return [np.flatnonzero(row_folds == index) for index in range(min(FOLD_COUNT, len(classes)))]


class FoldMoments:
    """The moments of each of `folds`, which partition the rows of `data`. Each row is read once.

    With `includes_gaps`, the d features are followed by d that are 1 in a gap; see `imputation`.
    """

    def __init__(self, data: Dataset, folds: list[Indices], *, includes_gaps: bool = False) -> None:
        parts = (data.select_rows(rows) for rows in folds)
        self._parts = [(append_gap_features(part) if includes_gaps else part).moments for part in parts]
        self._counts = np.array([part.counts for part in self._parts])
        self._means = np.array([part.means for part in self._parts])

    def omit_folds(self, indices: Collection[int]) -> Moments:
        """Return the moments of the rows outside the folds `indices`."""
        weights = self._counts.copy()
        weights[list(indices)] = 0
        # Relative to a fold that is used, a feature that is constant in those folds has exactly no scatter.
        reference = self._means[weights.argmax(axis=0), np.arange(weights.shape[1])]
        steps, totals = self._means - reference, weights.sum(axis=0)
        shift = np.einsum("fk,fkd->kd", weights, steps) / np.maximum(totals, 1)[:, None]
        deviations = ((steps - shift) * np.sqrt(weights)[..., None]).transpose(1, 0, 2)
        scatters = deviations.mT @ deviations
        for index, part in enumerate(self._parts):
            if index not in indices:
                scatters += part.scatters
        return Moments(totals, reference + shift, scatters)
