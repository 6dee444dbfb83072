"""The self-contained report as an HTML or PDF file."""

from dataclasses import replace
from itertools import count

from quadrica.model.document.scene import Scene
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.plotting.page import build_page
from quadrica.model.progress import Progress, ignore_progress, scale_progress
from quadrica.model.reports.write_up import (
    FIGURE_SIZE,
    ReportFigure,
    WriteUp,
    format_body,
    format_document,
    format_fragment,
)
from quadrica.model.reports.writers.html import PRINT_STYLE
from quadrica.model.reports.writers.typst import Picture, TypstDocument

from .application import use_qt
from .export import build_figure, encode_figure, render_picture
from .fonts import measure_text

CSS_DPI = 96
FIGURE_SCALE = 2.5
"""Image pixels per CSS pixel."""
PRINTED_FIGURE_SIZE, COMPACT_FIGURE_SIZE = (13, 9), (8.3, 6.5)
"""In cm."""
COMPACT_COLUMN_WIDTH = 26
"""In em."""


def _encode_pdf(write_up: WriteUp, progress: Progress) -> bytes:
    size = COMPACT_FIGURE_SIZE if write_up.is_compact else PRINTED_FIGURE_SIZE
    document, page = TypstDocument(), build_page("paper", size, "cm")
    figure_count, indices = sum(isinstance(item, ReportFigure) for item in write_up.items), count()

    def render_figure(figure: ReportFigure) -> Picture:
        start = 0.9 * next(indices) / figure_count
        picture = render_picture(
            figure.scene, page, scale_progress(progress, start, start + 0.9 / figure_count)
        )
        return replace(picture, caption=f"{figure.description}.")

    items = (render_figure(item) if isinstance(item, ReportFigure) else item for item in write_up.items)
    if write_up.is_compact:
        nodes = document.convert_items(items, COMPACT_COLUMN_WIDTH)
        return document.compile_pdf("solution", write_up.title, {"nodes": nodes})
    return document.compile_pdf("report", write_up.title, {"nodes": document.convert_items(items)})


@use_qt()
def encode_write_up(write_up: WriteUp, file_format: str, progress: Progress = ignore_progress) -> bytes:
    """Return `write_up` in the `file_format` "html" or "pdf", or a "fragment"."""
    if file_format == "pdf":
        return _encode_pdf(write_up, progress)
    page = build_page(
        "paper", (FIGURE_SIZE[0] * FIGURE_SCALE, FIGURE_SIZE[1] * FIGURE_SCALE), dpi=CSS_DPI * FIGURE_SCALE
    )
    figure_count, indices = sum(isinstance(item, ReportFigure) for item in write_up.items), count()

    def render_png(scene: Scene) -> bytes:
        start = 0.9 * next(indices) / figure_count
        step = scale_progress(progress, start, start + 0.9 / figure_count)
        return encode_figure(
            build_figure(create_view_plots(scene, page.get_style(is_vector=False), step), page), "png", step
        )

    body = format_body(
        write_up, render_png, lambda text: measure_text(text, PRINT_STYLE.font_size, False) + 4
    )
    return (
        format_fragment(body) if file_format == "fragment" else format_document(write_up.title, body)
    ).encode()
