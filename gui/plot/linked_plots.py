"""The main plot, the optional one beside it, and the bar that plays a motion in both."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from ..store import Store
from ..widgets.layouts import make_column
from .play_bar import PlayBar
from .plot_view import PlotView


class LinkedPlots(QWidget):
    """Two views of one store: side by side in a wide space, and otherwise one above the other."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        self.main, self.second = self.views = PlotView(store), PlotView(store, "beside")
        self.play_bar = PlayBar(store, self)
        for view in self.views:
            self.splitter.addWidget(view)
            view.play_requested.connect(self.play_bar.toggle_playing)
        layout = make_column(self.splitter, self.play_bar, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.main)
        store.subscribe(self, lambda: store.view.beside is None, self._update_visibility)

    def _update_visibility(self) -> None:
        self.second.setHidden(self.main.store.view.beside is None)
        self.splitter.setSizes([5_400, 4_600])

    def resizeEvent(self, event: QResizeEvent) -> None:
        orientation = (
            Qt.Orientation.Horizontal if self.width() > 1.15 * self.height() else Qt.Orientation.Vertical
        )
        if orientation != self.splitter.orientation():
            self.splitter.setOrientation(orientation)
            self._update_visibility()
        super().resizeEvent(event)
