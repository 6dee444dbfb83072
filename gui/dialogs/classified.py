"""The result of classifying a table."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QWidget

from quadrica.model.document.tables.classification import Classification
from quadrica.model.formatting import format_count
from quadrica.model.reports.study.classification import describe_classification

from ..store import Store
from ..theme import em_to_pixels
from ..widgets.controls import ComboBox, make_label
from ..widgets.layouts import make_column, make_row, wrap_layout
from ..widgets.messages import make_dialog_buttons, report_input_errors
from ..widgets.report_view import ReportView

MISSING_POLICIES = frozendict(
    skip="Skip", marginalise="Classify by the features present", impute="Fill with the training mean"
)


class ClassifiedDialog(QDialog):
    """Shows `classification`. Accepting the dialog asks for its rows to be saved.

    `reclassify` returns the classification under another key of MISSING_POLICIES.
    """

    def __init__(
        self,
        parent: QWidget,
        store: Store,
        classification: Classification,
        reclassify: Callable[[str], Classification],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Classified table")
        self.classification, self._reclassify = classification, reclassify
        self.report_view = ReportView(store, "Outcome", lambda: describe_classification(self.classification))
        self.missing = ComboBox("Rows that lack features", MISSING_POLICIES.items(), self._set_missing_policy)
        self.missing.set_value(classification.missing)
        caption = make_label(f"{format_count(classification.incomplete_count, 'row')} with missing features:")
        missing_row = wrap_layout(make_row(caption, self.missing, None))
        buttons, _ = make_dialog_buttons(self, "Save as CSV…", "Close")
        self.setLayout(make_column(self.report_view, missing_row, buttons, margin=10))
        missing_row.setVisible(classification.incomplete_count > 0)
        action_count = len(classification.model.action_names)
        size = QSize(
            em_to_pixels(self, max(50, 12 + 4 * action_count)), em_to_pixels(self, 28 + 1.6 * action_count)
        )
        self.resize(size.boundedTo(self.screen().availableSize() * 0.9))

    def _set_missing_policy(self, policy: str) -> None:
        with report_input_errors(self):
            self.classification = self._reclassify(policy)
            self.report_view.refresh()
        self.missing.set_value(self.classification.missing)
