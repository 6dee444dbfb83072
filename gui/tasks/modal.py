"""Tasks whose result the caller waits for, behind a progress dialog."""

import time
from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QLabel, QProgressDialog, QWidget

from quadrica.model.progress import Progress

from .runner import Task, TaskCancelledError, TaskRunner

BLOCKING_SECONDS, DIALOG_DELAY_SECONDS = 0.02, 0.25
POLL_SECONDS = 0.002
"""The wait between turns of the event loop. It adds to any time for which the worker holds the GIL."""


def run_modal_task[T](parent: QWidget, title: str, compute: Callable[[Progress], T]) -> T:
    """Return the result of `compute`, or raise its exception. The Cancel button raises TaskCancelledError."""
    results: list[T] = []

    def store_result(progress: Progress) -> tuple[()]:
        results.append(compute(progress))
        return ()

    runner = TaskRunner(QCoreApplication.instance())  # a cancelled job can outlive `parent`
    runner.finished.connect(runner.deleteLater)
    task: Task[None] = runner.submit(store_result)
    if not _wait_without_dialog(runner) and not _wait_with_dialog(parent, title, runner, task):
        raise TaskCancelledError
    if task.error:
        raise task.error
    return results[0]


def _wait_without_dialog(runner: TaskRunner) -> bool:
    """Keep painting, and hold back input, for DIALOG_DELAY_SECONDS. Return whether the task ended."""
    deadline = time.perf_counter() + DIALOG_DELAY_SECONDS
    runner.wait(BLOCKING_SECONDS)
    while not runner.wait(POLL_SECONDS):
        if time.perf_counter() > deadline:
            return False
        QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    return True


def _wait_with_dialog(parent: QWidget, title: str, runner: TaskRunner, task: Task[None]) -> bool:
    """Process events until `task` ends or the user cancels it. Return whether it ended."""
    dialog = QProgressDialog(parent, maximum=1000, minimumDuration=0, autoClose=False, autoReset=False)
    dialog.setLabel(QLabel(f"{title}…", textFormat=Qt.TextFormat.PlainText))
    dialog.setWindowTitle("Quadrica")
    dialog.setMinimumWidth(360)
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    loop, timer = QEventLoop(), QTimer(dialog, interval=30)
    timer.timeout.connect(
        lambda: loop.quit() if runner.wait(0) else dialog.setValue(int(999 * task.fraction))
    )
    dialog.canceled.connect(loop.quit)
    dialog.show()
    timer.start()
    loop.exec()
    timer.stop()
    has_ended = runner.wait(0)
    runner.cancel()
    dialog.hide()
    dialog.deleteLater()
    return has_ended
