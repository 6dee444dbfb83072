"""The numbers that a fit sees: values and labels, with their moments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, Floats, Indices, make_read_only
from ..stats.covariance import Covariance

LEVERAGE_QUANTILE = 0.99


@dataclass(frozen=True, eq=False)
class Moments:
    """The row counts (K,), means (K, d) and scatter matrices (K, d, d) of the classes."""

    counts: Indices
    means: Floats
    scatters: Floats

    def find_varying_features(self) -> Indices:
        """Return the features that are not constant within every class."""
        return np.flatnonzero(np.einsum("kjj->j", self.scatters))

    def select_features(self, indices: Indices) -> Moments:
        """Return the moments of the features `indices` (m,)."""
        return Moments(self.counts, self.means[:, indices], self.scatters[:, indices[:, None], indices])


@dataclass(frozen=True, eq=False)
class Leverages:
    """Every row has a leverage of at most `threshold`, except `high_rows`; `influence` defines leverage."""

    threshold: float
    high_rows: Indices


@dataclass(frozen=True, eq=False)
class Dataset:
    """Finite `values` (n, d), and the class index `labels` (n,) of each row. A class may have no rows."""

    values: Floats
    labels: Array
    class_count: int

    def __post_init__(self) -> None:
        for name in ("values", "labels"):  # shared between snapshots, so never written to
            view = getattr(self, name).view()
            view.flags.writeable = False
            object.__setattr__(self, name, view)

    def __len__(self) -> int:
        return len(self.labels)

    def __hash__(self) -> int:
        return hash(self.values.shape)

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Dataset):
            return self is other
        fields = ("class_count", "labels", "values")
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in fields)

    @cached_property
    def _class_counts(self) -> Indices:
        return make_read_only(np.bincount(self.labels, minlength=self.class_count))

    def count_class_rows(self) -> Indices:
        """Return `moments.counts` (K,) without forming the scatter matrices."""
        return self._class_counts

    def get_class_columns(self, class_index: int) -> Floats:
        """Return a copy (d, row_count) of the transposed rows of one class."""
        return np.asarray(self.values.T.take(np.flatnonzero(self.labels == class_index), axis=1))

    @cached_property
    def moments(self) -> Moments:
        feature_count = self.values.shape[1]
        counts = self.count_class_rows()
        means = np.zeros((len(counts), feature_count))
        scatters = np.zeros((len(counts), feature_count, feature_count))
        for index in np.flatnonzero(counts).tolist():
            columns = self.get_class_columns(index)
            low, high, origin = columns.min(axis=1), columns.max(axis=1), columns[:, 0].copy()
            columns -= origin[:, None]  # avoids cancellation under a large offset
            shift = columns.mean(axis=1)
            columns -= shift[:, None]
            is_constant = high - low <= 4 * np.spacing(np.maximum(np.abs(low), np.abs(high)))
            columns[is_constant] = 0
            scatter = columns @ columns.T
            means[index], scatters[index] = origin + shift, (scatter + scatter.T) / 2
        return Moments(counts, means, scatters)

    @cached_property
    def leverages(self) -> Leverages:
        """The split at LEVERAGE_QUANTILE. Every row of a class with a singular scatter is a high row."""
        moments, leverages = self.moments, np.full(len(self), np.inf)
        for index, (count, mean) in enumerate(zip(moments.counts, moments.means)):
            if (scatter := Covariance(moments.scatters[index])).is_positive_definite:
                rows = np.flatnonzero(self.labels == index)
                for batch in np.array_split(rows, 1 + len(rows) * len(mean) // 40_000):
                    whitened = scatter.whitener @ (self.values.T[:, batch] - mean[:, None])
                    leverages[batch] = (1 + count * np.einsum("dn,dn->n", whitened, whitened)) / (count - 1)
        sample = np.sort(leverages[:: 1 + len(self) // 10_000])
        threshold = float(sample[int(LEVERAGE_QUANTILE * len(sample))])
        return Leverages(threshold, np.flatnonzero(leverages > threshold))

    def select_rows(self, indices: Indices) -> Dataset:
        """Return the rows `indices` (m,)."""
        return Dataset(self.values.T.take(indices, axis=1).T, self.labels[indices], self.class_count)

    def select_columns(self, indices: Sequence[int]) -> Dataset:
        """Return the features `indices`, which are increasing."""
        if len(indices) == self.values.shape[1]:
            return self
        return replace(self, values=self.values.T[list(indices)].T)
