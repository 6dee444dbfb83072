"""Each class's own prior × density as a translucent surface, over the regions on the floor."""

import math
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ..arrays import Array, Floats
from ..geometry.polylines import clip_polyline
from ..geometry.three_d.camera import BoxView
from ..geometry.three_d.height_field import (
    HEIGHT_LEVELS,
    LIGHT_LEVELS,
    HeightField,
    SurfaceImage,
    find_log_peak,
    render_surface,
)
from ..geometry.three_d.layers import composite_layers
from ..plotting.artists import Artist, Image, Polygons, Polylines
from ..plotting.plot import Caption
from ..plotting.rasters import pack_colours, resample_image, to_rgb
from ..plotting.style import Style, mix_colours
from ..stats.quadratics import Quadratics
from .box_plot import trace_visible_parts
from .surface import MAX_DRAFT_PIXELS, SurfacePlot

MAX_OPACITY = 0.6
CONTOUR_LEVELS = np.array([0.06, 0.2, 0.4, 0.6, 0.8])
"""As fractions of a class's peak. The meridians end at the first."""
MERIDIAN_COUNT = 12
MAX_MESH_RADIUS = 10
"""In world units. A class that is wider, as in a magnified view, has no mesh."""
MAX_MESHED_CLASSES = 6


def _build_palette(colour: str, style: Style) -> Array:
    """Return ARGB (1, HEIGHT_LEVELS, LIGHT_LEVELS), which fades out towards the floor."""
    cosines = np.linspace(-1, 1, LIGHT_LEVELS)
    lit = to_rgb(style.fade_colour(colour, 0.12))[:, None] * np.minimum(0.76 + 0.38 * cosines, 1)
    lit += (1 - lit) * 0.45 * ((cosines - 0.55) / 0.45).clip(0) ** 2
    opacities = MAX_OPACITY * np.tanh((np.linspace(0, 1, HEIGHT_LEVELS)[:, None] / 0.36) ** 1.6)
    return pack_colours(np.vstack([lit, np.ones(LIGHT_LEVELS)])[:, None] * opacities)[None]


def _trace_mesh(scores: Quadratics) -> list[Floats]:
    """Return the contours and meridians, each (n, 2), of the Gaussian whose logarithm is `scores`."""
    precisions, axes = np.linalg.eigh(-2 * scores.square[0])
    if not precisions.min() > MAX_MESH_RADIUS**-2:
        return []
    semi_axes = (axes / np.sqrt(precisions)).T
    mode, angles = (
        semi_axes.T @ semi_axes @ scores.linear[0],
        np.linspace(0, 2 * np.pi, 8 * MERIDIAN_COUNT + 1),
    )
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) @ semi_axes
    contours = [mode + radius * ring for radius in np.sqrt(-2 * np.log(CONTOUR_LEVELS))]
    return contours + [np.array([mode, end]) for end in contours[0][:-1:8]]


class TranslucentSurfacePlot(SurfacePlot):
    """Each surface is rendered alone, and the images are blended by depth."""

    @cached_property
    def _class_fields(self) -> dict[int, HeightField]:
        """By class index, the height field of each class that rises visibly above the floor."""
        envelope, fields = self._heights[0], {}
        assert envelope.log_top is not None
        for row, index in enumerate(self._densities.actions.tolist()):
            scores = envelope.scores.select(np.array([row]))
            log_peak = find_log_peak(scores, np.ones(2))
            if log_peak > envelope.log_top - 7:
                fields[index] = HeightField(scores, log_peak, math.exp(log_peak - envelope.log_top))
        return fields

    def _build_class_mesh(self, index: int, surface: SurfaceImage) -> Artist:
        field, view, style = self._class_fields[index], surface.view, self.style
        corner = np.ones(2)
        lines = [part for line in _trace_mesh(field.scores) for part in clip_polyline(line, -corner, corner)]
        lift_points = partial(field.lift_points, half_height=view.box.half_sizes[2])
        parts = trace_visible_parts(lines, view, surface.is_visible, lift_points)
        colour = mix_colours(self.action_colours[index], style.foreground_colour, 0.35)
        return Polylines(parts, colour, 0.5 * style.line_width, opacity=0.5, is_obstacle=False)

    def _render_classes(self, view: BoxView) -> list[Artist]:
        fields, meshes = self._class_fields, list[Artist]()
        resolution = self._choose_resolution(view, MAX_DRAFT_PIXELS / (2 * max(len(fields), 1)))

        def render_class(index: int) -> tuple[Array, Array]:
            self.progress(index / len(self.scene.classes))
            palette = self.cache.memoise(_build_palette, 8)(self.action_colours[index], self.style)
            surface = render_surface(fields[index], None, view, palette, resolution)
            if not self.is_draft and len(fields) <= MAX_MESHED_CLASSES:
                meshes.append(self._build_class_mesh(index, surface))
            if resolution <= 1:
                return surface.pixels, surface.depths
            pixels = resample_image(surface.pixels, resolution, view.width, view.height)
            return pixels, surface.depths[::2, ::2]

        if not fields:
            return []
        pixels = composite_layers(map(render_class, fields))
        return [Image(resample_image(pixels, min(resolution, 1), view.width, view.height), True), *meshes]

    def _map_to_floor(self, view: BoxView, pixels: Floats) -> Floats:
        """Convert `pixels` (n, 2) of the regions plot to those of the floor in `view`."""
        points = self._to_world(self._floor.to_data(pixels)).clip(-1, 1)
        return view.to_pixels(np.column_stack([points, np.full(len(points), -view.box.half_sizes[2])]))

    def _build_floor(self, view: BoxView) -> list[Artist]:
        artists, map_to_floor = list[Artist](), partial(self._map_to_floor, view)
        if "regions" in self.view.layers:
            regions = self._regions.compute_regions(self._floor)
            polygons = self.cache.get_or_compute("floor", regions, regions.build_polygons)
            fraction = 0.6 if self.style.is_grey else 0.79
            artists += [
                Polygons(
                    list(map(map_to_floor, parts)),
                    self.style.fade_colour(self.action_colours[action], fraction),
                )
                for action, parts in polygons.items()
            ]
        return artists + [
            replace(artist, lines=list(map(map_to_floor, artist.lines))) for artist in self._boundaries
        ]

    def build_box_content(self, view: BoxView) -> list[Artist]:
        projection = self.projection
        key = projection.projected_classifier, projection.slice, view, self.action_colours, self.style
        surfaces = self.render_cached(key, lambda: self._render_classes(view))
        return [*self._build_floor(view), *surfaces, *self._build_markers(view, None)]

    def _build_height_captions(self) -> list[Caption]:
        return [Caption("Height: each class's prior × density."), Caption("Floor: the decision.", "regions")]
