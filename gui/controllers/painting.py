"""Switching the tool that paints rows on and off."""

from PySide6.QtWidgets import QToolButton, QWidget

from ..store import Store
from ..theme import CHECKED_BUTTON_STYLE
from ..widgets.controls import make_button


def toggle_painting(store: Store) -> None:
    """Leave the paint tool, or enter it in a view that shows the rows."""
    if not store.is_painting:
        view, scene = store.view, store.scene
        store.set_view(
            plot=view.plot if view.beside == "regions" else "regions",
            projection="marginal" if store.projection.is_slice else view.projection,
            layers=view.layers | {"data"},
            estimate=view.estimate or not scene.data,
        )
    store.set_painting(not store.is_painting)


def make_paint_button(owner: QWidget, store: Store) -> QToolButton:
    """Return a button that toggles painting, and is checked while it is on."""
    button = make_button("Paint", lambda: toggle_painting(store), "Paint rows on the plot, or drag them (B)")
    button.setCheckable(True)
    button.setStyleSheet(CHECKED_BUTTON_STYLE)
    store.subscribe(owner, lambda: store.is_painting, lambda: button.setChecked(store.is_painting))
    return button
