"""The left panel: features, a card for each class, the shared covariance and the decision."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QWidget

lazy from quadrica.model.document import fitting as fitted

from ..controllers import editing
from ..store import Store
from ..theme import Role, em_to_pixels, scale_font
from ..widgets.buffered_table import make_problem_label
from ..widgets.controls import CollapsibleSection, make_button, make_label
from ..widgets.covariance_table import MAX_CARD_ORDER
from ..widgets.layouts import make_column, make_row, wrap_layout
from ..widgets.prior_cell import PriorBuffer
from .class_card import Card, ClassCard, CovarianceBlock
from .decision import DecisionPanel
from .features import FeaturesPanel


class ClassesPanel(QWidget):
    """The cards scroll, and the Decision section stays in view below them."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.scroll_area = QScrollArea(widgetResizable=True)
        self.setAccessibleName("Classes")
        self.store = store
        self.cards: list[ClassCard] = []
        self.priors = PriorBuffer(store)
        self.priors.setParent(self)
        self.features, self.decision = FeaturesPanel(store), DecisionPanel(store)
        self.features_section, self.decision_section = (
            CollapsibleSection("Features", self.features),
            CollapsibleSection("Decision", self.decision),
        )
        self.shared, self._shared_card = CovarianceBlock(store, 0), Card()
        self.shared.table.setAccessibleName("Shared covariance")
        self._shared_title = title = make_label()
        title.setFont(scale_font(title.font(), bold=True))
        parts = (
            make_row(title, None, self.shared.matrix_button),
            self.shared.table,
            self.shared.summary,
            make_problem_label(self.shared.table.edit_buffer),
            self.shared.offer_button,
        )
        self._shared_card.setLayout(make_column(*parts, margin=8, spacing=4))
        self._card_layout = make_column()
        self._add_button = make_button("+ Class", lambda: editing.add_class(store), "Add a class")
        self._equal_priors_button = make_button("Equal priors", self.set_equal_priors)
        self._data_priors_button = make_button(
            "From data", self._set_priors_from_data, "Set the priors to the class proportions of the data"
        )
        body = make_column(
            self.features_section,
            self._card_layout,
            make_problem_label(self.priors),
            self._shared_card,
            make_row(self._add_button, self._equal_priors_button, self._data_priors_button, None),
            None,
            margin=8,
        )
        self.scroll_area.setWidget(wrap_layout(body))
        self.scroll_area.setFrameShape(QFrame.Shape.NoFrame)
        self.scroll_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroll_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        divider = QFrame(frameShape=QFrame.Shape.HLine)
        divider.setFixedHeight(1)
        divider.setForegroundRole(Role.Mid)
        footer = make_column(self.decision_section)
        footer.setContentsMargins(8, 2, 8, 2)
        layout = make_column(self.scroll_area, divider, footer, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        store.subscribe(self, lambda: len(store.scene.classes), self._update_cards)
        store.subscribe(
            self, lambda: (store.scene.case.shared, store.scene.features), self._update_shared_covariance
        )
        store.subscribe(
            self,
            self._has_decision_settings,
            lambda: self.decision_section.set_expanded(True) if self._has_decision_settings() else None,
        )
        store.subscribe(
            self,
            lambda: store.selected_class,
            lambda: QTimer.singleShot(0, self, self._scroll_to_selected_class),
        )
        store.subscribe(
            self,
            lambda: bool(store.scene.data),
            lambda: self._data_priors_button.setVisible(bool(store.scene.data)),
        )
        store.scene_opened.connect(self._reset_sections)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._select_focused_class)

    def _has_decision_settings(self) -> bool:
        return self.store.scene.rule.has_costs or bool(self.store.scene.rule.operating_point)

    def _reset_sections(self) -> None:
        self.features_section.set_expanded(False)
        self.decision_section.set_expanded(self._has_decision_settings())

    def set_equal_priors(self) -> None:
        """Clear every typed prior."""
        self.store.commit_pending_edit()
        self.priors.set_value(np.full((len(self.store.scene.classes), 1), math.nan), is_final=True)

    def _set_priors_from_data(self) -> None:
        if self.store.try_edit("Set priors from data", fitted.set_priors_from_data):
            self.priors.discard()  # invalid typed priors, also if the scene's priors did not change

    def _update_cards(self) -> None:
        count = len(self.store.scene.classes)
        while len(self.cards) < count:
            self.cards.append(ClassCard(self.store, len(self.cards), self.priors))
            self._card_layout.addWidget(self.cards[-1])
        for index, card in enumerate(self.cards):
            card.setVisible(index < count)
        fields = [field for card in self.cards for field in card.tab_order]
        trailing_widgets = (
            *self.shared.tab_order,
            self._add_button,
            self._equal_priors_button,
            self._data_priors_button,
            self.decision_section.heading,
            *self.decision.tab_order,
        )
        for first, second in pairwise([self.features.names, *fields, *trailing_widgets]):
            QWidget.setTabOrder(first, second)
        self._distribute_width()

    def _distribute_width(self) -> None:
        max_width = self.width() - self.scroll_area.verticalScrollBar().sizeHint().width() - 16
        for card in self.cards[: len(self.store.scene.classes)]:
            card.set_max_width(max_width)
        self.shared.table.set_max_width(max_width - 16)
        self.decision.costs.table.set_max_width(self.width() - 16)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._distribute_width()
        super().resizeEvent(event)

    def _update_shared_covariance(self) -> None:
        scene = self.store.scene
        self._shared_card.setVisible(scene.case.shared)
        self._shared_title.setText(f"{'σ²' if len(scene.features) == 1 else 'Σ'}, shared by all classes")
        self.shared.table.verticalHeader().setVisible(len(scene.features) > MAX_CARD_ORDER)
        self.shared.table.edit_buffer.changed.emit()
        self.setMinimumWidth(self._compute_min_width())
        self.features_section.heading.setText(f"Features ({len(scene.features)})")

    def _compute_min_width(self) -> int:
        """Return the width at which a card shows the features' names whole, within a limit."""
        features, narrow_width = self.store.scene.features, em_to_pixels(self, 25.6)
        if len(features) <= MAX_CARD_ORDER:
            return narrow_width
        name_width = max(map(self.fontMetrics().horizontalAdvance, features))
        return min(max(name_width + em_to_pixels(self, 17.5), narrow_width), em_to_pixels(self, 37.5))

    def _scroll_to_selected_class(self) -> None:
        index, focused = self.store.selected_class, QApplication.focusWidget()
        if index is not None and not (focused and self.cards[index].isAncestorOf(focused)):
            self.scroll_area.ensureWidgetVisible(self.cards[index], 0, 8)

    def _select_focused_class(self, old: QWidget | None, new: QWidget | None) -> None:
        if new is not None and self.scroll_area.isAncestorOf(new):
            self.scroll_area.ensureWidgetVisible(new, 0, 8)
            for card in self.cards:
                if card.isAncestorOf(new) and card.class_index < len(self.store.scene.classes):
                    self.store.select_class(card.class_index)
