"""A plot in a user's matplotlib Axes, in data coordinates. Nothing here imports Qt."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex, to_rgba
from matplotlib.image import AxesImage
from matplotlib.text import Text
from matplotlib.ticker import AutoLocator

from quadrica.model.arrays import Floats
from quadrica.model.document.scene import Scene
from quadrica.model.formatting import escape_control_characters
from quadrica.model.geometry.viewport import ViewLimits, Viewport
from quadrica.model.plots.registry import create_plot
from quadrica.model.plotting.labels import place_labels
from quadrica.model.plotting.page import Page
from quadrica.model.plotting.plot import Plot
from quadrica.model.plotting.style import Style

from .matplotlib_artists import LITERAL_TEXT, ArtistConverter, measure_text
from .matplotlib_legend import add_legend

Z_ORDER, Z_STEP = 0.25, 1e-4
"""Above a user's `imshow`; below the grid, lines and patches. Text keeps matplotlib's default order."""
MIN_TRACED_PIXELS, MAX_PIXELS_PER_POINT = 1_000, 4
"""Curves are traced this finely along the longer side even at a low dpi, as a PDF or SVG file has."""
MAX_EXPONENT = 150
"""The limits of a logarithmic axis stay within 10 to the power of ± this, where matplotlib can label them."""


class _NonNegativeLocator(AutoLocator):
    """For a density, under whose axis lie the markers of the means and rows."""

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        return [value for value in super().tick_values(vmin, vmax) if value >= 0]


def _transform_pixels(viewport: Viewport, logarithmic_axis: int | None, pixels: Floats) -> Floats:
    points = viewport.to_data(pixels)
    if logarithmic_axis is not None:
        points[:, logarithmic_axis] = 10 ** points[:, logarithmic_axis].clip(-300, 300)
    return points


class _PendingArtists(Artist):
    """Draws, once, artists that were added after the axes had listed those of the draw in progress."""

    def __init__(self, z_order: float) -> None:
        super().__init__()
        self.set(zorder=z_order, in_layout=False)
        self.artists: list[Artist] = []

    def draw(self, renderer: RendererBase) -> None:
        artists, self.artists = self.artists, []
        for artist in artists:
            artist.draw(renderer)


class PlotContent(Artist):
    """Keeps the artists of a plot in `ax`, and replaces them when its limits, size or resolution change.

    Shared axes, a layout engine, `set_xlim` and `savefig(dpi=...)` all act after `plot_scene` has returned.
    """

    def __init__(self, ax: Axes, plot: Plot) -> None:
        super().__init__()
        plot_count = sum(isinstance(artist, PlotContent) for artist in ax.artists)
        self.set(zorder=Z_ORDER + 2 * plot_count * Z_STEP, in_layout=False)  # a later plot stays on top
        self._ax, self._artists = ax, list[Artist]()
        self._pending_texts = _PendingArtists(Text.zorder)
        ax.add_artist(self._pending_texts)
        self._plot: Plot | None = plot
        self._settings = {key: value for key, value in matplotlib.rcParams.items() if key.startswith("font.")}
        self._layout: tuple[Viewport, float] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """A pickled figure keeps its artists, and is no longer retraced."""
        return {**vars(self), "stale_callback": None, "_plot": None}

    def _compute_layout(self, plot: Plot) -> tuple[Viewport, float] | None:
        """Return the viewport and its pixels per point, or None if the plot cannot be traced there."""
        ax = self._ax
        dpi = ax.figure.dpi
        size = np.abs(ax.bbox.size) * 72 / dpi
        scale = max(dpi / 72, min(MAX_PIXELS_PER_POINT, MIN_TRACED_PIXELS / max(size.max(), 1)))
        width, height = (max(1, round(length * scale)) for length in size.tolist())
        ranges = np.sort([ax.get_xlim(), ax.get_ylim()])
        if (axis := plot.logarithmic_axis) is not None:
            if ranges[axis, 0] <= 0:
                return None
            ranges[axis] = np.log10(ranges[axis])
        limits = ViewLimits(*ranges.ravel().tolist()) if plot.has_axes else plot.get_limits(width / height)
        return (Viewport(limits, width, height), scale) if limits.is_drawable else None

    def update_artists(self) -> bool:
        """Trace the plot for the present state of the axes. Return whether its artists were replaced."""
        if self._plot is None or (layout := self._compute_layout(self._plot)) in (None, self._layout):
            return False
        assert layout is not None
        self._layout, (viewport, scale), style = layout, layout, self._plot.style
        plot = replace(self._plot, style=replace(style, font_size=style.font_size * scale))
        for artist in self._artists:
            artist.set_visible(False)  # a draw in progress has already listed it
            if artist.axes is not None:
                artist.remove()
        converter = ArtistConverter(
            partial(_transform_pixels, viewport, plot.logarithmic_axis), scale, self._ax
        )
        with matplotlib.rc_context(self._settings):
            content = [] if plot.is_hidden else plot.build_measured_artists(viewport, measure_text)
            content = place_labels(content, (viewport.width, viewport.height), measure_text, [])
            self._artists = list(converter.convert_artists(content))
        for artist in self._artists:
            artist.set_zorder(Text.zorder if isinstance(artist, Text) else self.zorder + Z_STEP)
            artist.set_in_layout(False)
            if isinstance(artist, AxesImage):
                self._ax.add_image(artist)
            else:
                self._ax.add_artist(artist)
        return True

    def draw(self, renderer: RendererBase) -> None:
        if self.update_artists():
            for artist in self._artists:
                if isinstance(artist, Text):
                    self._pending_texts.artists.append(artist)
                else:
                    artist.draw(renderer)


def _build_style(ax: Axes, page: Page) -> Style:
    """Return the style of matplotlib's current settings, with lengths in points."""
    background = next(
        (colour for colour in (ax.get_facecolor(), ax.figure.get_facecolor()) if to_rgba(colour)[3]), "white"
    )
    return Style(
        matplotlib.rcParams["font.size"],
        to_hex(background),
        to_hex(matplotlib.rcParams["text.color"]),
        is_grey=page.preset == "grey",
        is_vector=True,
        has_notes=not page.is_bare,
        is_export=True,
        has_ellipse_labels=page.has_ellipse_labels,
    )


