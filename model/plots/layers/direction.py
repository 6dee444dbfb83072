"""The direction of the projection plot, drawn over the regions of two features."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...document.projected_scene import ProjectedScene, project_scene
from ...document.scene import Scene
from ...document.view import View
from ...errors import InputError
from ...geometry.polylines import clip_polyline
from ...geometry.viewport import Viewport
from ...plotting.artists import Artist, Label, Markers, Polygons, Polylines
from ...plotting.labels import build_candidates
from ...plotting.style import CURVE_COLOUR, Style

MAX_PROJECTED_ROWS = 60
"""With more rows, only the means are joined to their projections."""


def find_shown_projection(scene: Scene, view: View) -> ProjectedScene | None:
    """Return the projection whose direction the regions show: that of a projection plot of two features."""
    if view.shows_plot("projection") and len(scene.features) == len(scene.classes) == 2:
        with suppress(InputError):  # the projection plot gives the cause
            return project_scene(scene, view.direction)
    return None


@dataclass(frozen=True, eq=False)
class DirectionLayer:
    """An arrow through the midpoint of the means.

    It is normal to the threshold in pixels, so that it can be turned whatever the scales of the axes.
    """

    scene: Scene
    view: View
    projected: ProjectedScene
    viewport: Viewport

    @cached_property
    def _midpoint(self) -> Floats:
        return np.asarray(self.scene.classifier.means.mean(axis=0))

    @cached_property
    def pivot(self) -> Floats:
        """The pixel (2,) about which the arrow turns."""
        return self.viewport.to_pixels(self._midpoint[list(self.view.axes)])

    @cached_property
    def _gradient(self) -> Floats:
        """The change (2,) of wᵀx per pixel."""
        return np.asarray(self.projected.vector[list(self.view.axes)] * self.viewport.step)

    @cached_property
    def _unit(self) -> Floats:
        return np.asarray(self._gradient / np.hypot(*self._gradient))

    def _trace_line(self, pixel: Floats, unit: Floats, margin: float = 0) -> list[Floats]:
        """Return the part of the line through `pixel` along `unit` that is `margin` inside the viewport."""
        half_size = self.viewport.half_size
        nearest = pixel + unit * ((half_size - pixel) @ unit)
        line = nearest + np.outer((-2, 2), unit) * half_size.max()
        return clip_polyline(line, np.full(2, margin), 2 * half_size - margin)

    def locate_arrow(self, style: Style) -> Floats | None:
        """Return the pixels (2, 2) of the tail and the tip, or None if the arrow is out of view."""
        return next(iter(self._trace_line(self.pivot, self._unit, 1.2 * style.font_size)), None)

    def _build_projections(self, points: Floats, index: int, style: Style) -> list[Artist]:
        """Return a line from each of `points` (n, 2) of class `index` to a marker on the arrow."""
        pixels, spec = self.viewport.to_pixels(points[:, self.view.axes]), self.scene.classes[index]
        pixels = pixels[(np.abs(pixels) < 1e5).all(axis=1) & (np.abs(self.pivot) < 1e5).all()]
        feet = self.pivot + np.outer((pixels - self.pivot) @ self._unit, self._unit)
        colour, width = style.get_line_colour(spec.colour), 0.7 * style.line_width
        return [
            Polylines(list(np.stack([pixels, feet], axis=1)), colour, width, opacity=0.55, is_obstacle=False),
            Markers(feet, spec.marker, 0.4 * style.font_size, style.background_colour, colour, 1.3 * width),
        ]

    def build_artists(self, style: Style) -> list[Artist]:
        """Return the arrow, the threshold, and the projections of the rows or else of the means."""
        if (arrow := self.locate_arrow(style)) is None:
            return []
        colour, size, unit = style.get_line_colour(CURVE_COLOUR), style.font_size, self._unit
        normal, tip = unit[::-1] * (1, -1), arrow[-1]
        base = tip - size * unit
        artists: list[Artist] = [
            Polylines([np.array([arrow[0], base])], colour, 1.5 * style.line_width),
            Polygons([np.array([tip, base + 0.4 * size * normal, base - 0.4 * size * normal])], colour),
        ]
        for threshold in self.projected.thresholds if "boundaries" in self.view.layers else ():
            distance = (threshold - self.projected.vector @ self._midpoint) / np.hypot(*self._gradient)
            lines = self._trace_line(self.pivot + distance * unit, normal)
            artists.append(Polylines(lines, colour, 1.2 * style.line_width, (4.0, 3.0)))
        data = self.scene.data
        for index, mean in enumerate(self.scene.classifier.means):
            if data and len(data) <= MAX_PROJECTED_ROWS and "data" in self.view.layers:
                artists += self._build_projections(data.values[data.labels == index], index, style)
            elif "means" in self.view.layers:
                artists += self._build_projections(mean[None], index, style)
        return [*artists, Label("w", build_candidates(base, 0.55 * size), colour, size, True)]
