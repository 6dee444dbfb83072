"""Splitting, simplifying and clipping polylines.

Points are (n, 2), and `is_start` (n,) marks each first point.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Mask


def split_polylines(points: Floats, is_start: Mask) -> list[Floats]:
    """Return the separate polylines of `points`."""
    starts = np.flatnonzero(is_start).tolist()
    return [points[start:stop] for start, stop in zip(starts, [*starts[1:], len(points)])]


def simplify_polylines(points: Floats, is_start: Mask | None = None, tolerance: float = 0.08) -> list[Floats]:
    """Return the polylines without the points that lie within `tolerance` of a chord.

    Stroking costs per point.
    """
    if not len(points):
        return []
    is_start = np.arange(len(points)) == 0 if is_start is None else is_start
    z = points[:, 0] + 1j * points[:, 1]
    is_kept = is_start.copy()
    is_kept[:: 64 if len(points) > 20_000 else 16] = is_kept[-1] = True  # a longer step needs more passes
    is_kept[:-1] |= is_start[1:]
    while True:
        kept = np.flatnonzero(is_kept)
        chord_index = np.cumsum(is_kept) - 1
        anchors = z[kept]
        chords = np.append(np.diff(anchors), 0)
        deviations = np.abs(((z - anchors[chord_index]) * chords.conj()[chord_index]).imag)
        curved = np.flatnonzero(np.maximum.reduceat(deviations, kept) > tolerance * np.abs(chords))
        if not curved.size:
            return split_polylines(points[kept], is_start[kept])
        is_kept[(kept[curved] + kept[curved + 1]) // 2] = True


def clip_polyline(points: Floats, low: Floats, high: Floats) -> list[Floats]:
    """Return the parts of one polyline inside the rectangle with corners `low` (2,) and `high` (2,)."""
    is_inside = np.asarray(((points >= low) & (points <= high)).all(axis=1))
    if is_inside.all():
        return [points]
    start, step = points[:-1], np.diff(points, axis=0)
    with np.errstate(all="ignore"):
        to_low, to_high = (low - start) / step, (high - start) / step
        enter = np.fmax(np.fmin(to_low, to_high).max(axis=1), 0)
        leave = np.fmin(np.fmax(to_low, to_high).min(axis=1), 1)
    visible = np.flatnonzero(enter < leave)
    fractions = np.stack([enter[visible], leave[visible]], axis=1)
    ends = fractions[..., None] * step[visible, None] + start[visible, None]
    is_start = ~is_inside[visible]
    is_start[:1] = True
    is_kept = np.column_stack([is_start, np.ones(len(visible), bool)])
    return split_polylines(ends[is_kept], np.column_stack([is_start, np.zeros(len(visible), bool)])[is_kept])


def subdivide_polylines(lines: Sequence[Floats], spacing: float) -> tuple[Floats, Mask]:
    """Return points (n, m) at most `spacing` apart along `lines`, each (k, m), and their `is_start` (n,)."""
    vertices, ends = np.concatenate(lines), np.cumsum([len(line) for line in lines])
    steps = np.diff(vertices, axis=0, append=vertices[-1:])
    steps[ends - 1] = 0
    counts = np.maximum(np.ceil(np.linalg.norm(steps, axis=1) / spacing), 1).astype(np.intp)
    offsets, vertex = np.cumsum(counts) - counts, np.repeat(np.arange(len(vertices)), counts)
    fractions = (np.arange(len(vertex)) - offsets[vertex]) / counts[vertex]
    is_start = np.zeros(len(vertex), bool)
    is_start[offsets[np.r_[0, ends[:-1]]]] = True
    return vertices[vertex] + fractions[:, None] * steps[vertex], is_start
