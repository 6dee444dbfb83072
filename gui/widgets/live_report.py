"""A report view whose blocks are computed in the background."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from quadrica.model.progress import ignore_progress
from quadrica.model.reports.blocks import Block, Paragraph

from ..store import Store
from ..tasks.latest import LatestTask
from ..tasks.runner import Job
from .layouts import make_column
from .report_view import ReportView


class LiveReport(QWidget):
    """Outdated blocks are greyed, and nothing is computed while the report is hidden.

    `get_inputs` and `create_job` are those of LatestTask. While `is_fast` returns True, the job runs on the
    main thread when the view renders.
    """

    def __init__(
        self,
        store: Store,
        name: str,
        get_inputs: Callable[[], object],
        create_job: Callable[[], Job[list[Block]]],
        is_fast: Callable[[], bool] = lambda: False,
    ) -> None:
        super().__init__()
        self.store, self._create_job, self._is_fast, self._is_shown = store, create_job, is_fast, False
        self._task: LatestTask[list[Block]] = LatestTask(
            self,
            store,
            lambda: (get_inputs(), store.digit_count) if self._is_shown and not is_fast() else None,
            create_job,
        )
        self.report_view = ReportView(store, name, self._get_blocks)
        self._displayed_blocks: list[Block] | None = None
        self._progress_bar = QProgressBar(maximum=100, textVisible=False)
        self._progress_bar.setAccessibleName(f"{name}: progress")
        self._progress_bar.setFixedHeight(4)
        policy = self._progress_bar.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._progress_bar.setSizePolicy(policy)
        self._progress_bar.hide()
        self._progress_timer = QTimer(self, interval=300)
        self._progress_timer.timeout.connect(self._update_progress)
        self.setLayout(make_column(self._progress_bar, self.report_view, spacing=0))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._task.changed.connect(self._update_view)
        store.subscribe(self, lambda: self._is_shown and is_fast() and (get_inputs(),), self._update_view)

    @property
    def is_finished(self) -> bool:
        """Whether the blocks are current and final."""
        return self._is_fast() or self._task.is_finished

    def _get_blocks(self) -> list[Block]:
        if self._is_fast():
            return list(self._create_job()(ignore_progress))[-1]
        return [Paragraph("Working it out…")] if self._task.value is None else self._task.value

    def _update_view(self) -> None:
        if not self._is_shown:
            return
        blocks = [] if self._is_fast() else self._task.value  # a new list, so a fast job always refreshes
        if blocks is not self._displayed_blocks:
            self._displayed_blocks = blocks
            self.report_view.refresh()
        self.report_view.set_stale(not (self._is_fast() or self._task.is_current))

    def _update_progress(self) -> None:
        self._progress_bar.setVisible(not self.is_finished and not self.store.is_previewing)
        self._progress_bar.setValue(max(3, int(100 * self._task.fraction)))

    def showEvent(self, event: QShowEvent) -> None:
        self._is_shown = True
        self._progress_timer.start()
        self.store.notify()

    def hideEvent(self, event: QHideEvent) -> None:
        self._is_shown = False
        self._progress_timer.stop()
        self.store.notify()
