"""Basic controls. They never interpret text as markup, and the mouse wheel never changes their value."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QToolButton,
    QWidget,
)

from ..theme import Role
from .key_names import localise_key_names
from .layouts import make_column


def make_label(text: str = "", role: Role = Role.WindowText, *, word_wrap: bool = False) -> QLabel:
    """Return a plain-text label in the colour of `role`."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=word_wrap)
    widget.setForegroundRole(role)
    if word_wrap:  # a long word must not widen its panel
        widget.setMinimumWidth(1)
    return widget


def set_optional_text(widget: QLabel, text: str | None) -> None:
    """Set the text of `widget`, and hide it if `text` is empty."""
    widget.setText(text or "")
    widget.setVisible(bool(text))


def make_button(text: str, on_click: Callable[[], object], tooltip: str = "") -> QToolButton:
    """Return a tool button that takes the focus only from the Tab key."""
    widget = QToolButton()
    widget.setText(text)
    widget.setToolTip(localise_key_names(tooltip))
    widget.setAccessibleName(tooltip or text)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: on_click())
    return widget


def escape_mnemonics(text: str) -> str:
    """Escape the & characters in `text`, which a menu or button would read as mnemonics."""
    return text.replace("&", "&&")


class ShortcutFilter(QObject):
    """Passes Ctrl+letter shortcuts from a text box to the window; Undo too, while `editor` is unmodified."""

    def __init__(self, field: QWidget, editor: QLineEdit) -> None:
        super().__init__(field)
        self.editor = editor
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        editor_keys = "ACVXYZ" if self.editor.isModified() else "ACVX"
        is_letter = Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z
        return (
            is_letter
            and bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            and chr(event.key()) not in editor_keys
        )


class Slider(QSlider):
    """A horizontal slider from 0 to `step_count`."""

    def __init__(self, name: str, step_count: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setMaximum(step_count)
        self.setSingleStep(max(1, step_count // 100))
        self.setPageStep(step_count // 10)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def set_value(self, value: int) -> None:
        """Set the value without emitting a signal, unless the user is dragging the slider."""
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)


class SpinBox(QSpinBox):
    """An integer field that emits its value only when editing ends."""

    def __init__(self, name: str, minimum: int, maximum: int, value: int) -> None:
        super().__init__(minimum=minimum, maximum=maximum, value=value)
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.editingFinished.connect(lambda: self.lineEdit().setModified(False))
        ShortcutFilter(self, self.lineEdit())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ComboBox(QComboBox):
    """A drop-down list of (value, text). `on_select` is called only when the user selects a value."""

    def __init__(
        self, name: str, options: Iterable[tuple[object, str]], on_select: Callable[..., object]
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, the plot's keys must not select options
        self.set_options(options)
        self.activated.connect(lambda index: on_select(self._values[index]))

    def set_options(self, options: Iterable[tuple[object, str]]) -> None:
        """Replace the (value, text) pairs."""
        pairs = list(options)
        self._values = [value for value, _ in pairs]
        self.clear()
        self.addItems([text for _, text in pairs])

    def make_expanding(self) -> ComboBox:
        """Fill the available width, whatever the length of the texts. Return self."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        return self

    @property
    def value(self) -> object:
        return self._values[self.currentIndex()]

    def set_value(self, value: object) -> None:
        """Select `value`, or the first option if it is absent, without calling `on_select`."""
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class CollapsibleSection(QWidget):
    """A heading that shows or hides its body."""

    def __init__(self, title: str, body: QWidget) -> None:
        super().__init__()
        self.heading = QToolButton(autoRaise=True)
        self.heading.setText(title)
        self.heading.setAccessibleName(title)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.clicked.connect(lambda: self.set_expanded(body.isHidden()))
        self.body = body
        self.setLayout(make_column(self.heading, body, spacing=2))
        self.set_expanded(False)

    def set_expanded(self, is_expanded: bool) -> None:
        """Show or hide the body."""
        self.heading.setArrowType(Qt.ArrowType.DownArrow if is_expanded else Qt.ArrowType.RightArrow)
        self.body.setVisible(is_expanded)
