"""An animation as a GIF or MP4 file. Frames are drawn and encoded one at a time."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtGui import QPainter

from quadrica.model.api.animations import is_animation_path
from quadrica.model.arrays import Array
from quadrica.model.cache import Cache
from quadrica.model.errors import InputError, Remedy
from quadrica.model.formatting import quote_text
from quadrica.model.geometry.viewport import Viewport
from quadrica.model.io.files import open_atomic
from quadrica.model.limits import MAX_FRAME_PIXELS, check_limit
from quadrica.model.plots.animation import FRAMES_PER_SECOND, Animation, enclose_limits
from quadrica.model.plots.box_plot import share_box
from quadrica.model.plots.registry import create_plot
from quadrica.model.plotting.artists import Image
from quadrica.model.plotting.figure import Figure
from quadrica.model.plotting.labels import LabelChoices
from quadrica.model.plotting.page import Page
from quadrica.model.plotting.plot import Plot
from quadrica.model.plotting.style import to_argb
from quadrica.model.plotting.value_strip import ValueStrip
from quadrica.model.progress import Progress, ignore_progress

from .application import use_qt
from .export import build_figure
from .fonts import measure_text
from .mp4 import check_mp4_support, write_mp4
from .painter import paint_artists
from .primitives import wrap_image
lazy from .gif import write_gif

LAYOUT_SAMPLE_COUNT, PALETTE_SAMPLE_COUNT = 13, 3
END_FRAME_MILLISECONDS = 1000
"""A GIF pauses on its first and last frames, unless it is a seamless loop."""


class FrameRenderer:
    """Draws the frames of `animation` on `page`, with constant plot areas, limits and label positions."""

    def __init__(self, animation: Animation, page: Page, progress: Progress = ignore_progress) -> None:
        self._animation, self._page, self._progress = animation, page, progress
        self._style, self._caches = page.get_style(is_vector=False), (Cache(), Cache())
        indices = self.list_sample_indices(LAYOUT_SAMPLE_COUNT)
        samples = [self._create_plots(index) for index in indices]
        self._sample_frames = [[plot for plot in plots if plot.tool == "rotate"] for plots in zip(*samples)]
        self._formatters = [] if page.is_bare or not page.has_caption else animation.value_formatters
        texts = [[format_value(plots[0].scene) for format_value in self._formatters] for plots in samples]
        self._strip = ValueStrip(texts, page.width, self._style, measure_text)
        self._figure_page = replace(page, height=max(page.height - self._strip.height, 1))
        self._layouts = []
        for layouts in zip(*(build_figure(plots, self._figure_page).axes for plots in samples)):
            area = min((axes.area for axes in layouts), key=lambda area: (area.height, area.width))
            limits = enclose_limits([axes.plot.get_limits(area.width / area.height) for axes in layouts])
            self._layouts.append((area, Viewport(limits, area.width, area.height)))
        self._label_choices: list[LabelChoices] = [[] for _ in self._layouts]

    def list_sample_indices(self, count: int) -> list[int]:
        """Return at most `count` evenly spaced frame indices, from the last to the first."""
        last_index = self._animation.frame_count - 1
        return list(dict.fromkeys(np.linspace(last_index, 0, count).round().astype(int).tolist()))

    def _create_plots(self, frame_index: int) -> list[Plot]:
        self._progress(0)
        scene, plots = self._animation.build_scene(frame_index), []
        for name, cache in zip(filter(None, (scene.view.plot, scene.view.beside)), self._caches):
            plot = replace(create_plot(name, scene, scene.view, self._style, cache), progress=self._progress)
            analysis = cache.get_or_compute(
                "analysis",
                plot.analysis_key,
                lambda: plot.complete_analysis(self._progress).analysis,  # noqa: B023
            )
            plots.append(replace(plot, analysis=analysis))
        return plots

    def _paint_decorations(self, figure: Figure) -> Array:
        shape, colour = (self._page.height, self._page.width), to_argb(self._style.background_colour)
        image = Image(np.full(shape, colour, np.uint32), has_alpha=True)
        device = wrap_image(image)
        with QPainter(device) as painter:
            paint_artists(painter, figure.build_decorations())
        return image.pixels

    def render_frame(self, frame_index: int) -> Array:
        """Return the 0xAARRGGBB pixels (height, width) of a frame. The first call positions the labels."""
        plots = list(map(share_box, self._create_plots(frame_index), self._sample_frames))
        figure = build_figure(plots, self._figure_page)
        for axes, layout in zip(figure.axes, self._layouts):
            axes.area, axes.viewport = layout
        # The key of one plot does not cover what several plots share, so their decorations are redrawn.
        key = figure.axes[0].decoration_key if len(plots) == 1 else frame_index
        background = self._caches[0].get_or_compute(
            "decorations", key, lambda: self._paint_decorations(figure)
        )
        image = Image(background.copy(), has_alpha=True)  # with alpha, Qt antialiases text in grey
        device = wrap_image(image)
        with QPainter(device) as painter:
            texts = [format_value(plots[0].scene) for format_value in self._formatters]
            paint_artists(painter, self._strip.build_artists(texts, self._figure_page.height))
            for axes, label_choices in zip(figure.axes, self._label_choices):
                painter.resetTransform()
                painter.setClipRect(*axes.area)
                painter.translate(axes.area.x, axes.area.y)
                paint_artists(painter, axes.build_content(label_choices=label_choices))
        return image.pixels


def check_animation_output(file_format: str, page: Page) -> None:
    """Raise InputError if an animation on `page` cannot be written in `file_format`."""
    remedy = Remedy("Choose a smaller size", size="1920x1080")
    check_limit(page.width * page.height, MAX_FRAME_PIXELS, "pixels in a frame", remedy)
    check_limit(max(page.width, page.height), 8192, "pixels along one side of a frame", remedy)
    if file_format == "mp4":
        check_mp4_support()


def _list_durations(animation: Animation) -> list[int]:
    durations = [1000 // FRAMES_PER_SECOND] * animation.frame_count
    if not animation.is_loop:
        durations[0] = durations[-1] = END_FRAME_MILLISECONDS
    return durations


@use_qt()
def export_animation(
    animation: Animation, page: Page, path: Path, progress: Progress = ignore_progress
) -> None:
    """Write `animation` to `path`, in the format that its extension names."""
    if not is_animation_path(path):
        raise InputError(f"{quote_text(path.name)} is not an animation. End the name in .gif or .mp4.")
    file_format, completed_count = path.suffix[1:].lower(), 0
    check_animation_output(file_format, page)

    def iterate_frames() -> Iterator[Array]:
        nonlocal completed_count
        for index in range(animation.frame_count):
            yield samples[index] if index in samples else renderer.render_frame(index)
            completed_count += 1

    with open_atomic(path) as file:
        renderer = FrameRenderer(animation, page, lambda _: progress(completed_count / animation.frame_count))
        indices = renderer.list_sample_indices(PALETTE_SAMPLE_COUNT)
        samples = {index: renderer.render_frame(index) for index in indices}
        if file_format == "gif":
            write_gif(file, zip(iterate_frames(), _list_durations(animation)), list(samples.values()))
        else:
            write_mp4(file, iterate_frames(), FRAMES_PER_SECOND)
        progress(1)
