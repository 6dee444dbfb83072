"""The self-contained report as an HTML or PDF file."""

from itertools import count
from math import inf

from PySide6.QtCore import QBuffer, QEventLoop, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from quadrica.model.document.scene import Scene
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.plotting.page import build_page
from quadrica.model.progress import Progress, ignore_progress, scale_progress
from quadrica.model.reports.write_up import (
    FIGURE_SIZE,
    TEXT_WIDTH,
    ReportFigure,
    WriteUp,
    format_document,
    format_fragment,
    format_sections,
)
from quadrica.model.reports.writers.html import PRINT_STYLE

from .application import use_qt
from .export import build_figure, encode_figure
from .fonts import measure_text

CSS_DPI = 96
FIGURE_SCALE = 2.5
"""Image pixels per CSS pixel."""
FOOTER_HEIGHT, SECTION_GAP = 30, 10


def _lay_out_section(title: str, section: str, page_height: float) -> QTextDocument:
    """Return `section` as a document, which has pages only if it is taller than `page_height`."""
    document = QTextDocument(useDesignMetrics=True)
    document.setHtml(format_document(title, section, is_for_browser=False))
    document.setTextWidth(TEXT_WIDTH)
    if document.size().height() > page_height:
        document.setPageSize(QSizeF(TEXT_WIDTH, page_height))
    return document


def _encode_pdf(sections: list[str], title: str, progress: Progress) -> bytes:
    QEventLoop()  # gives a worker thread the event dispatcher that the timers of a text layout require
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(CSS_DPI)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 18, 18, 12), QPageLayout.Unit.Millimeter)
    writer.setCreator("Quadrica")
    writer.setTitle(title)
    scale = writer.width() / TEXT_WIDTH
    height = writer.height() / scale - FOOTER_HEIGHT
    page_numbers, top = count(1), inf
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(scale, scale)
        for index, section in enumerate(sections):
            progress(index / len(sections))
            document = _lay_out_section(title, section, height)
            part_height = min(document.size().height(), height)
            for part in range(document.pageCount()):
                if top + part_height > height:
                    _start_page(writer, painter, next(page_numbers), height)
                    top = 0
                painter.save()
                painter.translate(0, top - part * height)
                document.drawContents(painter, QRectF(0, part * height, TEXT_WIDTH, part_height))
                painter.restore()
                top += part_height + SECTION_GAP
    return bytes(buffer.data().data())


def _start_page(writer: QPdfWriter, painter: QPainter, number: int, footer_top: float) -> None:
    if number > 1:
        writer.newPage()
    alignment = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
    painter.drawText(QRectF(0, footer_top, TEXT_WIDTH, FOOTER_HEIGHT), alignment, str(number))


@use_qt()
def encode_write_up(write_up: WriteUp, file_format: str, progress: Progress = ignore_progress) -> bytes:
    """Return `write_up` in the `file_format` "html" or "pdf", or a "fragment"."""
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

    sections = format_sections(
        write_up,
        render_png,
        lambda text: measure_text(text, PRINT_STYLE.font_size, False) + 4,
        is_for_browser=file_format != "pdf",
    )
    if file_format == "fragment":
        return format_fragment("\n".join(sections)).encode()
    if file_format == "html":
        return format_document(write_up.title, "\n".join(sections), is_for_browser=True).encode()
    return _encode_pdf(sections, write_up.title, scale_progress(progress, 0.9, 1))
