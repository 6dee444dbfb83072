"""Text with mathematics on the screen. Typst sets it, as it does in documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from quadrica.model.reports.blocks import Block, Paragraph
from quadrica.model.reports.user_text import parse_user_text, split_paragraphs
lazy from quadrica.model.reports.writers.typst import TypstDocument

from ..theme import Role, get_colour

TEXT_WIDTH_FACTOR = 1.2
"""The screen's font is this much wider than that of documents, for which table widths are estimated."""


@dataclass(frozen=True)
class TextFrame:
    """The font, colours and size of an image of text, in device pixels. A `height` of None is unlimited."""

    font: str
    font_size: float
    is_bold: bool
    text_colour: str
    muted_colour: str
    width: int
    height: int | None
    pixel_ratio: float


def get_text_frame(widget: QWidget, has_height: bool) -> TextFrame:
    """Return the frame that fills `widget`, with the widget's font and colours."""
    font, ratio = widget.fontInfo(), widget.devicePixelRatioF()
    width, height = (max(1, int(length * ratio)) for length in (widget.width(), widget.height()))
    colours = get_colour(widget, widget.foregroundRole()), get_colour(widget, Role.PlaceholderText)
    size = font.pixelSize() * ratio
    return TextFrame(font.family(), size, font.bold(), *colours, width, height if has_height else None, ratio)


def render_text(steps: Sequence[Sequence[Block]], frame: TextFrame) -> QImage:
    """Return a transparent image of the last of `steps` that fit in `frame`. It can run on any thread."""
    if not steps:
        return QImage()
    document, width = TypstDocument(), frame.width / frame.font_size / TEXT_WIDTH_FACTOR
    fields = {**vars(frame), "steps": [document.convert_items(step, width) for step in steps]}
    image = QImage.fromData(document.compile_screen_text(fields | {"width_factor": TEXT_WIDTH_FACTOR}))
    image.setDevicePixelRatio(frame.pixel_ratio)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


@lru_cache(maxsize=32)
def _render_user_text(text: str, frame: TextFrame) -> QImage:
    return render_text([split_paragraphs(text) or [Paragraph("")]], frame)


class MathLabel(QLabel):
    """A wrapped label for a title, note or question. Text without a `$…$` formula is drawn as it is."""

    def __init__(self, role: Role = Role.WindowText) -> None:
        self._has_formula = False
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setForegroundRole(role)
        self.setMinimumWidth(1)

    def _get_image(self) -> QImage:
        return _render_user_text(self.text(), get_text_frame(self, has_height=False))

    def setText(self, text: str) -> None:
        self._has_formula = not isinstance(parse_user_text(text), str)
        super().setText(text)

    def heightForWidth(self, width: int) -> int:
        """Layouts try many widths, so an image is measured only at the actual one."""
        if self._has_formula and self.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            return round(self._get_image().deviceIndependentSize().height())
        return super().heightForWidth(width)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 1) if self._has_formula else super().minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._has_formula and event.size().width() != event.oldSize().width():
            self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._has_formula:
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._get_image())
