"""The tool of the pairs plot."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

lazy from quadrica.model.plots.pairs import PairsPlot

from .base import Tool


class PairsTool(Tool):
    """A click on a panel shows its two features in the Regions plot."""

    def _find_axes(self, position: QPointF) -> tuple[int, int] | None:
        plot, pixel = self.canvas.axes.plot, self.canvas.map_to_pixel(position)
        assert isinstance(plot, PairsPlot)
        for panel in plot.arrange_panels(self.canvas.axes.viewport):
            x, y = pixel - panel.origin
            if 0 <= x < panel.viewport.width and 0 <= y < panel.viewport.height:
                return panel.axes
        return None

    def press(self, event: QMouseEvent) -> bool:
        if axes := self._find_axes(event.position()):
            view = self.store.view
            name = view.plot if "regions" in (view.plot, view.beside) else "regions"
            self.store.set_view(plot=name, axes=axes, projection="marginal", limits=None, equal_axes=None)
        return False

    def hover(self, position: QPointF | None) -> str:
        axes = None if position is None else self._find_axes(position)
        self.canvas.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if axes else Qt.CursorShape.ArrowCursor
        )
        names = self.store.scene.features
        return f"Click to open {names[axes[1]]} against {names[axes[0]]}" if axes else ""
