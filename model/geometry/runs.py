"""Run-length encoded labels along many lines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Indices

type RunGrid = tuple[Floats, Indices]
"""Start positions and labels (line_count, max_run_count), padded with ∞ and −1."""


@dataclass(frozen=True, eq=False)
class Runs:
    """Intervals [start, stop) of one label, all (n,), sorted by line index and then by position.

    The runs of every line cover the same range, and adjacent runs have different labels.
    """

    line: Indices
    start: Floats
    stop: Floats
    label: Indices

    @classmethod
    def from_starts(cls, line: Indices, start: Floats, label: Indices, end: float) -> Runs:
        """Build runs that end at `end` from starts that are ordered within each line.

        Duplicates are merged.
        """
        sort_keys = line.astype(np.min_scalar_type(line.max()))  # short keys use radix sort
        order = np.argsort(sort_keys, kind="stable")
        line, start, label = line[order], start[order], label[order]
        is_nonempty = _compute_stops(line, start, end) > start
        line, start, label = line[is_nonempty], start[is_nonempty], label[is_nonempty]
        is_first = np.ones(len(line), bool)
        is_first[1:] = (line[1:] != line[:-1]) | (label[1:] != label[:-1])
        line, start = line[is_first], start[is_first]
        return cls(line, start, _compute_stops(line, start, end), label[is_first])

    @cached_property
    def grid(self) -> RunGrid:
        counts = np.bincount(self.line)
        column = np.arange(len(self.line)) - (np.cumsum(counts) - counts)[self.line]
        starts = np.full((len(counts), counts.max()), np.inf)
        labels = np.full(starts.shape, -1)
        starts[self.line, column], labels[self.line, column] = self.start, self.label
        return starts, labels

    def resample_lines(self, line_count: int) -> Runs:
        """Return `line_count` evenly spaced lines, from the first of these two or more lines to the last.

        Between two lines with the same labels the starts are interpolated. Otherwise the nearer is copied.
        """
        starts, labels = self.grid
        positions = np.linspace(0, len(labels) - 1, line_count)
        nearest = positions.round().astype(np.intp)
        others = (nearest + np.where(positions > nearest, 1, -1)).clip(0, len(labels) - 1)
        others = np.where((labels[nearest] == labels[others]).all(axis=1), others, nearest)
        line, column = np.nonzero(labels[nearest] >= 0)
        near, far = starts[nearest[line], column], starts[others[line], column]
        start = near + (far - near) * np.abs(positions - nearest)[line]
        return Runs(line, start, _compute_stops(line, start, self.stop[-1]), labels[nearest[line], column])


def _compute_stops(line: Indices, start: Floats, end: float) -> Floats:
    stop = np.full(len(line), float(end))
    np.copyto(stop[:-1], start[1:], where=line[1:] == line[:-1])
    return stop


def find_disagreement(first: RunGrid, second: RunGrid, end: float) -> tuple[Indices, Floats, Floats]:
    """Return the line index, start and stop of each interval in which two grids have different labels."""
    edges = np.sort(np.hstack([first[0], second[0], np.full((len(first[0]), 1), np.inf)]), axis=1)
    start, stop = edges[:, :-1], np.minimum(edges[:, 1:], end)
    first_labels, second_labels = (
        np.take_along_axis(labels, (start[:, :, None] >= starts[:, None, :]).sum(axis=2) - 1, axis=1)
        for starts, labels in (first, second)
    )
    is_different = (first_labels != second_labels) & (stop > start)
    return np.nonzero(is_different)[0], start[is_different], stop[is_different]
