"""The numbers that a fit sees: values and labels, with their moments."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, Floats, Indices, Mask, make_read_only
from ..cache import Cache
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
    """Labelled rows. A class may have no rows.

    Attributes:
        values: Finite (n, d).
        labels: The class index (n,) of each row.
        groups: A nonnegative number (n,) for each row. Rows that share one are never split by a validation.
        gaps: Which of `values` (n, d) are imputed, if any.
    """

    values: Floats
    labels: Array
    class_count: int
    groups: Array | None = None
    gaps: Mask | None = None
    cache: Cache = field(default_factory=Cache, init=False, repr=False)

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
        fields = ("class_count", "labels", "groups", "gaps", "values")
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
        groups = None if self.groups is None else self.groups[indices]
        gaps = None if self.gaps is None else self.gaps.T.take(indices, axis=1).T
        return Dataset(
            self.values.T.take(indices, axis=1).T, self.labels[indices], self.class_count, groups, gaps
        )

    def select_columns(self, indices: Sequence[int]) -> Dataset:
        """Return the features `indices`, which are increasing."""
        if len(indices) == self.values.shape[1]:
            return self
        gaps = None if self.gaps is None else self.gaps.T[list(indices)].T
        return replace(self, values=self.values.T[list(indices)].T, gaps=gaps)

    @cached_property
    def observed_means(self) -> Floats:
        """The mean (d,) of each feature's values that are not imputed, or 0 if it has none."""
        if self.gaps is None:
            return np.asarray(self.values.mean(axis=0))
        is_observed = ~self.gaps
        sums = np.array([column @ mask for column, mask in zip(self.values.T, is_observed.T)])
        return np.asarray(sums / np.maximum(np.count_nonzero(is_observed, axis=0), 1))

    def fill_gaps(self, fills: Floats) -> Dataset:
        """Return the rows with `fills` (d,) in their gaps."""
        return (
            self
            if self.gaps is None
            else replace(self, values=np.where(self.gaps.T, fills[:, None], self.values.T).T)
        )

    @cached_property
    def units(self) -> Indices:
        """The index (n,), from 0, of what a validation holds out whole: each row's group, or else the row."""
        return np.arange(len(self)) if self.groups is None else renumber_groups(self.groups)

    @property
    def imputed_row_count(self) -> int:
        return 0 if self.gaps is None else int(np.count_nonzero(self.gaps.any(axis=1)))

    @cached_property
    def unit_count(self) -> int:
        return len(self) if self.groups is None else int(self.units.max(initial=-1)) + 1

    @cached_property
    def class_unit_counts(self) -> Indices:
        """The number (K,) of units that have a row of each class."""
        if self.groups is None:
            return self.count_class_rows()
        is_present = np.zeros((self.class_count, self.unit_count), bool)
        is_present[self.labels, self.units] = True
        return np.asarray(is_present.sum(axis=1))


def renumber_groups(groups: Array) -> Indices:
    """Return the rank (n,) of each of the nonnegative `groups` (n,) among their distinct values."""
    if groups.max(initial=0) > 4 * len(groups) + 1_000:
        return np.unique(groups, return_inverse=True)[1]
    return np.asarray((np.cumsum(np.bincount(groups) > 0) - 1)[groups])


def assign_unit_classes(labels: Array, units: Indices) -> Array:
    """Return one class (U,) for each of the `units` (n,), to stratify them by: that of its last row."""
    classes = np.empty(units.max(initial=-1) + 1, labels.dtype)
    classes[units] = labels
    return classes
