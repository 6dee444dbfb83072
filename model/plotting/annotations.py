"""The legend above and the caption below one plot, or those that several plots share."""

from collections.abc import Sequence
from dataclasses import replace

from .artists import Artist, Group, Text
from .legend import SWATCH_HEIGHT, TEXT_GAP, LegendEntry, LegendRows, arrange_legend, scale_entry
from .plot import Plot
from .text_layout import LINE_HEIGHT, MeasureText, wrap_text

MAX_LEGEND_SHARE = 0.14
"""In an export, a legend has more than two rows only within this fraction of the height."""
LEGEND_SCALES = (0.9, 0.8)
"""The sizes that the legend of an export tries, relative to the style's font size."""


class Annotations:
    """The legend and caption of `plots`, without duplicates. Hidden layers keep their space.

    Args:
        left: The least x of the text. An export uses it if that saves a line.
        right: The greatest x of the text.
        max_legend_height: In pixels. Two rows are always allowed.
    """

    def __init__(
        self,
        plots: Sequence[Plot],
        measure: MeasureText,
        left: float,
        right: float,
        max_legend_height: float,
        *,
        has_legend: bool,
        has_caption: bool,
    ) -> None:
        self._style, self._measure, self._left, self._right = plots[0].style, measure, left, right
        self._max_legend_height = max_legend_height
        self._caption_size = (0.8 if self._style.is_export else 0.86) * self._style.font_size
        self._row_spacing = 1.45 if self._style.is_export else 1.65
        labels_classes = any(plot.labels_classes for plot in plots)
        self.entries: list[LegendEntry] = []
        captions: dict[str, bool] = {}
        for plot in plots:
            layers, known_texts = plot.visible_layers, {entry.text for entry in self.entries}
            for entry in plot.build_legend() if has_legend else ():
                if entry.text not in known_texts and not (entry.is_class and labels_classes):
                    self.entries.append(entry)
            for text, layer in plot.build_captions() if has_caption else ():
                is_visible = not plot.is_hidden and (not layer or layer in layers)
                captions[text] = captions.get(text, False) or is_visible
        self._layers = frozenset[str]().union(*(plot.visible_layers for plot in plots))
        if any(plot.is_hidden for plot in plots):  # the other plot's layers must not reveal its entries
            shown = {entry.text for plot in plots if not plot.is_hidden for entry in plot.build_legend()}
            self.entries = [
                entry if entry.text in shown else replace(entry, layer="hidden") for entry in self.entries
            ]
        self._full_caption = " ".join(captions)
        self.caption = " ".join(text for text, is_visible in captions.items() if is_visible)

    def _arrange_legend(self, indent: float) -> tuple[float, float, LegendRows, int]:
        """Return the left edge, font size, rows and number of omitted entries of the shortest layout."""
        style, layouts = self._style, []
        for scale in LEGEND_SCALES if style.is_export else (1.0,):
            size = scale * style.font_size
            entries = self.entries if scale == 1 else [scale_entry(entry, scale) for entry in self.entries]
            max_row_count = max(2, int(self._max_legend_height / (self._row_spacing * size)))
            for left in (indent, self._left) if style.is_export else (indent,):
                rows, omitted_count = arrange_legend(
                    entries, size, self._right - left, max_row_count, self._measure
                )
                layouts.append((left, size, rows, omitted_count))
        return min(layouts, key=lambda layout: (layout[3], len(layout[2])))

    def _wrap_caption(self, text: str, left: float) -> list[str]:
        return wrap_text(text, self._caption_size, self._right - left, self._measure)

    def _find_caption_left(self, indent: float) -> float:
        if not self._style.is_export:
            return indent
        return min((indent, self._left), key=lambda left: len(self._wrap_caption(self._full_caption, left)))

    def count_omitted_entries(self, indent: float) -> int:
        """Return how many entries of a visible legend that starts at x = `indent` have no room."""
        return self._arrange_legend(indent)[3] if "legend" in self._layers else 0

    def measure_legend(self, indent: float) -> float:
        """Return the height of the legend that starts at x = `indent`."""
        if not self.entries:
            return 0
        _, size, rows, _ = self._arrange_legend(indent)
        return len(rows) * self._row_spacing * size

    def measure_caption(self, indent: float) -> float:
        """Return the height of the caption that starts at x = `indent`."""
        line_count = len(self._wrap_caption(self._full_caption, self._find_caption_left(indent)))
        return (0.3 + 1.25 * line_count) * self._caption_size if line_count else 0

    def build_artists(self, indent: float, legend_top: float, caption_top: float) -> list[Artist]:
        """Return the visible legend entries and sentences, in the pixels of the figure."""
        style, artists = self._style, list[Artist]()
        left, size, rows, _ = self._arrange_legend(indent)
        for index, row in enumerate(rows):
            for x, entry in row:
                if {entry.layer, "legend"} <= self._layers:
                    position = entry.width + TEXT_GAP * size, (SWATCH_HEIGHT - LINE_HEIGHT) * size / 2
                    text = Text(entry.text, *position, size, style.foreground_colour)
                    offset = round(left + x), round(legend_top + index * self._row_spacing * size)
                    artists.append(Group([*entry.artists, text], offset))
        left, size = self._find_caption_left(indent), self._caption_size
        for index, line in enumerate(self._wrap_caption(self.caption, left)):
            artists.append(
                Text(line, left, caption_top + (0.3 + 1.25 * index) * size, size, style.muted_colour)
            )
        return artists
