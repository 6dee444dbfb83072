"""The main plot, and the optional one beside it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from ..store import Store
from .plot_view import PlotView


class LinkedPlots(QSplitter):
    """Two views of one store: side by side in a wide space, and otherwise one above the other."""

    def __init__(self, store: Store) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.main, self.second = self.views = PlotView(store), PlotView(store, "beside")
        for view in self.views:
            self.addWidget(view)
        store.subscribe(self, lambda: store.view.beside is None, self._update_visibility)

    def _update_visibility(self) -> None:
        self.second.setHidden(self.main.store.view.beside is None)
        self.setSizes([5_400, 4_600])

    def resizeEvent(self, event: QResizeEvent) -> None:
        orientation = (
            Qt.Orientation.Horizontal if self.width() > 1.15 * self.height() else Qt.Orientation.Vertical
        )
        if orientation != self.orientation():
            self.setOrientation(orientation)
            self._update_visibility()
        super().resizeEvent(event)
