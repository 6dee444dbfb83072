"""Box layouts built from lists of items."""

from collections.abc import Sequence

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

type LayoutItem = QWidget | QLayout | None
"""None is a stretch."""


def _fill_layout(layout: QBoxLayout, items: Sequence[LayoutItem], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def make_row(*items: LayoutItem, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """Return a horizontal layout of `items`."""
    return _fill_layout(QHBoxLayout(), items, margin, spacing)


def make_column(*items: LayoutItem, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    """Return a vertical layout of `items`."""
    return _fill_layout(QVBoxLayout(), items, margin, spacing)


def wrap_layout(layout: QLayout) -> QWidget:
    """Return a widget that contains only `layout`."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget
