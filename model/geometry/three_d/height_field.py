"""The surface of the largest density or posterior over a plane, drawn with a floating horizon."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Array, Floats, Mask
from ...rules.decision_rule import LocalRule
from ...stats.quadratics import Quadratics
from ..regions import Regions
from .camera import LIGHT_DIRECTION, BoxView, clip_rays

HEIGHT_LEVELS, LIGHT_LEVELS = 64, 128
"""The resolution of a palette."""
WALL_LIGHT_LEVEL = 70
MAX_DEPTH = 65_000
MAX_SAMPLES_PER_COLUMN = 1400
BLOCK_COLUMNS = 48
"""The samples of this many columns fit the CPU cache."""


def find_log_peak(scores: Quadratics, half_sizes: Floats) -> float:
    """Return the largest of the concave `scores` in the rectangle ±`half_sizes` (2,)."""
    steps = np.linspace(-1, 1, 129)
    edges = [np.column_stack([steps, np.full(len(steps), side)]) for side in (-1, 1)]
    border = np.vstack([*edges, *(edge[:, ::-1] for edge in edges)]) * half_sizes
    (xx, xy, _, yy), (x, y) = scores.square.reshape(-1, 4).T, scores.linear.T
    with np.errstate(all="ignore"):
        modes = np.column_stack([xy * y - yy * x, xy * x - xx * y]) / (2 * (xx * yy - xy * xy))[:, None]
        points = np.vstack([border, np.nan_to_num(modes).clip(-half_sizes, half_sizes)])
        return float(np.nan_to_num(scores.evaluate(points), nan=-1e300).max())


@dataclass(frozen=True, eq=False)
class HeightField:
    """A height from 0 to 1 over a plane in world coordinates.

    Attributes:
        scores: The logarithm of each class's prior × density, up to a common term.
        log_top: The score at height 1, or None if the height is the largest posterior.
        scale: The fraction of the box that height 1 reaches.
    """

    scores: Quadratics
    log_top: float | None
    scale: float = 1.0

    def convert_scores(self, values: Floats) -> Array:
        """Return the heights (…) for the scores `values` (K, …)."""
        with np.errstate(all="ignore"):
            largest = values.max(axis=0)
            if self.log_top is None:
                terms = np.fmax((values - largest).astype(np.float32), np.float32(-30))
                return np.asarray(np.fmin(1 / np.exp(terms).sum(axis=0), np.float32(1)))
            return np.asarray(np.exp(np.fmax((largest - self.log_top).astype(np.float32), -30).clip(max=0)))

    def lift_points(self, points: Floats, half_height: float) -> Floats:
        """Return the points (n, 3) of the surface above `points` (n, 2), in a box of ±`half_height`."""
        with np.errstate(all="ignore"):
            heights = self.convert_scores(self.scores.evaluate(points))
        return np.column_stack([points, (2 * self.scale * heights.astype(float) - 1) * half_height])


@dataclass(frozen=True, eq=False)
class SurfaceImage:
    """A rendered surface.

    Attributes:
        pixels: Premultiplied ARGB (height, width), at `resolution` times the size of `view`.
        horizon: For each column and sample (width, m), the height in pixels above the bottom of the image
            that the surface has reached up to that sample.
        sample_step: The world distance between samples, which are centred on the box.
        depths: Without a rule, how far below the top of the box each of `pixels` lies, from 0 to MAX_DEPTH.
            Along a ray from above, that orders several surfaces. With a rule it is empty.
    """

    view: BoxView
    resolution: float
    pixels: Array
    horizon: Array
    sample_step: float
    depths: Array

    def is_visible(self, points: Floats) -> Mask:
        """Test which of the world `points` (n, 3) no nearer part of the surface covers."""
        (column_count, sample_count), right = self.horizon.shape, self.view.basis[0]
        x, y = self.view.to_pixels(points).T * self.resolution
        distances = points[:, :2] @ (-right[1], right[0])
        samples = (
            (distances / self.sample_step + sample_count / 2 - 2.5).clip(0, sample_count - 1).astype(int)
        )
        left_horizon, right_horizon = (
            self.horizon[(x + offset).clip(0, column_count - 1).astype(int), samples]
            for offset in (-0.5, 0.5)
        )
        return np.asarray(len(self.pixels) - y >= np.minimum(left_horizon, right_horizon) - 0.75)


def _compute_light_levels(heights: Array, x_slope: float, y_slope: float) -> Array:
    """Return the light level (n, m) of `heights` (n + 2, m + 2), whose differences times a slope are ∂z."""
    across = (heights[2:, 1:-1] - heights[:-2, 1:-1]) * (x_slope / 2)
    along = (heights[1:-1, 2:] - heights[1:-1, :-2]) * (y_slope / 2)
    left, above, behind = LIGHT_DIRECTION.tolist()
    cosine = (above - left * across + behind * along) / np.sqrt(1 + across * across + along * along)
    return np.asarray(((cosine + 1) * (0.495 * LIGHT_LEVELS)).astype(np.int32))


def render_surface(
    field: HeightField, rule: LocalRule | None, view: BoxView, palette: Array, resolution: float
) -> SurfaceImage:
    """Draw `field` as a solid, from front to back along each column of pixels.

    Args:
        field: The heights, which fill the box from bottom to top.
        rule: Selects the action that colours each point, in world coordinates. None is the first action.
        view: Its elevation must be positive.
        palette: ARGB (action_count, HEIGHT_LEVELS, LIGHT_LEVELS).
        resolution: The pixels of the result per pixel of `view`.
    """
    width, height = math.ceil(view.width * resolution), math.ceil(view.height * resolution)
    scale, half_sizes, right = view.scale * resolution, view.box.half_sizes, view.basis[0, :2]
    forward, rise, run = np.array([-right[1], right[0]]), float(view.basis[2, 2]), float(view.basis[1, 2])
    half_depth = float(np.abs(forward) @ half_sizes[:2])
    count = min(max(int(2 * half_depth * scale * max(rise, 0.45)), 16), MAX_SAMPLES_PER_COLUMN)
    step = 2 * half_depth / (count - 2)
    # One more column and sample on each side serve the central differences.
    distances = (np.arange(-1, count + 1) + (1 - count) / 2) * step
    origins = np.outer((np.arange(-1, width + 1) + 0.5 - view.origin[0] * resolution) / scale, right)
    near, far = clip_rays(origins[1:-1].T, forward, half_sizes[:2])
    with np.errstate(all="ignore"):
        coefficients = field.scores.restrict_to_lines(origins, forward).transpose(1, 2, 0)
    powers = np.vander(distances, 3).T
    actions = np.zeros((width, count), np.uint8)
    if rule is not None:
        centred = LocalRule(rule.scores.shift_origin(origins.mean(axis=0)), rule.actions, rule.loss)
        local = centred.change_basis(np.column_stack([forward * step, right / scale]))
        actions = Regions(local, count, width).rasterise(np.arange(len(palette), dtype=np.uint8))
    full_height = 2 * half_sizes[2] * field.scale
    floor = float(height - view.origin[1] * resolution - half_sizes[2] * run * scale)
    columns, horizon = np.zeros((width, height), np.uint32), np.zeros((width, count), np.float32)
    depths = np.zeros((width, height if rule is None else 0), np.uint16)
    crossing = np.flatnonzero(near < far)
    for offset in range(0, len(crossing), BLOCK_COLUMNS):
        block = slice(crossing[offset], crossing[offset : offset + BLOCK_COLUMNS][-1] + 1)
        entries = np.searchsorted(distances[1:-1], near[block]).clip(1, count - 1)
        first = int(entries.min()) - 1
        last = min(
            max(int(np.searchsorted(distances[1:-1], far[block].max())), int(entries.max())) + 1, count
        )
        with np.errstate(all="ignore"):
            scores = coefficients[:, block.start : block.stop + 2] @ powers[:, first : last + 2]
        padded = field.convert_scores(scores)
        heights, along = padded[1:-1, 1:-1], distances[first + 1 : last + 1].astype(np.float32)
        indices = _compute_light_levels(padded, full_height * scale, full_height / step)
        indices += (np.sqrt(heights) * (HEIGHT_LEVELS - 0.01)).astype(np.int32) * LIGHT_LEVELS
        # The cut face between the floor and the surface has the colour of the floor, in shadow.
        indices[np.arange(len(entries)), entries - first] = WALL_LIGHT_LEVEL
        indices += actions[block, first:last] * np.int32(HEIGHT_LEVELS * LIGHT_LEVELS)
        colours = np.zeros((len(entries), last - first + 1), np.uint32)
        colours[:, :-1] = palette.take(indices, mode="clip")
        tops = heights * (full_height * run * scale) + (along * (rise * scale) + floor)
        tops *= (np.arange(first, last) >= entries[:, None]) & (along <= far[block, None].astype(np.float32))
        tops[:, 0], colours[:, 0] = near[block] * rise * scale + floor, 0
        horizon[block, first:last] = np.maximum.accumulate(tops, axis=1, out=tops)
        horizon[block, last:] = tops[:, -1:]
        edges = (tops + 0.5).clip(0, height).astype(np.intp)
        lengths = np.diff(edges, axis=1, prepend=0, append=height)
        columns[block] = np.repeat(colours.ravel(), lengths.ravel()).reshape(-1, height)
        if rule is None:
            levels = np.zeros(colours.shape, np.uint16)
            levels[:, :-1] = (1 - field.scale * heights) * MAX_DEPTH
            depths[block] = np.repeat(levels.ravel(), lengths.ravel()).reshape(-1, height)
    return SurfaceImage(view, resolution, columns.T[::-1], horizon, step, depths.T[::-1])
