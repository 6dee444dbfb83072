"""Seeded stratified folds, and the moments of the rows outside them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..arrays import Array, Indices
from ..data.dataset import Dataset, Moments

FOLD_COUNT = 10
FOLD_SEED = 0


def split_folds(labels: Array) -> list[Indices]:
    """Return the row indices of up to FOLD_COUNT folds, which share each class of `labels` (n,) evenly."""
    order = np.random.default_rng(FOLD_SEED).permutation(len(labels))
    order = order[np.argsort(labels[order], kind="stable")]
    return [np.sort(order[index::FOLD_COUNT]) for index in range(min(FOLD_COUNT, len(labels)))]


def iterate_training_moments(
    data: Dataset, folds: list[Indices], omissions: Iterable[Sequence[int]] | None = None
) -> Iterator[Moments]:
    """Yield the moments of the rows outside each set of fold indices in `omissions`, by default each fold.

    `folds` partition the rows, and each row is read once.
    """
    parts = [data.select_rows(rows).moments for rows in folds]
    origin = data.moments.means
    counts, offsets = (
        np.array([part.counts for part in parts]),
        np.array([part.means - origin for part in parts]),
    )
    for omitted in omissions or [[index] for index in range(len(folds))]:
        weights = counts.copy()
        weights[list(omitted)] = 0
        # Relative to a fold that is used, a feature that is constant in those folds has exactly no scatter.
        reference = offsets[weights.argmax(axis=0), np.arange(data.class_count)]
        steps, totals = offsets - reference, weights.sum(axis=0)
        shift = np.einsum("fk,fkd->kd", weights, steps) / np.maximum(totals, 1)[:, None]
        deviations = ((steps - shift) * np.sqrt(weights)[..., None]).transpose(1, 0, 2)
        scatters = deviations.mT @ deviations
        for index, part in enumerate(parts):
            if index not in omitted:
                scatters += part.scatters
        yield Moments(totals, origin + reference + shift, scatters)
