"""Three features: the classes' ellipsoids and the boundary surfaces, with the means, points and rows."""

import math
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from ..arrays import Floats, Mask
from ..classifier import Classifier
from ..data.dataset import Dataset
from ..data.levels import Levels
from ..document.fitting import get_rows
from ..document.scene import TestPoint
from ..errors import InputError
from ..geometry.three_d.camera import Box, BoxView
from ..geometry.three_d.ray_casting import Ellipsoid, Volume
from ..geometry.three_d.sections import trace_sections
from ..plotting.artists import Artist, Group, Image, Markers, Polylines, build_box
from ..plotting.legend import LegendEntry
from ..plotting.plot import Caption
from ..plotting.rasters import sample_adaptively, to_rgb
from ..plotting.subspace import Subspace
from .box_plot import BoxPlot, trace_visible_parts
from .feature_space import build_rule_captions
from .layers.legend_entries import build_action_entries, remove_hatching
from .layers.markers import MAX_LABELLED_POINTS, build_crosses, build_mean_markers
from .layers.rows import build_jitter_captions

MAX_ROWS = 3_000
DRAFT_SAMPLES = 24_000
"""The rays of one frame of a drag, for up to three classes."""
ROW_DEPTH_LAYERS = 6
MESH_FRACTIONS = tuple(step / 7 for step in range(-6, 7))
"""The heights of the horizontal sections that show the shape of a boundary, as fractions of the half size."""