def _include_shared_ranges(ax: Axes, ranges: Floats) -> None:
    """Widen `ranges` (2, 2) so that they do not crop a plot that already uses the same axis."""
    for axis, shared in enumerate((ax.get_shared_x_axes(), ax.get_shared_y_axes())):
        if any(isinstance(item, PlotContent) for other in shared.get_siblings(ax) for item in other.artists):
            values = [*ranges[axis], *(ax.get_ylim() if axis else ax.get_xlim())]
            ranges[axis] = min(values), max(values)


def _configure_axes(ax: Axes, plot: Plot) -> None:
    """Set the limits, scales, aspect and names of the axes."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    aspect = abs(box.width / box.height)
    if plot.max_aspect < max(aspect, 1 / aspect):
        aspect = min(max(aspect, 1 / plot.max_aspect), plot.max_aspect)
        ax.set_box_aspect(1 / aspect)
    ranges = np.reshape(plot.get_limits(aspect), (2, 2)).astype(float)
    if (axis := plot.logarithmic_axis) is not None:
        (ax.set_xscale, ax.set_yscale)[axis]("log")
        ranges[axis] = 10 ** ranges[axis].clip(-MAX_EXPONENT, MAX_EXPONENT)
    elif not any(value < 0 for value, _ in plot.build_ticks(1, -1, 1, 2)):
        ax.yaxis.set_major_locator(_NonNegativeLocator())
    for index, set_ticks in enumerate((ax.set_xticks, ax.set_yticks)):
        if plot.axis_levels[index]:
            ticks = plot.build_ticks(index, ranges[index, 0], ranges[index, 1], 3)
            set_ticks([value for value, _ in ticks], [text for _, text in ticks])
    if plot.view.limits is None:
        _include_shared_ranges(ax, ranges)
    ax.set_xlim(*ranges[0])
    ax.set_ylim(*ranges[1])
    if plot.get_limits(1) != plot.get_limits(2):  # the limits follow the area, to keep units equally long
        ax.set_aspect("equal", adjustable="box")
    if plot.has_grid:
        ax.grid(color=plot.style.grid_colour, linewidth=0.7 * plot.style.line_width)
        for axis_artist in (ax.xaxis, ax.yaxis):
            axis_artist.set_zorder(Z_ORDER / 2)
    x_name, y_name = map(escape_control_characters, plot.axis_names)
    ax.set_xlabel(x_name, **LITERAL_TEXT)
    ax.set_ylabel(y_name, **LITERAL_TEXT)


def draw_scene(ax: Axes, scene: Scene, page: Page) -> None:
    """Draw the main plot of `scene.view` into `ax`. The size and resolution of `page` are not used."""
    view = replace(scene.view, beside=None)
    plot = create_plot(view.plot, scene, view, _build_style(ax, page)).complete_analysis()
    _configure_axes(ax, plot)
    content = PlotContent(ax, plot)
    ax.add_artist(content)
    content.update_artists()
    if page.is_bare or not plot.has_axes:
        ax.set_axis_off()
    if page.is_bare:
        return
    if page.title:
        ax.set_title(escape_control_characters(page.title), **LITERAL_TEXT)
    if "legend" in plot.visible_layers:
        # The captions of no layer say what the plot is, such as the position of a slice.
        captions = [text for text, layer in plot.build_captions() if page.has_caption and not layer]
        entries = [entry for entry in plot.build_legend() if entry.layer in plot.visible_layers]
        add_legend(ax, entries, plot.style.font_size, " ".join(captions), plot.labels_classes)
