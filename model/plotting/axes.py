"""The layout of one plot in a rectangle: legend, plot area, ticks, axis names and caption."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from ..geometry.viewport import Viewport
from .annotations import MAX_LEGEND_SHARE, Annotations
from .artists import Artist, Polylines, Rectangle, Text, build_box
from .labels import LabelChoices, place_labels
from .plot import Plot
from .text_layout import MeasureText, elide_text
from .ticks import Ticks, fit_ticks
lazy from .curves import trace_rule_line

TICK_SCALE = 0.9
MIN_NAME_SCALE = 0.75
"""Font sizes relative to the style's. An axis name shrinks to the second before it is elided."""


class Axes:
    """One plot, laid out. Space is reserved for hidden layers, so that hiding one never moves the plot area.

    Args:
        plot: What to show.
        bounds: The rectangle of the figure to fill.
        measure: The back end's font metrics.
        area: Fixes the plot area, as a drag requires.
        is_bare: Whether the plot area fills `bounds`, with nothing around it.
        has_legend: Whether to show the legend.
        has_caption: Whether to show the caption.
        max_legend_share: The fraction of the height that the legend may take.
    """

    def __init__(
        self,
        plot: Plot,
        bounds: Rectangle,
        measure: MeasureText,
        *,
        area: Rectangle | None = None,
        is_bare: bool = False,
        has_legend: bool = True,
        has_caption: bool = True,
        max_legend_share: float = MAX_LEGEND_SHARE,
    ) -> None:
        self.plot, self.bounds, self.measure, self.is_bare = plot, bounds, measure, is_bare
        self._font_size = font_size = plot.style.font_size
        self._margin = plot.style.margin * font_size
        is_legend_repeated = plot.tool == "rotate" and plot.view.plot == "regions" and plot.view.beside
        self._right = bounds.x + bounds.width - math.ceil(self._margin + 0.3 * font_size)
        # The space for the name of the vertical axis, and for the ticks and name of the horizontal one.
        self._name_width, self._footer_height = (
            length * font_size if plot.has_axes else 0.0
            for length in ((2.05, 2.7) if plot.style.is_export else (2.1, 3.05))
        )
        self.annotations = Annotations(
            [plot],
            measure,
            bounds.x + self._margin,
            self._right,
            max_legend_share * bounds.height,
            has_legend=has_legend and not (is_bare or is_legend_repeated),
            has_caption=has_caption and not is_bare,
        )
        self.area = bounds if is_bare else area or self._fit_area()
        self.viewport = self._build_viewport(self.area)

    @property
    def is_too_small(self) -> bool:
        return min(self.area.width, self.area.height) < 3 * self._font_size and not self.is_bare

    @property
    def caption(self) -> str:
        """The sentences of the visible layers."""
        return self.annotations.caption

    @property
    def decoration_key(self) -> object:
        """Equal for two layouts whose `build_decorations` look the same."""
        plot = self.plot
        legend = [(entry.text, entry.layer) for entry in self.annotations.entries]
        styles = [(spec.colour, spec.marker) for spec in plot.scene.classes]
        geometry = self.bounds, self.area, self.viewport
        return (
            type(plot),
            geometry,
            plot.style,
            plot.visible_layers,
            plot.axis_names,
            plot.axis_levels,
            self.caption,
            legend,
            styles,
        )

    def _build_viewport(self, area: Rectangle) -> Viewport:
        width, height = max(area.width, 1), max(area.height, 1)
        return Viewport(self.plot.get_limits(width / height), width, height)

    def _fit_ticks(self, axis: int, viewport: Viewport) -> Ticks:
        size, (low, high) = TICK_SCALE * self._font_size, viewport.limits[2 * axis : 2 * axis + 2]
        return fit_ticks(
            partial(self.plot.build_ticks, axis, low, high),
            high - low,
            viewport.height if axis else viewport.width,
            size,
            lambda text: size if axis else self.measure(text, size, False),
        )

    def _fit_area(self) -> Rectangle:
        font_size, margin, bounds, has_axes = self._font_size, self._margin, self.bounds, self.plot.has_axes
        label_width, shift = self._min_label_width if has_axes else 0, 0
        # The top tick's label extends above the area. On screen, a first legend entry must not move the area.
        min_header = (0.35 if self.plot.style.is_export else 1.65) * font_size if has_axes else 0
        for _ in range(4):  # the width of the tick labels sets that of the area, which sets the ticks
            left = bounds.x + math.ceil(margin + self._name_width + label_width)
            header = max(self.annotations.measure_legend(left + shift), min_header)
            top = bounds.y + math.ceil(margin + header + 0.15 * font_size)
            footer = self._footer_height + self.annotations.measure_caption(left + shift)
            width = max(self._right - left, 1)
            height = max(int(bounds.y + bounds.height - margin - footer) - top, 1)
            max_aspect = self.plot.max_aspect
            area = Rectangle(
                left + shift,
                top,
                int(min(width - shift, max_aspect * height)),
                int(min(height, max_aspect * width)),
            )
            required = self._measure_labels(self._fit_ticks(1, self._build_viewport(area))) if has_axes else 0
            centring_shift = (width - int(min(width, max_aspect * height))) // 2
            if required <= label_width and centring_shift <= shift:
                break
            label_width, shift = max(required, label_width), max(centring_shift, shift)
        return area

    @property
    def _min_label_width(self) -> float:
        """On screen, spare width keeps the plot area from moving whenever the ticks change."""
        return (2.2 if self.plot.style.margin > 0.5 else 0.5) * self._font_size

    def _measure_labels(self, ticks: Ticks) -> float:
        return max(
            [
                self._min_label_width,
                *(self.measure(text, TICK_SCALE * self._font_size, False) for _, text in ticks),
            ]
        )

    def build_decorations(self) -> list[Artist]:
        """Return everything outside the plot area, in the pixels of the figure."""
        if self.is_bare:
            return []
        area = self.area
        artists = self._build_axis_artists() if self.plot.has_axes else []
        return artists + self.annotations.build_artists(
            area.x, self.bounds.y + self._margin, area.y + area.height + self._footer_height
        )

    def _fit_name(self, name: str, max_length: float) -> tuple[str, float]:
        """Return the text and font size of an axis `name` within `max_length` pixels."""
        scale = 0.97 * max_length / max(self.measure(name, self._font_size, False), 1)
        size = self._font_size * min(max(scale, MIN_NAME_SCALE), 1)
        return elide_text(name, size, max_length, self.measure), size

    def _build_axis_artists(self) -> list[Artist]:
        style, font_size, area, bounds = self.plot.style, self._font_size, self.area, self.bounds
        size, colour, bottom = TICK_SCALE * font_size, style.foreground_colour, area.y + area.height
        artists: list[Artist] = []
        lines = []
        for value, text in self._fit_ticks(0, self.viewport):
            x = area.x + float(self.viewport.to_pixels((value, 0))[0])
            lines.append(np.array([[x, bottom], [x, bottom + 0.32 * font_size]]))
            if self.measure(text, size, False) / 2 <= min(x - bounds.x, bounds.x + bounds.width - x):
                artists.append(Text(text, x, bottom + 0.42 * font_size, size, colour, 0.5))
        y_ticks = self._fit_ticks(1, self.viewport)
        y_name_left = max(bounds.x + self._margin, area.x - self._name_width - self._measure_labels(y_ticks))
        for value, text in y_ticks:
            y = area.y + float(self.viewport.to_pixels((0, value))[1])
            lines.append(np.array([[area.x - 0.32 * font_size, y], [area.x, y]]))
            artists.append(Text(text, area.x - 0.55 * font_size, y - 0.6 * size, size, colour, 1))
        x_name, y_name = self.plot.axis_names
        overhang = min(2 * font_size, bounds.x + bounds.width - area.x - area.width)
        x_name, x_size = self._fit_name(x_name, area.width + 2 * overhang)
        y_name, y_size = self._fit_name(y_name, area.height + 2 * min(1.5 * font_size, area.y - bounds.y))
        x_name_top = bottom + self._footer_height - 1.25 * font_size
        return [
            *artists,
            Polylines(lines, style.muted_colour, 0.8 * style.line_width),
            Text(x_name, area.x + area.width / 2, x_name_top, x_size, colour, 0.5),
            Text(y_name, y_name_left, area.y + area.height / 2, y_size, colour, 0.5, is_vertical=True),
        ]

    def _build_grid(self) -> Polylines:
        lines = [
            line
            for axis in (0, 1)
            for value, _ in self._fit_ticks(axis, self.viewport)
            for line in trace_rule_line(axis, value, self.viewport)
        ]
        style = self.plot.style
        return Polylines(lines, style.grid_colour, 0.7 * style.line_width, is_obstacle=False)

    def build_content(
        self, overlay: Sequence[Artist] = (), label_choices: LabelChoices | None = None
    ) -> list[Artist]:
        """Return the content of the plot area and then `overlay`, in its own pixels; see `place_labels`."""
        style, size = self.plot.style, (self.viewport.width, self.viewport.height)
        artists = (
            []
            if self.plot.is_hidden
            else [*self.plot.build_measured_artists(self.viewport, self.measure), *overlay]
        )
        artists = place_labels(artists, size, self.measure, [] if label_choices is None else label_choices)
        if self.plot.has_grid and not self.is_bare:
            artists.insert(0, self._build_grid())
        if self.plot.has_axes and not self.is_bare:
            width = max(1, round(0.7 * style.line_width))
            box = build_box(width / 2, width / 2, size[0] - width / 2, size[1] - width / 2)
            sides = [box[index : index + 2] for index in range(4)]  # faster to stroke than one large outline
            artists.append(Polylines(sides, style.fade_colour(style.foreground_colour, 0.4), width))
        return artists
