"""Ellipses of equal Mahalanobis distance. `axes` (2, 2) holds one semi-axis vector in each row."""

import math

import numpy as np

from ..arrays import Floats
from ..stats.cases import Shape
from .polylines import clip_polyline
from .viewport import Viewport

CHORD_TOLERANCE = 0.1
"""The largest distance in pixels between a chord and its arc."""


def compute_mass_within(radius: float, dimension: int) -> float:
    """Return the probability within the Mahalanobis distance `radius`, for `dimension` 1 or 2."""
    return math.erf(radius / math.sqrt(2)) if dimension == 1 else -math.expm1(-(radius**2) / 2)


def compute_semi_axes(covariance: Floats, previous: Floats | None = None) -> Floats:
    """Return the semi-axes of `covariance` (2, 2) at distance 1: major first, or oriented like `previous`.

    A circle has axes in every direction and takes those of `previous`, so that its handles do not jump.
    """
    (xx, xy), (_, yy) = covariance.tolist()
    half_difference = math.hypot((xx - yy) / 2, xy)
    major = (xx + yy) / 2 + half_difference
    angle = math.atan2(2 * xy, xx - yy) / 2
    if previous is not None and half_difference <= 0.01 * major:
        directions = previous / np.hypot(*previous.T)[:, None]
        return np.asarray(directions * np.sqrt((directions @ covariance * directions).sum(axis=1))[:, None])
    cos, sin = (math.cos(angle), math.sin(angle)) if angle != math.pi / 2 else (0.0, 1.0)
    lengths = np.sqrt([major, max(xx / major * yy - xy / major * xy, 0)])
    directions = np.array([[cos, sin], [-sin, cos]])
    if previous is not None:
        if abs(directions[1] @ previous[0]) > abs(directions[0] @ previous[0]):
            directions, lengths = directions[::-1], lengths[::-1]
        directions = directions * np.where((directions * previous).sum(axis=1) < 0, -1, 1)[:, None]
    return np.asarray(directions * lengths[:, None])


def move_axis_end(axes: Floats, axis_index: int, target: Floats, shape: Shape) -> Floats:
    """Return `axes` with the end of one axis as near to `target` (2,) as a matrix of `shape` allows."""
    lengths = np.hypot(*axes.T)
    directions = axes / lengths[:, None]
    length = float(np.hypot(*target)) if shape != "diagonal" else abs(float(target @ directions[axis_index]))
    if length == 0:
        return axes
    if shape == "full":
        cos, sin = target / length
        normal = np.array([-sin, cos]) * np.sign(np.linalg.det(directions[[axis_index, 1 - axis_index]]))
        directions[axis_index], directions[1 - axis_index] = (cos, sin), normal
    lengths[slice(None) if shape == "spherical" else axis_index] = length
    return np.asarray(directions * lengths[:, None])


def build_rounded_covariance(axes: Floats) -> Floats:
    """Return the matrix with the semi-axes `axes`, rounded to three digits unless it is nearly singular."""
    matrix: Floats = axes.T @ axes
    scale = np.sqrt(np.outer(matrix.diagonal(), matrix.diagonal()))
    if np.linalg.det(matrix / scale) < 0.2:
        return matrix
    digits = 2 - np.floor(np.log10(scale)).astype(int)
    return np.reshape(list(map(round, matrix.ravel().tolist(), digits.ravel().tolist())), matrix.shape)


def trace_ellipse(centre: Floats, axes: Floats, viewport: Viewport) -> list[Floats]:
    """Return the visible arcs of an ellipse as polylines in pixels, smooth at any zoom."""
    pixel_centre, pixel_axes = viewport.to_pixels(centre), axes / viewport.step
    radius, high = float(np.sqrt((pixel_axes * pixel_axes).sum())), 2 * viewport.half_size + 8
    if not 0 < radius < 1e15:
        return []
    required_count = math.pi * math.sqrt(radius / (2 * CHORD_TOLERANCE))
    chord_count = int(min(max(required_count, 12), 256))
    angles = np.arange(chord_count + 1) * (2 * math.pi / chord_count)
    while True:
        points = np.column_stack([np.cos(angles), np.sin(angles)]) @ pixel_axes + pixel_centre
        if required_count < chord_count + 1:
            break
        # Subdivide only the chords whose arcs can intersect the viewport.
        sagitta = radius * (2 * math.pi / chord_count) ** 2 / 8
        lows, highs = np.minimum(points[1:], points[:-1]), np.maximum(points[1:], points[:-1])
        near = np.flatnonzero(((highs > -sagitta) & (lows < high + sagitta)).all(axis=1))
        inner = angles[near, None] + np.diff(angles)[near, None] * np.arange(1, 4) / 4
        angles, chord_count = np.union1d(angles, inner), chord_count * 4
    return clip_polyline(points, np.full(2, -8.0), high)
