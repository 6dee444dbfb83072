"""Labelled rows, as a scene holds them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, Floats, Indices
from ..errors import InputError
from ..limits import MAX_CELLS, check_limit
from ..maths.gaussians import Gaussians


@dataclass(frozen=True, eq=False)
class Moments:
    """For each class: its rows, their mean, and the sum of the outer products of their deviations."""

    counts: Indices
    means: Floats
    scatters: Floats


@dataclass(frozen=True, eq=False)
class Dataset:
    """`values` is (n, d). `labels` are class indices, and `lines` name the rows as their file does."""

    values: Floats
    labels: Array
    lines: Array
    class_count: int
    source: str = ""
    label_name: str = "class"
    skipped: int = 0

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
        fields = ("class_count", "source", "label_name", "skipped", "labels", "lines", "values")
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in fields)

    def columns_of(self, k: int) -> Floats:
        """(d, rows) for class k."""
        return np.asarray(self.values.T.take(np.flatnonzero(self.labels == k), axis=1))

    @cached_property
    def moments(self) -> Moments:
        size = self.values.shape[1]
        counts = np.bincount(self.labels, minlength=self.class_count)
        means, scatters = np.zeros((len(counts), size)), np.zeros((len(counts), size, size))
        for k in np.flatnonzero(counts).tolist():
            columns = self.columns_of(k)
            low, high, first = columns.min(axis=1), columns.max(axis=1), columns[:, 0].copy()
            columns -= first[:, None]  # so that a remote origin costs no digits
            shift = columns.mean(axis=1)
            columns -= shift[:, None]
            columns[high - low <= 4 * np.spacing(np.maximum(np.abs(low), np.abs(high)))] = 0  # constant
            scatter = columns @ columns.T
            means[k], scatters[k] = first + shift, (scatter + scatter.T) / 2
        return Moments(counts, means, scatters)

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        return self.values.min(axis=0), self.values.max(axis=0)

    def without_class(self, k: int) -> Dataset:
        keep = self.labels != k
        labels = self.labels[keep]
        return replace(
            self,
            values=np.asfortranarray(self.values[keep]),
            labels=labels - (labels > k),
            lines=self.lines[keep],
            class_count=self.class_count - 1,
        )


def sample(classes: Gaussians, count: int, seed: int) -> Dataset:
    """`count` points of the mixture. The same seed gives the same points."""
    if count < 1 or seed < 0:
        raise InputError("A sample needs at least 1 point, and a seed of 0 or more.")
    check_limit(count * (classes.dimension + 1), MAX_CELLS, "cells", "Draw fewer points.")
    random = np.random.default_rng(seed)
    labels = random.choice(classes.count, count, p=classes.priors).astype(np.uint8)
    values = np.empty((count, classes.dimension), order="F")
    for k in range(classes.count):
        rows = np.flatnonzero(labels == k)
        values[rows] = classes.draw(k, len(rows), random)
    return Dataset(
        values, labels, np.arange(1, count + 1, dtype=np.uint32), classes.count, f"sample, seed {seed}"
    )
