"""A list of buttons that wraps onto further lines."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QScrollArea, QWidget

from .controls import escape_mnemonics

SPACING, MAX_VISIBLE_LINES = 6, 3


class WrappingButtons(QScrollArea):
    """It is hidden while it has no buttons, and scrolls if they need over MAX_VISIBLE_LINES."""

    clicked = Signal(int)
    """The index of the button."""

    def __init__(self) -> None:
        super().__init__()
        self._content, self._buttons, self._visible_count = QWidget(), list[QPushButton](), 0
        self.setWidget(self._content)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def set_texts(self, texts: Sequence[str]) -> None:
        """Show a button for each of `texts`. Buttons are reused, because the caller may be a slot of one."""
        for index in range(len(self._buttons), len(texts)):
            self._buttons.append(button := QPushButton(self._content, autoDefault=False))
            button.clicked.connect(partial(self._emit_click, index))
        for button, text in zip(self._buttons, texts):
            button.setText(escape_mnemonics(text))
        for index, button in enumerate(self._buttons):
            button.setVisible(index < len(texts))
        self._visible_count = len(texts)
        self.setVisible(bool(texts))
        self._arrange_buttons()

    def _emit_click(self, index: int) -> None:
        self.clicked.emit(index)

    def _arrange_buttons(self) -> None:
        if not (buttons := self._buttons[: self._visible_count]):
            return
        width = self.width() - self.verticalScrollBar().sizeHint().width()
        x, y, height = 0, 0, buttons[0].sizeHint().height()
        for button in buttons:
            button_width = min(button.sizeHint().width(), width)
            if x + button_width > width:
                x, y = 0, y + height + SPACING
            button.setGeometry(x, y, button_width, height)
            x += button_width + SPACING
        self._content.resize(width, y + height)
        self.setFixedHeight(min(y, (MAX_VISIBLE_LINES - 1) * (height + SPACING)) + height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange_buttons()
