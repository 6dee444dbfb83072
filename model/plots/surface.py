"""The prior-weighted densities, or the posteriors, as a lit surface over the plane of the regions."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..arrays import Array, Floats
from ..data.levels import Levels
from ..errors import InputError
from ..geometry.three_d.camera import Box, BoxView
from ..geometry.three_d.height_field import (
    HEIGHT_LEVELS,
    LIGHT_LEVELS,
    HeightField,
    SurfaceImage,
    find_log_peak,
    render_surface,
)
from ..geometry.viewport import Viewport
from ..plotting.artists import Artist, Image, Markers, Polylines
from ..plotting.legend import LegendEntry
from ..plotting.plot import Caption
from ..plotting.rasters import pack_colours, resample_image, to_rgb
from ..plotting.style import Style
from ..plotting.ticks import build_linear_ticks
from ..progress import Progress
from ..rules.decision_rule import DecisionRule, LocalRule
from .box_plot import BoxPlot, trace_visible_parts
from .layers.legend_entries import remove_hatching
from .layers.markers import build_crosses, build_mean_markers, locate_test_points
from .regions import RegionsPlot

FLOOR_PIXELS = 500
"""The boundaries are traced on this many rows."""
MESH_INTERVALS = 16
MAX_DRAFT_PIXELS = 600_000
MAX_SUPERSAMPLED_PIXELS = 2_500_000
MAX_STALKS = 300
NEUTRAL_COLOUR = "#909090"


def _build_palette(colours: tuple[str, ...], style: Style) -> Array:
    """Return ARGB (A, HEIGHT_LEVELS, LIGHT_LEVELS): each region's tint on the floor, deepening upwards."""
    floors, peaks = (
        np.array([to_rgb(style.fade_colour(colour, fraction)) for colour in colours]).T[..., None, None]
        for fraction in (0.55 if style.is_grey else 0.72, 0.08)
    )
    bases = floors + (peaks - floors) * np.linspace(0, 1, HEIGHT_LEVELS)[:, None] ** 0.8
    cosines = np.linspace(-1, 1, LIGHT_LEVELS)
    lit = bases * np.minimum(0.79 + 0.35 * cosines, 1)
    lit += (1 - lit) * 0.36 * ((cosines - 0.6) / 0.4).clip(0) ** 2
    return pack_colours(np.concatenate([lit, np.ones_like(lit[:1])]))


