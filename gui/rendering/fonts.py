"""Measuring and drawing the text of figures. It is never interpreted as markup."""

import unicodedata
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QGuiApplication,
    QPaintEngine,
    QPainter,
    QPainterPath,
)

from quadrica.model.plotting.artists import Text
from quadrica.model.plotting.text_layout import BASELINE, LINE_HEIGHT

from .primitives import get_brush, get_pen


def select_figure_family(system_family: str) -> str:
    """Return the font family of figures. That of macOS starts with a dot, and no SVG viewer can load it."""
    return "Helvetica Neue" if system_family.startswith(".") else system_family


@lru_cache(maxsize=64)
def _get_font(size: float, is_bold: bool) -> QFont:
    font = QFont(select_figure_family(QFontInfo(QGuiApplication.font()).family()))
    font.setPixelSize(max(1, round(size)))
    font.setBold(is_bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # equal widths on every device
    return font


@lru_cache(maxsize=4096)
def measure_text(text: str, size: float, is_bold: bool) -> float:
    """Return the width of `text` in pixels, at the font size `size`."""
    return QFontMetricsF(_get_font(size, is_bold)).horizontalAdvance(text)


def _has_right_to_left_text(text: str) -> bool:
    directions = ("R", "AL", "RLE", "RLO", "RLI")
    return not text.isascii() and any(
        unicodedata.bidirectional(character) in directions for character in text
    )


def paint_text(painter: QPainter, artist: Text) -> None:
    """Draw `artist`, with its background if it has one."""
    if artist.is_vertical:
        painter.save()
        painter.translate(artist.x, artist.y)
        painter.rotate(-90)
        paint_text(painter, replace(artist, x=0, y=0, is_vertical=False))
        painter.restore()
        return
    size, font, width = (
        artist.size,
        _get_font(artist.size, artist.is_bold),
        measure_text(artist.text, artist.size, artist.is_bold),
    )
    origin = QPointF(artist.x - artist.anchor * width, artist.y + BASELINE * size)
    if artist.background_colour:
        box = QRectF(origin.x() - 0.2 * size, artist.y, width + 0.4 * size, LINE_HEIGHT * size)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(get_brush(artist.background_colour, 0.75))
        painter.drawRoundedRect(box, 0.25 * size, 0.25 * size)
    if _has_right_to_left_text(artist.text) and painter.paintEngine().type() == QPaintEngine.Type.SVG:
        # Qt writes each bidirectional run without its direction, so a viewer would reverse brackets.
        outline = QPainterPath()
        outline.setFillRule(Qt.FillRule.WindingFill)
        outline.addText(origin, font, artist.text)
        painter.fillPath(outline, QColor(artist.colour))
        return
    painter.setFont(font)
    painter.setPen(get_pen(artist.colour, 1))
    painter.drawText(origin, artist.text)
