"""The middle of the window: the plot, the controls above it and the slice's controls below."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from quadrica.model.plots.registry import PLOT_TYPES

from ..controllers import editing
from ..store import Store
from ..theme import CHECKED_BUTTON_STYLE
from ..widgets.controls import ComboBox, make_button, make_label
from ..widgets.layouts import make_column, make_row
from .linked_plots import LinkedPlots
from .paint_bar import PaintBar
from .slice_bar import SliceBar
from .title_bar import TitleBar

SHADES = frozendict(regions="Flat", posterior="Posterior", density="Density")
PLOT_TITLES = frozendict({name: plot_type.title for name, plot_type in PLOT_TYPES.items()})
SECOND_PLOT_TITLES: frozendict[str | None, str] = frozendict([(None, "Nothing"), *PLOT_TITLES.items()])


class PlotPanel(QWidget):
    """`plot` is the main plot."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.plots = store, LinkedPlots(store)
        self.plot = self.plots.main
        self.plot_box = ComboBox("Plot", PLOT_TITLES.items(), lambda name: store.set_view(plot=name))
        self.beside_box = ComboBox(
            "A second plot", SECOND_PLOT_TITLES.items(), lambda name: store.set_view(beside=name)
        )
        self.shade_box = ComboBox("Shading", SHADES.items(), lambda shade: store.set_view(shade=shade))
        self.equal_axes_button = make_button(
            "1:1", self.toggle_equal_axes, "Make a unit equally long on both axes"
        )
        self.pin_button = make_button(
            "Pin", lambda: editing.toggle_pin(store), "Keep this boundary as a dashed line (P)"
        )
        for button in (self.equal_axes_button, self.pin_button):
            button.setCheckable(True)
            button.setStyleSheet(CHECKED_BUTTON_STYLE)
        for box in (self.plot_box, self.beside_box):
            box.view().setMinimumWidth(box.sizeHint().width())
            box.setMaximumWidth(box.sizeHint().width())
            box.make_expanding()
        view_controls = make_row(
            self.plot_box,
            make_button("Fit", lambda: self.plot.tool.fit_view(), "Fit the view to the classes (F)"),
            make_button("Zoom out", lambda: self.plot.tool.toggle_zoom_out(), "Zoom out ×8, and back (Z)"),
            self.equal_axes_button,
            self.pin_button,
            None,
            spacing=4,
        )
        other_controls = make_row(
            make_label("Shade"), self.shade_box, None, make_label("Beside"), self.beside_box, spacing=4
        )
        view_controls.setStretchFactor(self.plot_box, 100)
        other_controls.setStretchFactor(self.beside_box, 100)
        self._control_rows = view_controls, other_controls
        self._controls = controls = make_row(view_controls, other_controls, margin=6, spacing=4)
        self.setMinimumWidth(view_controls.minimumSize().width() + 12)
        self.slice_bar = SliceBar(store)
        self.title_bar = TitleBar(store)
        self.paint_bar = PaintBar(store)
        layout = make_column(controls, self.title_bar, self.paint_bar, self.plots, self.slice_bar, spacing=0)
        layout.setStretchFactor(self.plots, 1)
        self.setLayout(layout)
        self.title_bar.follow_store()
        store.subscribe(self, self._get_control_values, self._update_controls)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange_controls()
        super().resizeEvent(event)

    def _arrange_controls(self) -> None:
        """Stack the two groups of controls if one row would cut them."""
        for box in (self.plot_box, self.beside_box):
            box.setMinimumContentsLength(min(len(box.currentText()), 9))
        is_wide = self.width() >= 16 + sum(row.minimumSize().width() for row in self._control_rows)
        directions = self._controls.Direction
        self._controls.setDirection(directions.LeftToRight if is_wide else directions.TopToBottom)

    def toggle_equal_axes(self) -> None:
        """Switch the 1:1 aspect on or off."""
        self.store.set_view(equal_axes=not self.store.view.equal_axes)

    def _get_control_values(self) -> object:
        view = self.store.view
        return (
            view.plot,
            view.beside,
            view.shade,
            view.equal_axes,
            self.store.projection.kind,
            bool(self.store.scene.pinned),
        )

    def _update_controls(self) -> None:
        view = self.store.view
        self.plot_box.set_value(view.plot)
        self.beside_box.set_value(view.beside)
        self._arrange_controls()
        self.shade_box.set_value(view.shade)
        self.equal_axes_button.setChecked(bool(view.equal_axes))
        self.equal_axes_button.setEnabled(len(self.store.projection.axes) == 2)
        self.pin_button.setChecked(bool(self.store.scene.pinned))
