"""Translucent ellipsoids, decision boundaries and a plane, composited along parallel rays."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Indices
from ...progress import Progress, ignore_progress
from ...rules.decision_rule import LocalRule
from ..envelope import trace_lines
from .camera import LIGHT_DIRECTION, clip_rays

_HALFWAY = (LIGHT_DIRECTION + np.array([0, 0, 1])) / np.linalg.norm(LIGHT_DIRECTION + np.array([0, 0, 1]))
PLANE_OPACITY = 0.07
BOUNDARY_COLOUR = np.full(3, 0.72)
"""RGB. A grey without gloss, so that a closed boundary is not taken for the ellipsoid of a class."""
BLOCK_RAYS = 8192


class Hits(NamedTuple):
    """Intersections: the index (n,) of the ray, the `depth` (n,) towards the viewer, and RGBA (4, n)."""

    ray: Indices
    depth: Floats
    colours: Floats


class Ellipsoid(NamedTuple):
    """The points u with |`whitener` (3, 3)·(u − `centre` (3,))| = 1, in the RGB `colour` (3,).

    With `is_clear` only its rim shows, so that what it encloses stays visible.
    """

    centre: Floats
    whitener: Floats
    colour: Floats
    is_clear: bool = False


def _shade(normals: Floats, colours: Floats, opacity: float, gloss: float) -> Floats:
    """Return RGBA (4, n) for `normals` (3, n) in the camera's basis, and RGB `colours` (3, 1 or n).

    Both sides are lit. As in a sheet of glass, the opacity grows towards grazing angles.
    """
    normals = normals / np.copysign(np.sqrt(np.einsum("in,in->n", normals, normals)) + 1e-300, normals[2])
    highlight = np.maximum(_HALFWAY @ normals, 0.1)
    for _ in range(5):
        highlight *= highlight
    shaded = np.empty((4, normals.shape[1]))
    shaded[:3] = colours * (0.74 + 0.34 * (LIGHT_DIRECTION @ normals))
    shaded[:3] += gloss * highlight * (1 - shaded[:3])
    shaded[3] = opacity + (0.9 - opacity) * 0.6 * (1 - normals[2]) ** 2
    return np.fmax(shaded, 0, out=shaded).clip(max=1, out=shaded)


def compute_boundary_normals(rule: LocalRule, points: Floats, first: Indices, second: Indices) -> Floats:
    """Return normals (3, n) at `points` (3, n) on the boundary between the actions `first` and `second`."""
    scores, actions = rule.scores, np.arange(rule.actions.max() + 1)
    table = (rule.actions[:, None] == actions).astype(float)
    table = table if rule.loss is None else rule.loss @ table
    weights = table.take(first, axis=1) - table.take(second, axis=1)
    half_gradients = scores.square @ points + scores.linear[..., None] / 2
    if rule.loss is not None or len(set(rule.actions.tolist())) < len(scores):
        values = np.where(weights != 0, scores.evaluate(points.T), -np.inf)
        weights *= np.exp(np.fmax(values - values.max(axis=0), -700))
    return np.asarray(np.einsum("kn,kin->in", weights, half_gradients))


@dataclass(frozen=True, eq=False)
class Volume:
    """The content of the box ±`half_sizes`, in world coordinates.

    Attributes:
        rule: Its boundaries are drawn, unless it is None.
        plane_height: The third coordinate of a horizontal plane, or None.
    """

    half_sizes: tuple[float, ...]
    ellipsoids: list[Ellipsoid]
    rule: LocalRule | None
    plane_height: float | None = None

    def _intersect_boundaries(self, rule: LocalRule, origins: Floats, basis: Floats, span: Floats) -> Hits:
        half_depth = float(np.abs(basis[2]) @ self.half_sizes)
        runs = trace_lines(
            rule.scores.restrict_to_lines(origins.T, basis[2]), rule, half_depth, half_depth / 20
        )
        index = np.flatnonzero(
            (runs.start > span[0].take(runs.line)) & (runs.start < span[1].take(runs.line))
        )
        index = index[runs.start[index] > -half_depth]
        ray, depth, nearer = runs.line[index], runs.start[index], runs.label[index]
        points = origins.take(ray, axis=1) + basis[2, :, None] * depth
        normals = basis @ compute_boundary_normals(rule, points, nearer, runs.label[index - 1])
        is_crowded = len(rule.actions) > 4 or any(ellipsoid.is_clear for ellipsoid in self.ellipsoids)
        return Hits(ray, depth, _shade(normals, BOUNDARY_COLOUR[:, None], 0.1 if is_crowded else 0.2, 0))

    def _iterate_hits(self, origins: Floats, basis: Floats, span: Floats) -> Iterator[Hits]:
        """Yield the hits of rays from `origins` (3, n), between the depths `span` (2, n)."""
        if self.rule:
            yield self._intersect_boundaries(self.rule, origins, basis, span)
        for centre, whitener, colour, is_clear in self.ellipsoids:
            offsets, direction = whitener @ (origins - centre[:, None]), whitener @ basis[2]
            length = np.linalg.norm(direction)
            along = direction / length @ offsets
            offsets -= (direction / length)[:, None] * along
            squared_chords = 1 - np.einsum("in,in->n", offsets, offsets)
            ray = np.flatnonzero(squared_chords > 0)
            faces = ((1, 0.03, 0.55), (-1, 0.03, 0.0)) if is_clear else ((1, 0.5, 0.55), (-1, 0.2, 0.0))
            for side, opacity, gloss in faces if ray.size else ():
                chords = side * np.sqrt(squared_chords[ray])
                depth = (chords - along[ray]) / length
                inside = np.flatnonzero((depth > span[0].take(ray)) & (depth < span[1].take(ray)))
                whitened = offsets.take(ray[inside], axis=1) + (direction / length)[:, None] * chords[inside]
                colours = _shade(basis @ whitener.T @ whitened, colour[:, None], opacity, gloss)
                yield Hits(ray[inside], depth[inside], colours)
        if self.plane_height is not None and abs(basis[2, 2]) > 1e-9:
            depth = (self.plane_height - origins[2]) / basis[2, 2]
            ray = np.flatnonzero((depth > span[0]) & (depth < span[1]))
            yield Hits(ray, depth[ray], np.repeat([[0.5], [0.5], [0.5], [PLANE_OPACITY]], len(ray), axis=1))

    def cast_rays(self, basis: Floats, positions: Floats, progress: Progress = ignore_progress) -> Floats:
        """Return the premultiplied RGBA (4, n) of everything in front of `positions` (3, n).

        The positions are in the camera's `basis` (3, 3). A depth of −∞ takes the whole ray.
        """
        result, origins = np.zeros((4, positions.shape[1])), basis[:2].T @ positions[:2]
        far, near = clip_rays(origins, basis[2], self.half_sizes)
        span = np.array([np.maximum(far, positions[2]), near])
        crossing = np.flatnonzero(span[0] < near)
        for start in range(0, len(crossing), BLOCK_RAYS):
            progress(start / len(crossing))
            rays = crossing[start : start + BLOCK_RAYS]
            with np.errstate(all="ignore"):
                parts = list(self._iterate_hits(origins.take(rays, axis=1), basis, span.take(rays, axis=1)))
            if parts:
                hits = Hits(*(np.concatenate(field, axis=-1) for field in zip(*parts)))
                result[:, rays] = _composite_hits(hits, len(rays))
        return result


def _composite_hits(hits: Hits, ray_count: int) -> Floats:
    """Blend `hits` from front to back, and return the premultiplied RGBA (4, ray_count)."""
    order = np.argsort(hits.ray * 16.0 - hits.depth, kind="stable")  # the box is less than 16 deep
    ray, colours = hits.ray[order], hits.colours.take(order, axis=1)
    absorbed = np.concatenate([[0], np.cumsum(np.log1p(-colours[3]))])
    counts = np.bincount(ray, minlength=ray_count)
    weights = colours[3] * np.exp(absorbed[:-1] - absorbed[np.cumsum(counts) - counts][ray])
    return np.array([np.bincount(ray, weights * channel, ray_count) for channel in (*colours[:3], 1)])
