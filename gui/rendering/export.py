"""A figure as a PNG, SVG or PDF file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
lazy from PySide6.QtSvg import QSvgGenerator

from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError
from quadrica.model.formatting import quote_text
from quadrica.model.io.files import open_atomic
from quadrica.model.limits import check_limit
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.plotting.figure import Figure
from quadrica.model.plotting.page import Page
from quadrica.model.plotting.plot import Plot
from quadrica.model.progress import Progress, ignore_progress, scale_progress
lazy from quadrica.model.reports.writers.typst import Picture

from .application import use_qt
from .fonts import measure_text
from .painter import paint_artists

FORMATS = ("png", "svg", "pdf")
MAX_SVG_BYTES = 1_500_000
"""In a document, a denser figure is a bitmap."""
MAX_SIDE = 32_767
"""Qt cannot paint more pixels along one side."""


def get_file_format(path: Path) -> str:
    """Return the one of FORMATS that the extension of `path` names."""
    if (suffix := path.suffix[1:].lower()) not in FORMATS:
        raise InputError(
            f"{quote_text(path.name)} has no known extension. End the name in .png, .svg or .pdf."
        )
    return suffix


def build_figure(plots: Sequence[Plot], page: Page) -> Figure:
    """Lay out `plots` on `page` with Qt's font metrics."""
    check_limit(max(page.width, page.height), MAX_SIDE, "pixels along one side", "Choose a smaller size.")
    return Figure(plots, page, measure_text)


def paint_figure(painter: QPainter, figure: Figure, progress: Progress = ignore_progress) -> None:
    """Paint `figure` with its top left corner at the origin."""
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)  # the PDF default is JPEG
    painter.fillRect(0, 0, figure.page.width, figure.page.height, QColor(figure.style.background_colour))
    paint_artists(painter, figure.build_decorations())
    for index, axes in enumerate(figure.axes):
        progress(index / len(figure.axes))
        painter.save()
        painter.setClipRect(*axes.area)
        painter.translate(axes.area.x, axes.area.y)
        paint_artists(painter, axes.build_content())
        painter.restore()


def _paint_on_device(device: QPaintDevice, figure: Figure, progress: Progress) -> None:
    with QPainter(device) as painter:
        paint_figure(painter, figure, progress)


def render_image(figure: Figure, progress: Progress = ignore_progress) -> QImage:
    """Return `figure` as an opaque image that records its resolution."""
    # With an alpha channel Qt antialiases text in grey, without the coloured fringes meant for one screen.
    image = QImage(figure.page.width, figure.page.height, QImage.Format.Format_ARGB32_Premultiplied)
    _paint_on_device(image, figure, progress)
    image.reinterpretAsFormat(QImage.Format.Format_RGB32)
    image.setDotsPerMeterX(round(figure.page.dpi / 0.0254))
    image.setDotsPerMeterY(round(figure.page.dpi / 0.0254))
    return image


def _create_pdf_writer(buffer: QBuffer, figure: Figure) -> QPdfWriter:
    """Return a writer into `buffer` whose pages have the size of `figure`."""
    writer, page = QPdfWriter(buffer), figure.page
    writer.setResolution(round(page.dpi))
    points = QSizeF(page.width, page.height) * (72 / page.dpi)
    writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    writer.setCreator("Quadrica")
    writer.setTitle(figure.title)
    return writer


def _create_svg_generator(buffer: QBuffer, figure: Figure) -> QSvgGenerator:
    generator, page = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11), figure.page
    generator.setOutputDevice(buffer)
    generator.setResolution(round(page.dpi))
    generator.setSize(QSize(page.width, page.height))
    generator.setViewBox(QRect(0, 0, page.width, page.height))
    generator.setTitle(figure.title or "Bayes classifier")
    generator.setDescription("Drawn by Quadrica")
    return generator


def encode_figure(figure: Figure, file_format: str, progress: Progress = ignore_progress) -> bytes:
    """Return the content of a file of `figure` in one of FORMATS."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if file_format == "png":
        writer = QImageWriter(buffer, b"png")
        writer.setCompression(30)
        writer.write(render_image(figure, progress))
    else:
        create_device = _create_pdf_writer if file_format == "pdf" else _create_svg_generator
        _paint_on_device(create_device(buffer, figure), figure, progress)
    content = bytes(buffer.data().data())
    if file_format == "svg":  # a viewer that lacks the font should substitute a sans-serif one, not Times
        return re.sub(rb'(<[^<>]* font-family="[^"]*)', rb"\1, sans-serif", content)
    return content


@use_qt()
def render_picture(scene: Scene, page: Page, progress: Progress, font_size: float | None = None) -> Picture:
    """Return the plots of `scene.view` for a document. `font_size` replaces that of `page`, in pixels."""
    style = page.get_style(is_vector=True)
    style = replace(style, font_size=font_size or style.font_size)
    figure = build_figure(create_view_plots(scene, style, scale_progress(progress, 0, 0.6)), page)
    content, width = (
        encode_figure(figure, "svg", scale_progress(progress, 0.6, 1)),
        page.width * 72 / page.dpi,
    )
    if len(content) <= MAX_SVG_BYTES:
        return Picture(content, "svg", width)
    return Picture(encode_figure(figure, "png"), "png", width)


@use_qt()
def export_figure(scene: Scene, page: Page, path: Path, progress: Progress = ignore_progress) -> list[str]:
    """Write the plots of `scene.view` in the format that `path` names. Return what does not fit."""
    file_format = get_file_format(path)
    with open_atomic(path) as file:
        plots = create_view_plots(
            scene, page.get_style(is_vector=file_format != "png"), scale_progress(progress, 0, 0.6)
        )
        figure = build_figure(plots, page)
        file.write(encode_figure(figure, file_format, scale_progress(progress, 0.6, 1)))
        progress(1)
    return figure.list_problems()