class SurfacePlot(BoxPlot):
    """The floor is the view of the regions plot, which supplies the boundaries, legend and captions."""

    name = "surface"
    min_elevation = 5

    def check_applicable(self) -> None:
        if len(self.scene.features) < 2:
            raise InputError(
                "A surface needs 2 features, and the scene has 1. "
                "The regions plot shows its densities as curves: choose that, or add a feature."
            )

    @cached_property
    def _regions(self) -> RegionsPlot:
        view = replace(self.view, shade="regions", distances=False, layers=self.view.layers & {"boundaries"})
        return RegionsPlot(self.scene, view, self.style, self.cache, self.analysis)

    @cached_property
    def _floor(self) -> Viewport:
        return Viewport(self.projection.get_square_limits(), FLOOR_PIXELS, FLOOR_PIXELS)

    def _restrict_rule(self, rule: DecisionRule, *, absolute: bool = False) -> LocalRule:
        """Return `rule` in the world coordinates of the floor."""
        in_pixels = self.projection.slice.restrict_rule(rule, self._floor, absolute=absolute)
        return in_pixels.change_basis(np.diag(self._floor.half_size * (1, -1)))

    @cached_property
    def _heights(self) -> tuple[HeightField, float, str]:
        """The height field, the value at the top of the box, and the name of the vertical axis."""
        classes = self.projection.projected_classifier.classes
        rule = DecisionRule(classes.scores, np.arange(classes.class_count))
        if self.view.shade == "posterior":
            return HeightField(self._restrict_rule(rule).scores, None), 1, "largest posterior"
        scores = self._restrict_rule(rule, absolute=True).scores
        log_top = find_log_peak(scores, np.ones(2)) + math.log(1.08)
        log_density = log_top - classes.feature_count / 2 * math.log(2 * math.pi)
        if abs(log_density) > 600:
            return HeightField(scores, log_top), 1.08, "prior × density / its peak"
        return HeightField(scores, log_top), math.exp(log_density), "prior × density"

    @property
    def box_axis_names(self) -> tuple[str, ...]:
        return (*self._regions.axis_names, self._heights[2])

    @property
    def box_axis_levels(self) -> tuple[Levels, ...]:
        return (*self._regions.axis_levels, ())

    def get_box(self, aspect: float) -> Box:
        x0, x1, y0, y1 = self._floor.limits
        half_height = min(max(0.75 / aspect, 0.42), 0.8) * (0.6 if self.view.shade == "posterior" else 1)
        return Box((x0, y0, 0), (x1, y1, self._heights[1]), (1, 1, half_height))

    def _render(self, view: BoxView, colours: tuple[str, ...]) -> tuple[SurfaceImage, Image]:
        pixel_count = view.width * view.height
        resolution: float = 2 if pixel_count <= MAX_SUPERSAMPLED_PIXELS else 1
        if self.is_draft:
            resolution = 1 / math.ceil(math.sqrt(pixel_count * max(len(colours) / 6, 1) / MAX_DRAFT_PIXELS))
        rule = self._restrict_rule(self.projection.projected_classifier.get_rule())
        palette = self.cache.call(_build_palette, colours, self.style)
        surface = render_surface(self._heights[0], rule, view, palette, resolution)
        return surface, Image(resample_image(surface.pixels, resolution, view.width, view.height), True)

    def _to_world(self, points: Floats) -> Floats:
        """Convert data coordinates `points` (n, 2) to those of the floor."""
        limits = self._floor.limits
        return np.asarray((points - limits.centre) / limits.spans * 2)

    def _lift_points(self, view: BoxView, points: Floats) -> Floats:
        return self._heights[0].lift_points(points, view.box.half_sizes[2])

    def _drape_lines(
        self, lines: Iterable[Floats], surface: SurfaceImage, spacing: float = 2
    ) -> list[Floats]:
        """Return the visible parts of `lines`, in data coordinates, laid on the surface."""
        floor_lines = [self._to_world(line).clip(-1, 1) for line in lines]
        lift_points = partial(self._lift_points, surface.view)
        return trace_visible_parts(floor_lines, surface.view, surface.is_visible, lift_points, spacing)

    def _build_mesh(self, surface: SurfaceImage) -> Artist:
        (x0, x1, y0, y1), style = self._floor.limits, self.style
        lines = [np.array([[x, y0], [x, y1]]) for x, _ in build_linear_ticks(x0, x1, MESH_INTERVALS)]
        lines += [np.array([[x0, y], [x1, y]]) for y, _ in build_linear_ticks(y0, y1, MESH_INTERVALS)]
        parts = self._drape_lines(lines, surface, 6 if self.is_draft else 2)
        return Polylines(
            parts, style.foreground_colour, 0.5 * style.line_width, opacity=0.2, is_obstacle=False
        )

    def _build_points(self, surface: SurfaceImage) -> list[Artist]:
        """Return each test point on a stalk. One with a missing coordinate also has a dotted line."""
        view, style, projection = surface.view, self.style, self.projection
        positions = locate_test_points(projection, self._floor)
        indices = np.flatnonzero((np.abs(self._to_world(positions)) <= 1).all(axis=1))
        feet = self._lift_points(view, self._to_world(positions[indices]))
        heads, half_height = feet.copy(), view.box.half_sizes[2]
        if has_stalks := len(indices) <= MAX_STALKS:
            heads[:, 2] = np.minimum(
                np.maximum(feet[:, 2] + 0.4 * half_height, 0.6 * half_height), 1.1 * half_height
            )
            heads[~surface.is_visible(heads), 2] = 1.1 * half_height
        stalks = list(np.stack([feet, heads], axis=1)) * has_stalks
        corners = np.reshape(self._floor.limits, (2, 2)).T
        partial_points = [point for point in projection.points[indices] if np.isnan(point).any()]
        missing = self._drape_lines(
            (np.where(np.isnan(point), corners, point) for point in partial_points), surface
        )
        colour, pixels = style.foreground_colour, np.full((len(positions), 2), np.nan)
        pixels[indices] = view.to_pixels(heads)
        if not has_stalks:
            pixels[indices[~surface.is_visible(heads)]] = np.nan
        return [
            Polylines(missing, colour, 1.2 * style.line_width, (0.1, 3.0)),
            Polylines(
                [view.to_pixels(stalk) for stalk in stalks], colour, 0.7 * style.line_width, (2.0, 4.0), 0.5
            ),
            Polylines(trace_visible_parts(stalks, view, surface.is_visible), colour, 1.1 * style.line_width),
            Markers(
                view.to_pixels(feet[surface.is_visible(feet) & has_stalks]),
                "circle",
                0.35 * style.font_size,
                colour,
            ),
            *build_crosses(
                self.scene,
                pixels,
                projection.is_off_plane(self.scene.point_array),
                style,
                style.background_colour,
            ),
        ]

    def _build_means(self, surface: SurfaceImage) -> list[Artist]:
        positions = self._to_world(self.projection.means)
        peaks = self._lift_points(surface.view, positions)
        pixels = surface.view.to_pixels(peaks)
        pixels[(np.abs(positions) > 1).any(axis=1)] = np.nan
        is_hollow = self.projection.is_off_plane(self.model.means)
        opacities = np.where(surface.is_visible(peaks + np.array([0, 0, 0.02])), 1, 0.35)
        return build_mean_markers(pixels, self.scene.classes, is_hollow, self.style, opacities)

    def build_box_content(self, view: BoxView) -> list[Artist]:
        layers, projection = self.view.layers, self.projection
        colours = self.action_colours if "regions" in layers else (NEUTRAL_COLOUR,) * len(self.action_colours)
        key = projection.projected_classifier, projection.slice, self.view.shade, view, colours, self.style
        surface, image = self.render_cached(key, lambda: self._render(view, colours))
        artists = [image, self._build_mesh(surface)]
        artists += [
            replace(artist, lines=self._drape_lines(map(self._floor.to_data, artist.lines), surface))
            for artist in self._regions.build_artists(self._floor)
            if isinstance(artist, Polylines)
        ]
        if "means" in layers:
            artists += self._build_means(surface)
        if "points" in layers:
            artists += self._build_points(surface)
        return artists

    def build_legend(self) -> list[LegendEntry]:
        entries = [entry for entry in self._regions.build_legend() if entry.layer != "rings"]
        return remove_hatching(entries, self.action_colours[: len(self.model.action_names)], self.style)

    def build_captions(self) -> list[Caption]:
        captions = [
            caption for caption in self._regions.build_captions() if caption.layer not in ("ellipses", "data")
        ]
        height = "posterior" if self.view.shade == "posterior" else "prior × density"
        return [
            *captions,
            Caption(f"Height: the largest {height}."),
            Caption(f"{'Grey level' if self.style.is_grey else 'Colour'}: the decision.", "regions"),
        ]

    @property
    def analysis_key(self) -> Hashable:
        return self._regions.analysis_key

    @property
    def is_analysis_quick(self) -> bool:
        return self._regions.is_analysis_quick

    def iterate_analysis(self, progress: Progress) -> Iterable[Any]:
        return self._regions.iterate_analysis(progress)
