"""The pairs plot: the rows and marginal regions of each two features, and the densities of each one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations_with_replacement

import numpy as np

from ..arrays import Floats, Indices
from ..data.dataset import Dataset
from ..document.fitting import get_rows
from ..errors import InputError
from ..geometry.polylines import clip_polyline
from ..geometry.projection import Slice
from ..geometry.regions import Regions
from ..geometry.viewport import ViewLimits, Viewport
from ..plotting.artists import Artist, Group, Image, Polygons, Polylines, Text, build_box
from ..plotting.curves import convert_to_pixels, trace_area
from ..plotting.jitter import Jitter, build_jitter
from ..plotting.legend import LegendEntry
from ..plotting.plot import Caption, Plot
from ..plotting.style import REJECT_COLOUR, Style, to_argb
from ..plotting.text_layout import LINE_HEIGHT, elide_text
from ..plotting.ticks import Ticks, build_feature_ticks, fit_ticks
from .layers.fills import build_flat_fills, build_hatches
from .layers.legend_entries import build_action_entries
from .layers.markers import build_mean_marker
from .layers.rows import build_jitter_captions, build_row_markers

MAX_PAIR_FEATURES = 6
"""These make 15 panels."""
MAX_PAIR_ROWS = 5_000
MAX_SPAN_RATIO = 5
"""Features whose ranges differ by more than this factor are taken to have different units."""


@dataclass(frozen=True)
class Panel:
    """The features `axes` in `viewport`, whose top left corner is at the pixel `origin` of the plot area."""

    axes: tuple[int, int]
    origin: tuple[int, int]
    viewport: Viewport

    def locate_points(self, points: Floats) -> Floats:
        """Return the pixels (n, 2) in the plot area of `points` (n, d), and NaN for those out of view."""
        pixels, half_size = self.viewport.to_pixels(points[:, self.axes]), self.viewport.half_size
        pixels[(np.abs(pixels - half_size) > half_size).any(axis=1)] = np.nan
        return np.asarray(pixels + self.origin)


def _estimate_width(text: str, size: float, is_bold: bool = False) -> float:
    """Return an upper estimate of the width of ordinary `text`; a plot has no font metrics."""
    return size * sum(1 if ord(letter) > 0x2E7F else 0.7 if letter.isupper() else 0.58 for letter in text)


def _split_name(name: str, size: float, width: float) -> list[str]:
    """Return `name` in one line, or in two that each fit `width`."""
    if _estimate_width(name, size) <= width:
        return [name]
    breaks = [index + 1 for index, letter in enumerate(name[:-1]) if letter in " _.-("] or [len(name) // 2]
    middle = min(breaks, key=lambda index: abs(2 * index - len(name)))
    return [elide_text(part.strip(), size, width, _estimate_width) for part in (name[:middle], name[middle:])]


def _sample_rows(data: Dataset) -> Indices:
    if len(data) <= MAX_PAIR_ROWS:
        return np.arange(len(data))
    return np.random.default_rng(0).choice(len(data), MAX_PAIR_ROWS, replace=False)


def _build_clipped_hatches(regions: Regions, style: Style) -> list[Artist]:
    corners = np.zeros(2), np.array([regions.width, regions.height], float)
    return [
        replace(hatch, lines=[part for line in hatch.lines for part in clip_polyline(line, *corners)])
        for hatch in build_hatches(regions, style)
        if isinstance(hatch, Polylines)
    ]


class PairsPlot(Plot):
    """With more than MAX_PAIR_FEATURES features, it shows the view's axes and the best single features."""

    tool = "pairs"
    has_axes = False
    max_aspect = 3.0

    def check_applicable(self) -> None:
        if len(self.scene.features) < 2:
            raise InputError("The pairs plot needs at least 2 features. Add one, or choose the Regions plot.")

    @property
    def axis_names(self) -> tuple[str, str]:
        return "", ""

    def get_limits(self, aspect: float) -> ViewLimits:
        return ViewLimits(0, 1, 0, 1)

    @cached_property
    def shown_features(self) -> list[int]:
        classes = self.model.classes
        separation = classes.means.var(axis=0) / classes.covariances.pooled.matrix.diagonal()
        separation[list(self.view.axes)] = np.inf
        return sorted(np.argsort(-separation, kind="stable")[:MAX_PAIR_FEATURES].tolist())

    @cached_property
    def _jitter(self) -> Jitter:
        return self.cache.call(build_jitter, self.scene.data, tuple(self.shown_features))

    @cached_property
    def _ranges(self) -> dict[int, list[float]]:
        """The lower and upper limit of each shown feature."""
        half_widths = 2.4 * np.array([item.standard_deviations for item in self.model.classes.covariances])
        extents = [self.model.means - half_widths, self.model.means + half_widths]
        if data := self.scene.data:
            rows = data.values[self.cache.call(_sample_rows, data)]
            if self.scene.is_fitted:  # the rows already show the spread of their classes
                extents = [self.model.means - half_widths / 4, self.model.means + half_widths / 4]
            extents.append(rows)
        shown = self.shown_features
        low, high = self._jitter.fit_extents(np.vstack(extents)[:, shown], self.model.means[:, shown], 0.35)
        padding = np.maximum(0.05 * (high - low), 1e-12 * np.abs(low))
        return dict(zip(shown, np.column_stack([low - padding, high + padding]).tolist()))

    @property
    def _text_size(self) -> float:
        return self.style.font_size * (0.9 if len(self.shown_features) < 5 else 0.76)

    @cached_property
    def _mark_style(self) -> Style:
        """Markers and lines shrink with the panels."""
        return replace(self.style, font_size=self.style.font_size * (1.3 - 0.1 * len(self.shown_features)))

    def _fit_ranges(self, width: int, height: int) -> list[dict[int, list[float]]]:
        """Return the horizontal and the vertical ranges in panels of this size.

        If the features share a unit, it is equally long on every axis.
        """
        spans = [high - low for low, high in self._ranges.values()]
        has_common_unit = not (self.scene.data and self.scene.is_estimate) and max(
            spans
        ) <= MAX_SPAN_RATIO * min(spans)
        if not has_common_unit or self.view.equal_axes is False:
            return [self._ranges, self._ranges]
        step = max(max(spans) / width, max(spans[1:]) / height)
        return [
            {
                feature: [(sum(limits) + sign * step * length) / 2 for sign in (-1, 1)]
                for feature, limits in self._ranges.items()
            }
            for length in (width, height)
        ]

    def _fit_ticks(self, feature: int, limits: Sequence[float], length: float, is_vertical: bool) -> Ticks:
        (low, high), size = limits, 0.9 * self._text_size

        def get_extent(text: str) -> float:
            return size if is_vertical else _estimate_width(text, size)

        levels = self._jitter.levels[self.shown_features.index(feature)]
        ticks = fit_ticks(
            partial(build_feature_ticks, levels, low, high), high - low, length, size, get_extent
        )
        return [  # a label must not extend to the next panel
            (value, text)
            for value, text in ticks
            if min(value - low, high - value) / (high - low) * length + size / 5 >= get_extent(text) / 2
        ]

    def _measure_row_names(self, height: int, viewport: Viewport) -> float:
        """Return the width for horizontal row names, or 0 if they fit vertically beside panels
        of `height`.
        """
        size, names = self._text_size, [self.scene.features[index] for index in self.shown_features[1:]]
        parts = [part for name in names for part in _split_name(name, size, height + 0.4 * size)]
        if not any(part.endswith("…") for part in parts):
            return 0
        parts = [part for name in names for part in _split_name(name, size, viewport.width / 5)]
        return max(_estimate_width(part, size) for part in parts)

    def arrange_panels(self, viewport: Viewport) -> list[Panel]:
        """Return the panels below the diagonal, in the plot area `viewport`."""
        return [panel for panel in self._arrange_grid(viewport) if panel.axes[0] != panel.axes[1]]

    def _arrange_grid(self, viewport: Viewport) -> list[Panel]:
        """Return the panels on and below the diagonal."""
        features, size = self.shown_features, self._text_size
        count, gap = len(features), round(0.5 * size)
        height = max(4, int(viewport.height - 4.1 * size + gap) // count - gap)
        ranges = self._fit_ranges(max(4, viewport.width // count), height)[1]
        texts = [
            text
            for feature in features[1:]
            for _, text in self._fit_ticks(feature, ranges[feature], height, True)
        ]
        name_width = self._measure_row_names(height, viewport) or 2.5 * size
        left = round(
            name_width + size + max((_estimate_width(text, 0.9 * size) for text in texts), default=0)
        )
        width = max(4, (viewport.width - left - 2 + gap) // count - gap)
        x_ranges, y_ranges = self._fit_ranges(width, height)
        return [
            Panel(
                (x, y),
                (left + column * (width + gap), 1 + row * (height + gap)),
                Viewport(ViewLimits(*x_ranges[x], *y_ranges[y]), width, height),
            )
            for (column, x), (row, y) in combinations_with_replacement(enumerate(features), 2)
        ]

    def _build_axis(self, panel: Panel, is_vertical: bool, name_width: float = 0) -> list[Artist]:
        """Return the ticks and the feature name at the left or at the bottom of `panel`.

        With a `name_width`, the name at the left is horizontal.
        """
        size, colour, viewport = self._text_size, self.style.foreground_colour, panel.viewport
        feature, length = panel.axes[is_vertical], viewport.height if is_vertical else viewport.width
        (left, top), bottom = panel.origin, panel.origin[1] + viewport.height
        artists: list[Artist] = []
        lines = []
        limits = viewport.limits[2:] if is_vertical else viewport.limits[:2]
        for value, text in self._fit_ticks(feature, limits, length, is_vertical):
            x, y = (viewport.to_pixels((value, value)) + panel.origin).tolist()
            if is_vertical:
                lines.append(np.array([[left - 0.3 * size, y], [left, y]]))
                artists.append(Text(text, left - 0.45 * size, y - 0.55 * size, 0.9 * size, colour, 1))
            else:
                lines.append(np.array([[x, bottom], [x, bottom + 0.3 * size]]))
                artists.append(Text(text, x, bottom + 0.35 * size, 0.9 * size, colour, 0.5))
        parts = _split_name(self.scene.features[feature], size, name_width or length + 0.4 * size)
        for index, part in enumerate(parts):
            offset = index * LINE_HEIGHT * size
            if name_width:
                y = top + (length - len(parts) * LINE_HEIGHT * size) / 2 + offset
                artists.append(Text(part, name_width, y, size, colour, 1))
            elif is_vertical:
                x = offset + (2 - len(parts)) * size
                artists.append(Text(part, x, top + length / 2, size, colour, 0.5, is_vertical=True))
            else:
                artists.append(Text(part, left + length / 2, bottom + 1.6 * size + offset, size, colour, 0.5))
        return [*artists, Polylines(lines, self.style.muted_colour, 0.8 * self.style.line_width)]

    @property
    def _action_colours(self) -> tuple[str, ...]:
        return (*(spec.colour for spec in self.scene.classes), REJECT_COLOUR)

    def _build_fills(self, panels: list[Panel], regions: list[Regions], viewport: Viewport) -> list[Artist]:
        style, artists = self.style, list[Artist]()
        pixels = np.full((viewport.height, viewport.width), to_argb(style.background_colour), np.uint32)
        for panel, item in zip(panels, regions):
            fills = build_flat_fills(item, self._action_colours, style)
            if fills and isinstance(fills[0], Image):  # one image is faster to show than one for each panel
                target = pixels[panel.origin[1] :, panel.origin[0] :][: item.height, : item.width]
                target[:] = fills[0].pixels[: target.shape[0], : target.shape[1]]
            else:
                artists.append(
                    Group(_build_clipped_hatches(item, style) if style.is_grey else fills, panel.origin)
                )
        return artists or [Image(pixels)]

    def _build_region_layers(self, panels: list[Panel], viewport: Viewport) -> list[list[Artist]]:
        """Return the region layer and the boundary layer."""
        layers, style, plane = self.view.layers, self.style, Slice((0, 1), (0.0, 0.0))
        regions = [
            plane.compute_regions(self.model.select_features(panel.axes).get_rule(), panel.viewport)
            for panel in panels
        ]
        lines = [
            np.clip(line, 0, (item.width, item.height)) + panel.origin
            for panel, item in zip(panels, regions)
            for line in (item.boundaries if "boundaries" in layers else ())
        ]
        return [
            self._build_fills(panels, regions, viewport) if "regions" in layers else [],
            [Polylines(lines, style.foreground_colour, self._mark_style.line_width)],
        ]

    def locate_rows(self, values: Floats, row_indices: Indices, panels: list[Panel]) -> Floats:
        """Return the pixels, panel by panel, of the rows `row_indices` (n,) with `values` (n, d)."""
        points, shown = values.copy(), self.shown_features
        points[:, shown] = self._jitter.offset_rows(values[:, shown], row_indices)
        return np.vstack([panel.locate_points(points) for panel in panels])

    def _build_rows(self, data: Dataset, panels: list[Panel], viewport: Viewport) -> Artist:
        rows = self.cache.call(_sample_rows, data)
        pixels = self.locate_rows(data.values[rows], get_rows(self.scene).fit_indices[rows], panels)
        labels = np.tile(data.labels[rows], len(panels))
        return build_row_markers([(pixels, labels)], self.scene.classes, viewport, self._mark_style)

    def _build_densities(self, panel: Panel) -> list[Artist]:
        """Return each class's prior × density along the feature of a `panel` on the diagonal."""
        feature, model, style = panel.axes[0], self.model, self.style
        means = model.means[:, feature, None]
        deviations = np.array([[item.standard_deviations[feature]] for item in model.classes.covariances])
        low, high = panel.viewport.limits[:2]
        z = np.linspace(-4, 4, 49)
        curves_x = (means + deviations * z).clip(low, high)
        peaks = model.priors[:, None] / deviations
        curves_y = peaks / peaks.max() * np.exp(-(((curves_x - means) / deviations) ** 2) / 2)
        viewport = Viewport(ViewLimits(low, high, 0, 1.1), panel.viewport.width, panel.viewport.height)
        artists: list[Artist] = []
        for index, (spec, x, y) in enumerate(zip(self.scene.classes, curves_x, curves_y)):
            colour, line = (
                style.get_line_colour(spec.colour),
                convert_to_pixels(x, y, viewport) + panel.origin,
            )
            artists.append(
                Polygons([area + panel.origin for area in trace_area(x, y, viewport)], colour, 0.15)
            )
            artists.append(
                Polylines([line], colour, 1.2 * self._mark_style.line_width, style.get_series_dashes(index))
            )
        return artists

    def build_artists(self, viewport: Viewport) -> list[Artist]:
        scene, style, layers, grid = self.scene, self.style, self.view.layers, self._arrange_grid(viewport)
        panels = [panel for panel in grid if panel.axes[0] != panel.axes[1]]
        key = panels, viewport, style, [(spec.colour, spec.marker) for spec in scene.classes]
        fills, boundaries = self.cache.get_or_compute(
            "pair regions", (key, self.model, layers), partial(self._build_region_layers, panels, viewport)
        )
        artists = [*fills]
        if scene.data and "data" in layers:
            build_rows = partial(self._build_rows, scene.data, panels, viewport)
            artists.append(self.cache.get_or_compute("pair rows", (key, scene.data), build_rows))
        artists += boundaries
        if "means" in layers:
            pixels = np.array([panel.locate_points(self.model.means) for panel in panels])
            small = replace(style, font_size=0.7 * self._mark_style.font_size)
            artists += [
                build_mean_marker(pixels[:, index], spec, small) for index, spec in enumerate(scene.classes)
            ]
        boxes = []
        for panel in grid:
            is_diagonal = panel.axes[0] == panel.axes[1]
            if is_diagonal and "ellipses" in layers:
                artists += self._build_densities(panel)
            box = build_box(0, 0, panel.viewport.width - 1, panel.viewport.height - 1) + panel.origin + 0.5
            boxes += [box[index : index + 2] for index in range(4)]
            if panel.axes[0] == self.shown_features[0] and not is_diagonal:
                artists += self._build_axis(
                    panel, True, self._measure_row_names(panel.viewport.height, viewport)
                )
            if panel.axes[1] == self.shown_features[-1]:
                artists += self._build_axis(panel, False)
        border_colour = style.fade_colour(style.foreground_colour, 0.4)
        artists.append(Polylines(boxes, border_colour, max(1, round(0.7 * style.line_width))))
        return sorted(artists, key=lambda artist: isinstance(artist, Text))  # adjacent texts share an item

    def build_legend(self) -> list[LegendEntry]:
        return build_action_entries(self.scene, self._action_colours, self.style)

    def build_captions(self) -> list[Caption]:
        captions = [
            Caption("Each panel decides by its two features.", "regions"),
            Caption("Curves: prior × density.", "ellipses"),
        ]
        if (feature_count := len(self.scene.features)) > MAX_PAIR_FEATURES:
            captions.append(
                Caption(
                    f"The limit is {MAX_PAIR_FEATURES} of the {feature_count} features: the 2 chosen axes, "
                    "and those that best separate the classes singly."
                )
            )
        if (data := self.scene.data) and len(data) > MAX_PAIR_ROWS:
            captions.append(Caption(f"A random {MAX_PAIR_ROWS:,} of {len(data):,} rows are drawn.", "data"))
        return captions + build_jitter_captions(self._jitter, self.scene.features)