class SpacePlot(BoxPlot):
    """Surfaces are cast into an image. Markers and lines stay vectors, and fade behind what covers them."""

    name = "space"

    def check_applicable(self) -> None:
        if (feature_count := len(self.scene.features)) < 3:
            raise InputError(
                f"The space plot needs 3 features, and the scene has {feature_count}. "
                f"Choose the {'surface' if feature_count == 2 else 'regions'} plot, or add features."
            )

    @cached_property
    def subspace(self) -> Subspace:
        return Subspace(self.projection)

    @property
    def box_axis_names(self) -> tuple[str, ...]:
        return tuple(self.scene.features[axis] for axis in self.subspace.axes)

    @property
    def box_axis_levels(self) -> tuple[Levels, ...]:
        return self.subspace.jitter.levels

    def get_box(self, aspect: float) -> Box:
        return self._box

    @cached_property
    def _box(self) -> Box:
        if not self.sample_frames:
            return self.subspace.fit_box(self.camera.zoom)
        boxes = [plot._box for plot in self.sample_frames if isinstance(plot, SpacePlot)]
        low, high = np.min([box.low for box in boxes], axis=0), np.max([box.high for box in boxes], axis=0)
        has_equal_units = np.allclose(boxes[0].units, boxes[0].units[0], atol=0)
        half_sizes = (high - low) / (high - low).max() if has_equal_units else np.ones(3)
        return Box(*(tuple(values.tolist()) for values in (low, high, half_sizes)))

    @cached_property
    def _content_key(self) -> object:
        """What `_volume` depends on."""
        plane = self.projection.slice if self.projection.is_slice else None
        return (
            self.model,
            self.subspace.axes,
            plane,
            self._shows_slice,
            self._box,
            self.visible_layers,
            self.action_colours,
            self.style,
        )

    @property
    def _shows_slice(self) -> bool:
        """Whether the other plot of the view is a slice, whose plane this one then marks."""
        return self.projection.is_slice and any(map(self.view.shows_plot, ("regions", "surface")))

    def _build_volume(self) -> Volume:
        box, subspace, layers = self._box, self.subspace, self.visible_layers
        ellipsoids = []
        for mean, matrix, colour in zip(
            box.to_world(subspace.means), subspace.covariances, self.action_colours
        ):
            variances, directions = np.linalg.eigh(matrix / box.units / box.units[:, None])
            whitener = (directions / np.sqrt(variances.clip(1e-12 * variances.max() + 1e-100))).T
            ellipsoids.append(Ellipsoid(mean, whitener, to_rgb(colour)))
        ellipsoids = [
            outer._replace(is_clear=any(_encloses(outer, inner) for inner in ellipsoids))
            for outer in ellipsoids
        ]
        plane_height = None
        if self._shows_slice:
            height = (self.projection.slice.through[subspace.axes[2]] - box.centre[2]) / box.units[2]
            plane_height = float(height) if abs(height) <= box.half_sizes[2] else None
        rule = subspace.restrict_rule(box) if "boundaries" in layers else None
        return Volume(box.half_sizes, ellipsoids if "ellipses" in layers else [], rule, plane_height)

    @cached_property
    def _volume(self) -> Volume:
        return self.cache.get_or_compute("volume", self._content_key, self._build_volume)

    def _render(self, view: BoxView) -> Image:
        def compute_colours(pixels: Floats) -> Floats:
            positions = np.vstack([view.to_screen(pixels).T, np.full(len(pixels), -np.inf)])
            return self._volume.cast_rays(view.basis, positions, self.progress)

        max_samples, cell_size = math.inf, 4
        if self.is_draft:
            max_samples = DRAFT_SAMPLES * min(1, 3 / len(self.scene.classes))
            max_samples /= 1 if self.model.get_rule().has_quadric_boundaries else 5
            cell_size = 2 ** max(1, math.ceil(math.log(3 * view.width * view.height / max_samples, 4)))
        return Image(
            sample_adaptively(compute_colours, view.width, view.height, cell_size, max_samples), True
        )

    def compute_transmittance(self, view: BoxView, points: Floats) -> Floats:
        """Return the fraction (n,) of the light from the world `points` (n, 3) that reaches the viewer."""
        return np.asarray(
            1 - self._volume.cast_rays(view.basis, view.basis @ points.T + [[0], [0], [0.02]])[3]
        )

    def _trace_sections(self, name: str, planes: list[tuple[int, float]]) -> list[Floats]:
        if (rule := self._volume.rule) is None:
            return []
        trace = partial(trace_sections, rule, self._box.half_sizes, planes)
        return self.cache.get_or_compute(name, self._content_key, trace)

    def _build_lines(self, view: BoxView) -> tuple[list[Artist], list[Artist]]:
        """Return lines to draw under the image, and their uncovered parts to draw over it."""
        style, half_sizes, colour = self.style, self._box.half_sizes, self.style.foreground_colour
        faces = [(axis, side * half_sizes[axis]) for axis in range(3) for side in (-1, 1)]
        width, is_crowded = style.line_width, len(self.scene.classes) > 4
        groups = [
            Polylines(
                self._trace_sections("faces", faces), colour, 0.7 * width, opacity=0.3 if is_crowded else 0.55
            )
        ]
        if not self.is_draft and not is_crowded:
            planes = [(2, fraction * half_sizes[2]) for fraction in MESH_FRACTIONS]
            groups.append(Polylines(self._trace_sections("mesh", planes), colour, 0.55 * width, opacity=0.28))
        if (height := self._volume.plane_height) is not None:
            outline = np.column_stack([build_box(-1, -1, 1, 1) * half_sizes[:2], np.full(5, height)])
            groups.append(Polylines([outline], style.muted_colour, 0.7 * width, (6.0, 5.0), 0.8))
        under: list[Artist] = [
            replace(group, lines=list(map(view.to_pixels, group.lines)), is_obstacle=False)
            for group in groups
        ]
        if self.is_draft:
            return under, []

        def is_uncovered(points: Floats) -> Mask:
            """Test which `points` of a boundary are on its front, and behind no ellipsoid."""
            offset = 0.03 * view.basis[2]
            return self.compute_transmittance(view, points + offset) > 0.93

        return under, [
            replace(group, lines=trace_visible_parts(group.lines, view, is_uncovered), is_obstacle=False)
            for group in groups
            if not group.dashes
        ]

    def _locate_markers(self, view: BoxView, points: Floats) -> tuple[Floats, Floats]:
        """Return the pixels (n, 2) of the world `points` (n, 3), NaN outside the box, and their opacities."""
        is_inside = (np.abs(points) <= self._box.half_sizes).all(axis=1)
        opacities = np.ones(len(points))
        opacities[is_inside] = 0.25 + 0.75 * self.compute_transmittance(view, points[is_inside])
        return np.where(is_inside[:, None], view.to_pixels(points), np.nan), opacities

    def _build_rows(self, view: BoxView, data: Dataset) -> Artist:
        rows = np.linspace(0, len(data) - 1, min(len(data), MAX_ROWS)).astype(np.intp)
        values = self.subspace.jitter.offset_rows(
            data.values[np.ix_(rows, self.subspace.axes)], get_rows(self.scene).fit_indices[rows]
        )
        points, classes = self._box.to_world(values), self.scene.classes
        pixels, opacities = self._locate_markers(view, points)
        depths = (points @ view.basis[2]).argsort().argsort() * ROW_DEPTH_LAYERS // len(rows)
        keys = np.column_stack([depths, data.labels[rows], np.round(3 * opacities)]).astype(int)
        is_inside, size = ~np.isnan(pixels[:, 0]), self.style.font_size * (0.46 if len(rows) <= 600 else 0.3)
        return Group(
            [
                Markers(
                    pixels[is_inside & (keys == (depth, label, level)).all(axis=1)],
                    classes[label].marker,
                    size,
                    self.style.get_line_colour(classes[label].colour),
                    opacity=0.3 * level,
                    is_obstacle=False,
                )
                for depth, label, level in np.unique(keys[is_inside], axis=0).tolist()
            ]
        )

    def _build_markers(self, view: BoxView) -> list[Artist]:
        """Return the means and the test points. A point extends along each feature that it lacks."""
        style, layers, half_sizes = self.style, self.visible_layers, np.array(self._box.half_sizes)
        means, points = (self._box.to_world(values) for values in (self.subspace.means, self.subspace.points))
        is_missing = np.isnan(points)
        points = np.where(is_missing & ~is_missing.all(axis=1, keepdims=True), 0, points)
        pixels, opacities = self._locate_markers(view, np.vstack([means, points]))
        count, artists = len(means), list[Artist]()
        if "means" in layers:
            gaps = np.zeros(count)
            if any(ellipsoid.is_clear for ellipsoid in self._volume.ellipsoids):  # each name goes on its rim
                gaps = np.array(
                    [0.7 * view.scale / np.linalg.norm(e.whitener, 2) for e in self._volume.ellipsoids]
                )
            artists += build_mean_markers(
                pixels[:count], self.scene.classes, np.zeros(count, bool), style, opacities, gaps
            )
        if "points" not in layers:
            return artists
        is_inside, suffixes = ~np.isnan(pixels[count:, 0]), None
        spans = [
            view.to_pixels(points[row] + np.outer((-1, 1), np.eye(3)[axis] * half_sizes))
            for row, axis in np.argwhere(is_missing & is_inside[:, None]).tolist()
        ]
        artists.append(Polylines(spans, style.foreground_colour, 1.2 * style.line_width, (0.1, 3.0)))
        if 0 < len(points) <= MAX_LABELLED_POINTS:
            heads = points[is_inside]
            feet = view.to_pixels(heads * (1, 1, 0) - (0, 0, half_sizes[2]))
            stalks = list(np.stack([view.to_pixels(heads), feet], axis=1))
            artists.append(
                Polylines(stalks, style.foreground_colour, 0.7 * style.line_width, (2.0, 3.0), 0.6)
            )
            artists.append(Markers(feet, "circle", 0.3 * style.font_size, style.muted_colour))
            if "answers" in layers:
                actions = self.cache.call(_decide_points, self.model, self.scene.points)
                suffixes = [f": {self.model.action_names[action][:20]}" for action in actions]
        is_hollow = np.zeros(len(points), bool)
        return artists + build_crosses(
            self.scene, pixels[count:], is_hollow, style, style.background_colour, opacities[count:], suffixes
        )

    def build_box_content(self, view: BoxView) -> list[Artist]:
        under, over = self._build_lines(view)
        artists = [*under, self.render_cached((self._content_key, view), lambda: self._render(view)), *over]
        if "data" in self.visible_layers and (data := self.subspace.shown_data):
            artists.append(self._build_rows(view, data))
        return artists + self._build_markers(view)

    def build_legend(self) -> list[LegendEntry]:
        entries = build_action_entries(self.scene, self.action_colours, self.style)
        return remove_hatching(entries, self.action_colours, self.style)

    def build_captions(self) -> list[Caption]:
        features, subspace, captions = self.scene.features, self.subspace, []
        if subspace.is_marginal:
            captions.append(Caption(f"Marginal on 3 of {len(features)} features: the others are ignored."))
        elif subspace.has_hidden_features:
            hidden = [index for index in range(len(features)) if index not in subspace.axes]
            captions.append(Caption(f"Slice at {self.projection.format_slice(hidden)}; marks are projected."))
        if self._volume.plane_height is not None:
            captions.append(Caption(f"Dashed: the slice {self.projection.format_slice([subspace.axes[2]])}."))
        if (data := subspace.shown_data) and len(data) > MAX_ROWS:
            captions.append(Caption(f"Shown: {MAX_ROWS:,} of {len(data):,} rows.", "data"))
        if data:
            captions += build_jitter_captions(subspace.jitter, features)
        return [
            *captions,
            *build_rule_captions(self.model.spec),
            Caption("Grey: the boundary.", "boundaries"),
            Caption("Ellipsoids: 1σ.", "ellipses"),
        ]


def _encloses(outer: Ellipsoid, inner: Ellipsoid) -> bool:
    """Test whether `inner` is the smaller of the two, and has its centre inside `outer`."""
    if np.linalg.norm(outer.whitener @ (inner.centre - outer.centre)) > 1:
        return False
    return bool(np.linalg.slogdet(inner.whitener)[1] > np.linalg.slogdet(outer.whitener)[1] + 0.1)


def _decide_points(model: Classifier, points: tuple[TestPoint, ...]) -> list[int]:
    """Return the action for each of the test `points`, from all the features that it has."""
    actions = np.empty(len(points), np.intp)
    for rows, marginal, values in model.split_by_missing(np.array(points, float)):
        actions[rows] = marginal.predict_indices(values)
    return [*actions.tolist()]
