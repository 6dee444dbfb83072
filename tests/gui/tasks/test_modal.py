import threading
import time

import pytest
from driver import click_button
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from quadrica.gui.tasks.modal import run_modal_task
from quadrica.gui.tasks.runner import TaskCancelledError


def test_long_task_shows_progress_and_can_be_cancelled(app):
    stopped = threading.Event()

    def run_until_cancelled(progress):
        try:
            while True:
                progress(0.5)
                time.sleep(0.005)
        finally:
            stopped.set()

    QTimer.singleShot(300, lambda: click_button(QApplication.activeModalWidget(), "Cancel"))
    with pytest.raises(TaskCancelledError):
        run_modal_task(app.window, "Working", run_until_cancelled)
    assert stopped.wait(5)
