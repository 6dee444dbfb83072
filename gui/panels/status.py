"""The status bar: what is under the pointer, and the latest message."""

from html import escape

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStatusBar

from ..store import Store
from ..theme import Role, em_to_pixels
from ..widgets.controls import make_label

HINTS = {
    "marginal": "Drag a mean to move it, or the background to pan. Scroll to zoom.",
    "fisher": "Drag to pan. Scroll to zoom.",
}
DEFAULT_HINT = f"Click to add a test point. {HINTS['marginal']}"


class StatusBar(QStatusBar):
    def __init__(self, store: Store) -> None:
        super().__init__(sizeGripEnabled=False)
        self.store, self.message = store, DEFAULT_HINT
        self.pointer, self._message_label = make_label(), make_label()
        self.pointer.setMinimumWidth(em_to_pixels(self, 15))
        self.pointer.setIndent(6)
        self._message_label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.addPermanentWidget(self.pointer)
        self.addPermanentWidget(self._message_label, 1)
        self._expiry_timer = QTimer(self, singleShot=True, interval=20_000)
        self._expiry_timer.timeout.connect(lambda: self.show_message("", False))
        store.status_message_posted.connect(self.show_message)
        store.subscribe(
            self,
            lambda: (store.committed_scene, store.projection.kind, store.view.plot),
            lambda: self.show_message("", False),
        )

    def show_pointer(self, text: str) -> None:
        """Show the description `text` of the position under the pointer."""
        self.pointer.setText(text[:70])

    def show_message(self, message: str, is_error: bool) -> None:
        """Show `message` until it expires. An empty one shows the usage hint."""
        hint = (
            HINTS.get(self.store.projection.kind, DEFAULT_HINT) if self.store.view.plot == "regions" else ""
        )
        self.message = message or hint
        self._message_label.setForegroundRole(
            Role.BrightText if is_error else Role.WindowText if message else Role.PlaceholderText
        )
        self._message_label.setToolTip(f"<p>{escape(self.message)}</p>")
        self._expiry_timer.start() if message else self._expiry_timer.stop()
        self._elide_message()

    def _elide_message(self) -> None:
        self._message_label.setText(
            self.fontMetrics().elidedText(
                self.message, Qt.TextElideMode.ElideRight, self._message_label.width()
            )
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._elide_message()
