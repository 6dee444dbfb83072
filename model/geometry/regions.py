"""Decision regions over a viewport: as pixels, boundary curves, polygons and hatching."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arrays import Array, Floats, Indices
from ..limits import MAX_CLASSES
from ..rules.decision_rule import LocalRule
from .envelope import SWAP_AXES, trace_lines, trace_rows
from .incremental import IncrementalTracer
from .polylines import simplify_polylines
from .runs import Runs, find_disagreement

MAX_ACTIONS = MAX_CLASSES + 1
PROBE_COLUMNS = np.linspace(-1, 1, 17)
EDGE_OFFSETS = np.arange(4) / 8
DRAFT_ROW_STEP = 5
MAX_TINY_RADIUS = 4.0
"""The pixel rows alone resolve a conic that stays this many pixels from its centre."""
MAX_LINK_DISTANCE = 0.75
"""Where the order of the actions changes between two rows, crossings this many pixels apart are joined."""


def _find_changed_rows(labels: Indices) -> Indices:
    """Return the rows of `labels` (n, m) that differ from the next row."""
    rows = np.flatnonzero(labels[1:] != labels[:-1]) // labels.shape[1]
    return np.flatnonzero(np.bincount(rows))


@dataclass(frozen=True, eq=False)
class Regions:
    """The regions of `rule`, whose coordinates are pixels from the centre of a `width` × `height` image.

    Results are in pixels from the top left corner. A draft omits the detail between two pixel rows while the
    rows show every action. Under a general loss matrix, it traces every fifth row and interpolates the rest.
    """

    rule: LocalRule
    width: int
    height: int
    tracer: IncrementalTracer = field(default_factory=IncrementalTracer)
    is_draft: bool = False

    @cached_property
    def _half_size(self) -> Floats:
        return np.array([self.width / 2, self.height / 2])

    @cached_property
    def _pixel_rows(self) -> Runs:
        ordinates = np.arange(self.height) + (1 - self.height) / 2
        if self.is_draft and self.rule.loss is not None and len(self.rule.loss) > 2:
            traced = np.linspace(ordinates[0], ordinates[-1], self.height // DRAFT_ROW_STEP + 2)
            return trace_rows(self.rule, traced, self.width / 2).resample_lines(self.height)
        return self.tracer.trace_rows(self.rule, ordinates, self.width / 2)

    def rasterise(self, values: Array) -> Array:
        """Return an image (height, width) of `values[action]`, for the action at the centre of each pixel."""
        runs, shift = self._pixel_rows, (self.width - 1) / 2
        lengths = (np.ceil(runs.stop + shift) - np.ceil(runs.start + shift)).astype(np.intp)
        return np.repeat(values[runs.label], lengths).reshape(self.height, self.width)

    def _offset_rows(self, ordinates: Floats, offsets: Floats) -> Floats:
        rows = (ordinates[:, None] + offsets).ravel()
        return rows[np.abs(rows) < self.height / 2]

    def _trace_extra_rows(self, changed_ordinates: Floats) -> tuple[Floats, Floats, Indices]:
        """Trace rows between those that differ, at the edges, and through regions thinner than a pixel."""
        centres, half_width = self.rule.find_conic_centres(self._half_size, MAX_TINY_RADIUS), self.width / 2
        max_divisions = 16 if self.rule.loss is None else 4
        divisions = min(max(200 // (len(changed_ordinates) + len(centres) + 1), 2), max_divisions)
        offsets = np.arange(-divisions, divisions + 1) / divisions
        ordinates = np.concatenate(
            [
                self._offset_rows(changed_ordinates, offsets[divisions + 1 : -1]),
                self._offset_rows(centres[:, 1], offsets),
                self.height / 2 - EDGE_OFFSETS,
                EDGE_OFFSETS - self.height / 2,
            ]
        )
        # A few columns, scaled to the length of a row, find thin horizontal strips in the same pass.
        scores, aspect = self.rule.scores, self.height / self.width
        abscissas = np.concatenate([PROBE_COLUMNS * half_width, centres[:, 0]])
        columns = scores.change_basis(SWAP_AXES * [aspect, 1]).restrict_to_rows(abscissas)
        lines = np.concatenate([scores.restrict_to_rows(ordinates), columns], axis=2)
        runs = trace_lines(lines, self.rule, half_width, 0.5)
        is_thin = (runs.line >= len(ordinates)) & ((runs.stop - runs.start) * aspect < 1)
        if is_thin.any():
            middles = (runs.start[is_thin] + runs.stop[is_thin]) * aspect / 2
            neighbours = np.unique(np.round(self._offset_rows(middles, offsets[::2]) * divisions)) / divisions
            ordinates = np.concatenate([ordinates, middles, self._offset_rows(neighbours, np.zeros(1))])
            runs = trace_rows(self.rule, ordinates, half_width)
        return ordinates, runs.grid[0][: len(ordinates)], runs.grid[1][: len(ordinates)]

    @cached_property
    def _scanlines(self) -> tuple[Floats, Floats, Indices]:
        """The ordinates (n,), run starts (n, m) and labels (n, m) of the pixel rows and the extra rows."""
        ordinates = np.arange(self.height) + (1 - self.height) / 2
        starts, labels = self._pixel_rows.grid
        if self.is_draft and np.count_nonzero(np.bincount(self._pixel_rows.label)) == len(self.rule.actions):
            return ordinates, starts, labels
        extra_ordinates, extra_starts, extra_labels = self._trace_extra_rows(
            ordinates[_find_changed_rows(labels)]
        )
        ordinates, order = np.unique(np.concatenate([ordinates, extra_ordinates]), return_index=True)
        shape = (self.height + len(extra_ordinates), max(labels.shape[1], extra_labels.shape[1]))
        all_starts, all_labels = np.full(shape, np.inf), np.full(shape, -1)
        for target, upper, lower in ((all_starts, starts, extra_starts), (all_labels, labels, extra_labels)):
            target[: self.height, : upper.shape[1]] = upper
            target[self.height :, : lower.shape[1]] = lower
        return ordinates, all_starts.take(order, axis=0), all_labels.take(order, axis=0)

    @cached_property
    def _changed_rows(self) -> Indices:
        return _find_changed_rows(self._scanlines[2])

    def list_visible_actions(self) -> list[int]:
        """Return the actions that are selected somewhere in the image."""
        return np.flatnonzero(np.bincount(self._scanlines[2].ravel() + 1)[1:]).tolist()

    @cached_property
    def boundaries(self) -> list[Floats]:
        """Polylines within half a pixel of the true boundaries."""
        ordinates, starts, labels = self._scanlines
        changed = self._changed_rows
        follows_change = np.zeros(len(ordinates), bool)
        follows_change[changed + 1] = True
        row, run_index = np.nonzero(labels[:, 1:] >= 0)
        # Between quadric scores an ordered pair of actions occurs once in a row, so it identifies the curve.
        curve_id = labels[row, run_index] * MAX_ACTIONS + labels[row, run_index + 1]
        if self.rule.loss is not None:
            curve_id += run_index * MAX_ACTIONS**2
        order = np.argsort(curve_id.astype(np.min_scalar_type(curve_id.max(initial=0))), kind="stable")
        row, curve_id, x = row[order], curve_id[order], starts[row, run_index + 1][order]
        is_start = np.ones(len(row), bool)
        is_start[1:] = (np.diff(curve_id) != 0) | (np.diff(row) != 1)
        is_start[1:] |= follows_change[row[1:]] & (np.abs(np.diff(x)) > MAX_LINK_DISTANCE)
        curves = simplify_polylines(np.column_stack([x, ordinates[row]]) + self._half_size, is_start)

        # Rows never cross a horizontal boundary. It lies between two of them, wherever they disagree.
        above, below = (starts[changed], labels[changed]), (starts[changed + 1], labels[changed + 1])
        line, left, right = find_disagreement(above, below, self.width / 2)
        y = ((ordinates[changed] + ordinates[changed + 1]) / 2)[line]
        segments = np.stack([left, y, right, y], axis=1).reshape(-1, 2, 2)[right - left > MAX_LINK_DISTANCE]
        return curves + list(segments + self._half_size)

    def build_polygons(self) -> dict[int, list[Floats]]:
        """Map each visible action to polygons that tile its region."""
        ordinates, starts, labels = self._scanlines
        sides = np.minimum(np.column_stack([starts, np.full(len(starts), np.inf)]), self.width / 2)
        polygons: dict[int, list[Floats]] = {}
        for top, bottom in pairwise([0, *(self._changed_rows + 1), len(ordinates)]):
            actions = labels[top][labels[top] >= 0]
            rows = np.r_[top, top:bottom, bottom - 1]
            y = ordinates[rows]
            y[0] = (y[0] + ordinates[max(top - 1, 0)]) / 2
            y[-1] = (y[-1] + ordinates[min(bottom, len(ordinates) - 1)]) / 2
            x = sides[rows, : len(actions) + 1].T
            points = np.column_stack([x.ravel(), np.tile(y, len(x))]) + self._half_size
            edges = simplify_polylines(points, np.arange(len(points)) % len(y) == 0)
            for action, (left, right) in zip(actions.tolist(), pairwise(edges)):
                polygons.setdefault(action, []).append(np.vstack([left, right[::-1]]))
        return polygons

    def _trace_hatch_lines(self, degrees: float, spacing: float) -> tuple[Runs, Floats, Floats]:
        """Return the runs along parallel lines, the lines' offsets, and the rotation (2, 2) of
        their frame.
        """
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        rotation = np.array([[cos, sin], [-sin, cos]])
        half_length, half_extent = np.abs(rotation).T @ self._half_size
        offsets = np.arange(-(half_extent // spacing), half_extent // spacing + 1) * spacing
        return trace_rows(self.rule.change_basis(rotation), offsets, half_length), offsets, rotation

    def _build_segments(self, start: Floats, stop: Floats, offset: Floats, rotation: Floats) -> list[Floats]:
        ends = np.stack([start, offset, stop, offset], axis=1).reshape(-1, 2, 2)
        return list(ends @ rotation.T + self._half_size)

    def hatch_region(self, action: int, degrees: float, spacing: float) -> list[Floats]:
        """Return segments at the angle `degrees`, `spacing` pixels apart, that fill the region
        of `action`.
        """
        runs, offsets, rotation = self._trace_hatch_lines(degrees, spacing)
        selected = runs.label == action
        return self._build_segments(
            runs.start[selected], runs.stop[selected], offsets[runs.line[selected]], rotation
        )

    def hatch_disagreement(self, other: Regions, degrees: float, spacing: float) -> list[Floats]:
        """Return segments as in `hatch_region` that fill the area where `other` selects another action."""
        runs, offsets, rotation = self._trace_hatch_lines(degrees, spacing)
        other_runs = other._trace_hatch_lines(degrees, spacing)[0]
        line, start, stop = find_disagreement(runs.grid, other_runs.grid, runs.stop[-1])
        return self._build_segments(start, stop, offsets[line], rotation)
