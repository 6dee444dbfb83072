"""Labelled rows, as a scene holds them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Literal

import numpy as np

from ..arrays import Array, Floats, Indices, Mask
from ..errors import InputError
from ..limits import MAX_CELLS, check_limit
from ..stats.covariance import Covariance
from ..stats.gaussians import GaussianClasses

LEVERAGE_QUANTILE = 0.99


@dataclass(frozen=True, eq=False)
class Moments:
    """The row counts (K,), means (K, d) and scatter matrices (K, d, d) of the classes."""

    counts: Indices
    means: Floats
    scatters: Floats

    def select_features(self, indices: Indices) -> Moments:
        """Return the moments of the features `indices` (m,)."""
        return Moments(self.counts, self.means[:, indices], self.scatters[:, indices[:, None], indices])


type ManualEdit = Literal["moved-row", "removed-class", "removed-feature", "renamed-feature"]


@dataclass(frozen=True, eq=False)
class Leverages:
    """Every row has a leverage of at most `threshold`, except `high_rows`; `influence` defines leverage."""

    threshold: float
    high_rows: Indices


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable labelled rows.

    Attributes:
        values: (n, d).
        labels: The class index (n,) of each row.
        lines: The line number (n,) of each row in its file.
        class_count: K; a class may have no rows.
        source: The name of the file.
        label_name: The name of its label column.
        skipped: The number of its rows that were not usable.
        seed: The seed, if the rows were drawn from classes.
        read_options: The options with which the file was read that differ from their defaults, as the command
            line spells them. The value of a flag is "".
        manual_edits: The ways in which the rows differ from what reading the file again would give.
        table_rows: The index (n,) of each row in the scene's source table, or −1. It is neither saved nor
            compared.
    """

    values: Floats
    labels: Array
    lines: Array
    class_count: int
    source: str = ""
    label_name: str = "class"
    skipped: int = 0
    seed: int | None = None
    read_options: frozendict[str, str] = frozendict()
    manual_edits: frozenset[ManualEdit] = frozenset()
    table_rows: Array | None = None

    def __post_init__(self) -> None:
        for name in ("values", "labels", "lines"):  # shared between snapshots, so never written to
            view = getattr(self, name).view()
            view.flags.writeable = False
            object.__setattr__(self, name, view)

    def __len__(self) -> int:
        return len(self.labels)

    def __hash__(self) -> int:
        return hash((self.values.shape, self.source))

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Dataset):
            return self is other
        fields = ("class_count", "source", "label_name", "skipped", "seed", "labels", "lines", "values")
        has_same_origin = (self.read_options, self.manual_edits) == (other.read_options, other.manual_edits)
        return has_same_origin and all(
            np.array_equal(getattr(self, name), getattr(other, name)) for name in fields
        )

    def count_class_rows(self) -> Indices:
        """Return `moments.counts` (K,) without forming the scatter matrices."""
        return np.bincount(self.labels, minlength=self.class_count)

    def get_class_columns(self, class_index: int) -> Floats:
        """Return a copy (d, row_count) of the transposed rows of one class."""
        return np.asarray(self.values.T.take(np.flatnonzero(self.labels == class_index), axis=1))

    @cached_property
    def moments(self) -> Moments:
        feature_count = self.values.shape[1]
        counts = np.bincount(self.labels, minlength=self.class_count)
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

    def select_rows(self, is_kept: Mask) -> Dataset:
        """Return the rows where `is_kept` (n,) is true."""
        if is_kept.all():
            return self
        return replace(
            self,
            values=self.values.T.compress(is_kept, axis=1).T,
            labels=self.labels[is_kept],
            lines=self.lines[is_kept],
            table_rows=None if self.table_rows is None else self.table_rows[is_kept],
        )

    def append_rows(self, values: Floats, labels: Array, lines: Array) -> Dataset:
        """Append rows from outside the source table: `values` (m, d), `labels` (m,) and `lines` (m,)."""
        return replace(
            self,
            values=np.concatenate([self.values.T, values.T], axis=1).T,
            labels=np.concatenate([self.labels, labels]).astype(np.uint8),
            lines=np.concatenate([self.lines, lines]).astype(np.uint32),
            table_rows=None
            if self.table_rows is None
            else np.append(self.table_rows, np.full(len(lines), -1)),
        )

    @property
    def is_from_file(self) -> bool:
        return bool(PurePath(self.source).suffix)

    def record_edit(self, edit: ManualEdit) -> Dataset:
        """Return the rows with `edit` in `manual_edits`, if they come from a file."""
        return replace(self, manual_edits=self.manual_edits | {edit}) if self.is_from_file else self

    def remove_class(self, class_index: int) -> Dataset:
        """Return the rows of the other classes, with their labels renumbered."""
        kept = self.select_rows(self.labels != class_index)
        kept = kept if kept is self else kept.record_edit("removed-class")
        return replace(
            kept, labels=kept.labels - (kept.labels > class_index), class_count=self.class_count - 1
        )


def draw_sample(classes: GaussianClasses, count: int | Sequence[int], seed: int) -> Dataset:
    """Draw `count` rows from the mixture of `classes`, or `count[k]` rows from each class k.

    The same arguments give the same rows.
    """
    total = count if isinstance(count, int) else sum(count)
    if total < 1 or seed < 0:
        raise InputError("A sample needs at least 1 point, and a seed of 0 or more.")
    check_limit(total * (classes.feature_count + 1), MAX_CELLS, "cells", "Draw fewer points.")
    generator = np.random.default_rng(seed)
    if isinstance(count, int):
        labels = generator.choice(classes.class_count, count, p=classes.priors).astype(np.uint8)
    else:  # shuffled, so that no class is drawn on top of the others
        labels = generator.permutation(np.repeat(np.arange(classes.class_count, dtype=np.uint8), count))
    values = np.empty((total, classes.feature_count), order="F")
    for index in range(classes.class_count):
        rows = np.flatnonzero(labels == index)
        values[rows] = classes.draw_points(index, len(rows), generator)
    lines = np.arange(1, total + 1, dtype=np.uint32)
    return Dataset(values, labels, lines, classes.class_count, f"sample, seed {seed}", seed=seed)
