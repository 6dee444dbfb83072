"""The layout of one plot in a rectangle: legend, plot area, ticks, axis names and caption."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from ..geometry.viewport import Viewport
from .artists import Artist, Group, Polylines, Rectangle, Text, build_box
from .labels import LabelChoices, place_labels
from .legend import ROW_HEIGHT, SWATCH_HEIGHT, TEXT_GAP, LegendEntry, arrange_legend
from .plot import Plot
from .text_layout import LINE_HEIGHT, MeasureText, elide_text, wrap_text
from .ticks import Ticks, fit_ticks

TICK_SCALE = 0.9
CAPTION_SCALE = 0.86
"""Font sizes relative to the style's."""


class Axes:
    """One plot, laid out. Space is reserved for hidden layers, so that hiding one never moves the plot area.

    Args:
        plot: What to show.
        bounds: The rectangle of the figure to fill.
        measure: The back end's font metrics.
        area: Fixes the plot area, as a drag requires.
        is_bare: Whether the plot area fills `bounds`, with nothing around it.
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
        has_caption: bool = True,
        max_legend_share: float = 0.5,
    ) -> None:
        self.plot, self.bounds, self.measure, self.is_bare = plot, bounds, measure, is_bare
        self._font_size = font_size = plot.style.font_size
        self._margin = plot.style.margin * font_size
        is_legend_repeated = plot.tool == "rotate" and plot.view.plot == "regions" and plot.view.beside
        self._legend = [] if is_bare or is_legend_repeated else plot.build_legend()
        self._max_legend_rows = max(2, int(max_legend_share * bounds.height / (ROW_HEIGHT * font_size)))
        self._captions = plot.build_captions() if has_caption and not is_bare else []
        self.area = bounds if is_bare else area or self._fit_area()
        self.viewport = self._build_viewport(self.area)

    @property
    def is_too_small(self) -> bool:
        return min(self.area.width, self.area.height) < 3 * self._font_size and not self.is_bare

    @property
    def caption(self) -> str:
        """The sentences of the visible layers."""
        if self.plot.is_hidden:
            return ""
        return " ".join(
            text for text, layer in self._captions if not layer or layer in self.plot.visible_layers
        )

    @property
    def decoration_key(self) -> object:
        """Equal for two layouts whose `build_decorations` look the same."""
        plot = self.plot
        legend = [(entry.text, entry.layer) for entry in self._legend]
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

    def _get_text_width(self, left: int) -> int:
        return self.bounds.x + self.bounds.width - math.ceil(self._margin + 0.3 * self._font_size) - left

    def _arrange_legend(self, left: int) -> list[list[tuple[float, LegendEntry]]]:
        return arrange_legend(
            self._legend, self._font_size, self._get_text_width(left), self._max_legend_rows, self.measure
        )

    def _wrap_caption(self, text: str, left: int) -> list[str]:
        return wrap_text(text, CAPTION_SCALE * self._font_size, self._get_text_width(left), self.measure)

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
        label_width, shift, has_legend = self._min_label_width, 0, bool(self._legend) or has_axes
        full_caption = " ".join(text for text, _ in self._captions)
        for _ in range(4):  # the width of the tick labels sets that of the area, which sets the ticks
            left = bounds.x + math.ceil(margin + (2.1 * font_size + label_width) * has_axes)
            top = bounds.y + math.ceil(
                margin
                + (len(self._arrange_legend(left + shift)) * ROW_HEIGHT * has_legend + 0.15) * font_size
            )
            line_count = len(self._wrap_caption(full_caption, left + shift))
            footer = (
                3.05 * has_axes + 0.25 * bool(line_count) + 1.3 * CAPTION_SCALE * line_count
            ) * font_size
            width, height = (
                max(self._get_text_width(left), 1),
                max(int(bounds.y + bounds.height - margin - footer) - top, 1),
            )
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
        style, font_size, area = self.plot.style, self._font_size, self.area
        artists: list[Artist] = self._build_axis_artists() if self.plot.has_axes else []
        for index, row in enumerate(self._arrange_legend(area.x)):
            y = round(self.bounds.y + self._margin + index * ROW_HEIGHT * font_size)
            for x, entry in row:
                if {entry.layer, "legend"} <= self.plot.visible_layers:
                    text_position = (
                        entry.width + TEXT_GAP * font_size,
                        (SWATCH_HEIGHT - LINE_HEIGHT) * font_size / 2,
                    )
                    text = Text(entry.text, *text_position, font_size, style.foreground_colour)
                    artists.append(Group([*entry.artists, text], (round(area.x + x), y)))
        for index, line in enumerate(self._wrap_caption(self.caption, area.x)):
            top = (
                area.y
                + area.height
                + (3.05 * self.plot.has_axes + 0.25 + 1.3 * CAPTION_SCALE * index) * font_size
            )
            artists.append(Text(line, area.x, top, CAPTION_SCALE * font_size, style.muted_colour))
        return artists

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
        y_name_left = max(bounds.x + self._margin, area.x - 2.1 * font_size - self._measure_labels(y_ticks))
        for value, text in y_ticks:
            y = area.y + float(self.viewport.to_pixels((0, value))[1])
            lines.append(np.array([[area.x - 0.32 * font_size, y], [area.x, y]]))
            artists.append(Text(text, area.x - 0.55 * font_size, y - 0.6 * size, size, colour, 1))
        x_name, y_name = self.plot.axis_names
        overhang = min(2 * font_size, bounds.x + bounds.width - area.x - area.width)
        x_name = elide_text(x_name, font_size, area.width + 2 * overhang, self.measure)
        y_name = elide_text(y_name, font_size, area.height + 3 * font_size, self.measure)
        return [
            *artists,
            Polylines(lines, style.muted_colour, 0.8 * style.line_width),
            Text(x_name, area.x + area.width / 2, bottom + 1.75 * font_size, font_size, colour, 0.5),
            Text(
                y_name,
                y_name_left,
                area.y + area.height / 2,
                font_size,
                colour,
                0.5,
                is_vertical=True,
            ),
        ]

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
        if self.plot.has_axes and not self.is_bare:
            width = max(1, round(0.7 * style.line_width))
            box = build_box(width / 2, width / 2, size[0] - width / 2, size[1] - width / 2)
            sides = [box[index : index + 2] for index in range(4)]  # faster to stroke than one large outline
            artists.append(Polylines(sides, style.fade_colour(style.foreground_colour, 0.4), width))
        return artists
