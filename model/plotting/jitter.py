"""The offsets that keep the rows on a discrete axis from covering each other."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Indices
from ..data.dataset import Dataset
from ..data.levels import Levels, find_levels

MAX_OFFSET = 0.14
"""As a fraction of the smallest distance between two levels."""


def compute_level_spacing(levels: Levels) -> float:
    """Return the smallest distance between two of `levels`."""
    return min(high - low for low, high in pairwise(levels))


def _hash_indices(indices: Indices, seed: int) -> Floats:
    """Return a uniform number (n,) in [−1, 1) for each of `indices`, from the finaliser of MurmurHash3."""
    state = indices.astype(np.uint32)
    state += np.uint32((seed + 1) * 0x9E3779B9 % 2**32)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        state ^= state >> shift
        state *= np.uint32(factor)
    return np.asarray(state.view(np.int32) / 2**31)


@dataclass(frozen=True)
class Jitter:
    """The `levels` of each of the `features` that a plot shows. It is true if any of them is discrete.

    An offset depends only on the feature and on the row's index in `Scene.rows`. So a row has the same one
    in every plot, and keeps it when other rows are excluded or held out.
    """

    features: tuple[int, ...]
    levels: tuple[Levels, ...]

    def __bool__(self) -> bool:
        return any(self.levels)

    def offset_rows(self, coordinates: Floats, row_indices: Indices) -> Floats:
        """Return `coordinates` (n, len(features)) plus the offsets of the rows `row_indices` (n,)."""
        if not self:
            return coordinates
        result = coordinates.copy(order="F")
        for column, feature, levels in zip(result.T, self.features, self.levels):
            if levels:
                column += MAX_OFFSET * compute_level_spacing(levels) * _hash_indices(row_indices, feature)
        return result

    def fit_extents(self, extents: Floats, required: Floats, margin: float = 0.5) -> Floats:
        """Return the minima and maxima (2, m) of `extents` and `required`, each (n, m) with NaN for gaps.

        On a discrete axis, `extents` give way to its levels, with `margin` times their spacing around them.
        """
        ranges = np.array([np.nanmin(extents, axis=0), np.nanmax(extents, axis=0)])
        for axis, levels in enumerate(self.levels):
            if levels:
                padding = margin * compute_level_spacing(levels)
                ranges[:, axis] = levels[0] - padding, levels[-1] + padding
        values = np.vstack([ranges, required])
        return np.array([np.nanmin(values, axis=0), np.nanmax(values, axis=0)])


def build_jitter(data: Dataset | None, features: tuple[int, ...]) -> Jitter:
    """Return the jitter of the `features` of `data`. Without data, every feature is continuous."""
    return Jitter(features, tuple(find_levels(data.values[:, index]) if data else () for index in features))
