"""The tab that stands in for the answer tabs while the answers are hidden."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from quadrica.model.reports.blocks import Block, make_heading
lazy from quadrica.model.reports.exercises import list_default_questions
lazy from quadrica.model.reports.working.givens import describe_givens

from ..store import Store
from ..widgets.controls import make_button, set_optional_text
from ..widgets.layouts import make_column, make_row
from ..widgets.report_view import ReportView
from ..widgets.typeset_text import MathLabel

MAX_SHOWN_ENTRIES = 1000
"""Of the covariance matrices. More would be slow to lay out."""


class ExercisePanel(QWidget):
    """It adds itself to `tabs` in place of all the others, for as long as the store hides the answers."""

    def __init__(self, store: Store, tabs: QTabWidget) -> None:
        super().__init__(tabs)
        self.hide()
        self.store, self._tabs, self._previous_index = store, tabs, 0
        self.report_view = ReportView(store, "Exercise", self._get_blocks)
        button = make_button("Show the answers (H)", store.toggle_answers, "Show the answers")
        self.question = MathLabel()
        self.setLayout(make_column(self.question, self.report_view, make_row(None, button), margin=6))
        store.subscribe(
            self,
            lambda: store.hides_answers and store.scene.question,
            lambda: set_optional_text(self.question, store.scene.question if store.hides_answers else ""),
        )
        shortcut = QShortcut(QKeySequence("H"), tabs, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.activated.connect(store.toggle_answers)
        store.subscribe(self, lambda: store.hides_answers, lambda: shortcut.setEnabled(store.hides_answers))
        store.subscribe(self, lambda: (store.hides_answers, bool(store.scene.data)), self._update_tabs)
        store.subscribe(self, lambda: store.hides_answers and store.scene, self.report_view.refresh)

    def _get_blocks(self) -> list[Block]:
        scene = self.store.scene
        givens = describe_givens(scene, scene.covariance_entry_count <= MAX_SHOWN_ENTRIES)
        return (
            givens if scene.question else [*givens, make_heading("Questions"), *list_default_questions(scene)]
        )

    def _update_tabs(self) -> None:
        tabs, is_hidden = self._tabs, self.store.hides_answers
        was_hidden = tabs.indexOf(self) >= 0
        if is_hidden and not was_hidden:
            self._previous_index = tabs.currentIndex()
            tabs.setCurrentIndex(tabs.addTab(self, "Exercise"))
        elif was_hidden and not is_hidden:
            tabs.removeTab(tabs.indexOf(self))
        for index in range(tabs.count() - is_hidden):
            is_applicable = bool(self.store.scene.data) or tabs.tabText(index) != "Rows"
            tabs.setTabVisible(index, is_applicable and not is_hidden)
        if was_hidden and not is_hidden:
            tabs.setCurrentIndex(self._previous_index if tabs.isTabVisible(self._previous_index) else 0)
