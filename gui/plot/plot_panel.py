"""The middle of the window: the plots, with the scene's title above and the slice's controls below."""

from PySide6.QtWidgets import QWidget

from ..store import Store
from ..theme import em_to_pixels
from ..widgets.layouts import make_column
from .linked_plots import LinkedPlots
from .paint_bar import PaintBar
from .slice_bar import SliceBar
from .title_bar import TitleBar


class PlotPanel(QWidget):
    """`plot` is the main plot."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.plots = LinkedPlots(store)
        self.plot = self.plots.main
        self.setMinimumWidth(em_to_pixels(self, 27))
        self.slice_bar = SliceBar(store)
        self.title_bar = TitleBar(store)
        self.paint_bar = PaintBar(store)
        layout = make_column(self.title_bar, self.paint_bar, self.plots, self.slice_bar, spacing=0)
        layout.setStretchFactor(self.plots, 1)
        self.setLayout(layout)
        self.title_bar.follow_store()
