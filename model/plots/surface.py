"""The prior-weighted densities, or the posteriors, as a lit surface over the plane of the regions."""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..arrays import Array, Floats, Mask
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
from ..plotting.artists import Artist, Image, Label, Markers, Polylines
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
PEAK_RADIUS = 0.5
"""The box has room for a peak this far from the centre of the floor, so that it stays still as means move."""
HIDDEN_OPACITY = 0.35
NEUTRAL_COLOUR = "#909090"
type VisibilityTest = Callable[[Floats], Mask]
"""Tests which world points (n, 3) are not covered."""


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
        layers = self.view.layers & {"boundaries"}
        view = replace(
            self.view, plot=self.name, beside=None, shade="regions", distances=False, layers=layers
        )
        return RegionsPlot(self.scene, view, self.style, self.cache, self.analysis)

    @cached_property
    def _floor(self) -> Viewport:
        return Viewport(self.projection.get_square_limits(), FLOOR_PIXELS, FLOOR_PIXELS)

    def _restrict_rule(self, rule: DecisionRule, *, absolute: bool = False) -> LocalRule:
        """Return `rule` in the world coordinates of the floor."""
        in_pixels = self.projection.slice.restrict_rule(rule, self._floor, absolute=absolute)
        return in_pixels.change_basis(np.diag(self._floor.half_size * (1, -1)))

    @cached_property
    def _densities(self) -> LocalRule:
        """The logarithms of prior × density. Its actions index the classes with a positive prior."""
        classes = self.projection.projected_classifier.classes
        return self._restrict_rule(
            DecisionRule(classes.scores, np.arange(classes.class_count)), absolute=True
        )

    @cached_property
    def _log_peak(self) -> float:
        return find_log_peak(self._densities.scores, np.ones(2))

    @cached_property
    def _heights(self) -> tuple[HeightField, float, str]:
        """The height field, the value at the top of the box, and the name of the vertical axis."""
        classes = self.projection.projected_classifier.classes
        if self.view.shade == "posterior":
            rule = DecisionRule(classes.scores, np.arange(classes.class_count))
            return HeightField(self._restrict_rule(rule).scores, None), 1, "largest posterior"
        scores = self._densities.scores
        frames = [plot for plot in self.sample_frames if isinstance(plot, SurfacePlot)]
        log_top = max(plot._log_peak for plot in frames or [self]) + math.log(1.08)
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
        if self.view.shade == "posterior":
            half_height = 0.6 * min(max(0.75 / aspect, 0.42), 0.8)
        else:  # from the default camera, the floor and the peaks then have about this aspect
            half_height = min(max(1.7 / aspect - 0.62, 0.38), 0.95)
        return Box((x0, y0, 0), (x1, y1, self._heights[1]), (1, 1, half_height))

    def measure_content_top(self, box: Box) -> float | None:
        if self.view.shade == "posterior":
            return None
        up, half_height = self.camera.basis[1], box.half_sizes[2]
        points = self._to_world(locate_test_points(self.projection, self._floor))
        points = points[(np.abs(points) <= 1).all(axis=1)]
        grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, 17)] * 2), axis=-1).reshape(-1, 2)
        samples = np.vstack([grid, self._to_world(self.projection.means).clip(-1, 1)])
        surface_top = (self._heights[0].lift_points(samples, half_height) @ up).max() + 0.1
        depth = max(PEAK_RADIUS * math.hypot(*up[:2]), (points @ up[:2]).max(initial=0) + 0.1 * half_height)
        return float(max(surface_top, depth + up[2] * half_height))

    def _choose_resolution(self, view: BoxView, max_draft_pixels: float) -> float:
        pixel_count = view.width * view.height
        if self.is_draft:
            return 1 / math.ceil(math.sqrt(pixel_count / max_draft_pixels))
        return 2 if pixel_count <= MAX_SUPERSAMPLED_PIXELS else 1

    def _render(self, view: BoxView, colours: tuple[str, ...]) -> tuple[SurfaceImage, Image]:
        resolution = self._choose_resolution(view, MAX_DRAFT_PIXELS / max(len(colours) / 6, 1))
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
        self, lines: Iterable[Floats], view: BoxView, is_visible: VisibilityTest, spacing: float = 2
    ) -> list[Floats]:
        """Return the visible parts of `lines`, in data coordinates, laid on the surface."""
        floor_lines = [self._to_world(line).clip(-1, 1) for line in lines]
        return trace_visible_parts(floor_lines, view, is_visible, partial(self._lift_points, view), spacing)

    @cached_property
    def _boundaries(self) -> list[Polylines]:
        """The boundary layer, in the pixels of `_floor`."""
        return [item for item in self._regions.build_artists(self._floor) if isinstance(item, Polylines)]

    def _build_mesh(self, surface: SurfaceImage) -> Artist:
        (x0, x1, y0, y1), style = self._floor.limits, self.style
        lines = [np.array([[x, y0], [x, y1]]) for x, _ in build_linear_ticks(x0, x1, MESH_INTERVALS)]
        lines += [np.array([[x0, y], [x1, y]]) for y, _ in build_linear_ticks(y0, y1, MESH_INTERVALS)]
        parts = self._drape_lines(lines, surface.view, surface.is_visible, 6 if self.is_draft else 2)
        return Polylines(
            parts, style.foreground_colour, 0.5 * style.line_width, opacity=0.2, is_obstacle=False
        )

    def _build_points(self, view: BoxView, is_visible: VisibilityTest) -> list[Artist]:
        """Return each test point on a stalk. One with a missing coordinate also has a dotted line."""
        style, projection = self.style, self.projection
        positions = locate_test_points(projection, self._floor)
        indices = np.flatnonzero((np.abs(self._to_world(positions)) <= 1).all(axis=1))
        feet = self._lift_points(view, self._to_world(positions[indices]))
        heads, half_height = feet.copy(), view.box.half_sizes[2]
        if has_stalks := len(indices) <= MAX_STALKS:
            heads[:, 2] = np.minimum(
                np.maximum(feet[:, 2] + 0.4 * half_height, 0.6 * half_height), 1.1 * half_height
            )
            heads[~is_visible(heads), 2] = 1.1 * half_height
        stalks = list(np.stack([feet, heads], axis=1)) * has_stalks
        corners = np.reshape(self._floor.limits, (2, 2)).T
        partial_points = [point for point in projection.points[indices] if np.isnan(point).any()]
        missing = self._drape_lines(
            (np.where(np.isnan(point), corners, point) for point in partial_points), view, is_visible
        )
        colour, pixels = style.foreground_colour, np.full((len(positions), 2), np.nan)
        pixels[indices] = view.to_pixels(heads)
        if not has_stalks:
            pixels[indices[~is_visible(heads)]] = np.nan
        return [
            Polylines(missing, colour, 1.2 * style.line_width, (0.1, 3.0)),
            Polylines(
                [view.to_pixels(stalk) for stalk in stalks], colour, 0.7 * style.line_width, (2.0, 4.0), 0.5
            ),
            Polylines(trace_visible_parts(stalks, view, is_visible), colour, 1.1 * style.line_width),
            Markers(
                view.to_pixels(feet[is_visible(feet) & has_stalks]),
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

    def _build_means(self, view: BoxView, is_visible: VisibilityTest) -> list[Artist]:
        """Return each mean on its own class's peak. A covered one is faint, and its label says so."""
        positions, field, style = self._to_world(self.projection.means), self._heights[0], self.style
        peaks = self._lift_points(view, positions)
        if field.log_top is not None:
            indices, heights = self._densities.actions, np.zeros(len(positions))
            with np.errstate(all="ignore"):
                scores = field.scores.evaluate(positions[indices]).diagonal()
            heights[indices] = field.convert_scores(scores[None])
            peaks[:, 2] = (2 * heights - 1) * view.box.half_sizes[2]
        pixels = view.to_pixels(peaks)
        pixels[(np.abs(positions) > 1).any(axis=1)] = np.nan
        is_hollow, classes = self.projection.is_off_plane(self.model.means), self.scene.classes
        is_shown = is_visible(peaks + np.array([0, 0, 0.02]))[:, None]
        opacities = np.full(len(classes), HIDDEN_OPACITY)
        hidden = [
            replace(artist, text=f"{artist.text} (hidden)", is_bold=False, size=0.85 * artist.size)
            if isinstance(artist, Label)
            else artist
            for artist in build_mean_markers(
                np.where(is_shown, np.nan, pixels), classes, is_hollow, style, opacities
            )
        ]
        return hidden + build_mean_markers(np.where(is_shown, pixels, np.nan), classes, is_hollow, style)

    def _build_markers(self, view: BoxView, surface: SurfaceImage | None) -> list[Artist]:
        """Return the means and the test points, which an opaque `surface` can cover."""
        is_visible = surface.is_visible if surface else lambda points: np.ones(len(points), bool)
        artists = self._build_means(view, is_visible) if "means" in self.view.layers else []
        return artists + self._build_points(view, is_visible) if "points" in self.view.layers else artists

    def build_box_content(self, view: BoxView) -> list[Artist]:
        layers, projection = self.view.layers, self.projection
        colours = self.action_colours if "regions" in layers else (NEUTRAL_COLOUR,) * len(self.action_colours)
        key = projection.projected_classifier, projection.slice, self.view.shade, view, colours, self.style
        surface, image = self.render_cached(key, lambda: self._render(view, colours))
        boundaries = [
            replace(
                item, lines=self._drape_lines(map(self._floor.to_data, item.lines), view, surface.is_visible)
            )
            for item in self._boundaries
        ]
        return [image, self._build_mesh(surface), *boundaries, *self._build_markers(view, surface)]

    def build_legend(self) -> list[LegendEntry]:
        entries = [entry for entry in self._regions.build_legend() if entry.layer != "rings"]
        return remove_hatching(entries, self.action_colours[: len(self.model.action_names)], self.style)

    def build_captions(self) -> list[Caption]:
        captions = [
            caption for caption in self._regions.build_captions() if caption.layer not in ("ellipses", "data")
        ]
        return captions + self._build_height_captions()

    def _build_height_captions(self) -> list[Caption]:
        height = "posterior" if self.view.shade == "posterior" else "prior × density"
        return [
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
