"""The interface of a mouse tool."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QMenu

from quadrica.model.arrays import Floats
from quadrica.model.plotting.artists import Artist

from ..canvas import Canvas


class Tool:
    """Ignores all input. Positions are in the coordinates of `canvas`."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas, self.store = canvas, canvas.store

    def press(self, event: QMouseEvent) -> bool:
        """Handle a left press in the plot area. Return whether it starts a drag."""
        return False

    def accepts_double_click(self, position: QPointF) -> bool:
        """Return whether the second press of a double click counts as a press."""
        return True

    def drag(self, event: QMouseEvent) -> None:
        """Handle a move during a drag."""

    def release(self) -> None:
        """Finish a drag."""

    def end_drag(self) -> None:
        """Forget any drag, without committing or cancelling its preview."""

    def cancel(self) -> bool:
        """Leave any pending mode on Esc. Return whether there was one."""
        return False

    def hover(self, position: QPointF | None) -> str:
        """Return a description of `position`, which is None outside the plot area."""
        return ""

    def scroll(self, event: QWheelEvent) -> None:
        """Handle the mouse wheel."""

    def zoom(self, factor: float, position: QPointF | None = None) -> None:
        """Multiply the visible range by `factor`, about `position` or the centre."""

    def toggle_zoom_out(self) -> None:
        """Zoom out eightfold, or back."""

    def fit_view(self) -> None:
        """Restore the default view."""

    def nudge(self, offset: Floats, pans: bool) -> None:
        """Handle an arrow key that moves by `offset` (2,) pixels. `pans` says that Ctrl is held."""

    def fill_context_menu(self, menu: QMenu, position: QPointF) -> None:
        """Add the commands that apply at `position` to `menu`."""

    def build_overlay(self) -> list[Artist]:
        """Return the tool's own artists, which only the screen shows."""
        return []
