import threading
import time

import pytest

from quadrica.gui.tasks.runner import Task, TaskCancelledError, TaskRunner, pause_tasks


def record_signals(runner):
    results, finished_tasks = [], []
    runner.result_ready.connect(lambda task, value: results.append((value, threading.current_thread())))
    runner.finished.connect(finished_tasks.append)
    return results, finished_tasks


def test_latest_submission_cancels_the_running_and_pending_tasks(qtbot):
    def run_until_cancelled(progress):
        for _ in range(1000):
            progress(0.5)
            time.sleep(0.002)
        yield "first"

    runner = TaskRunner(None)
    results, finished_tasks = record_signals(runner)
    first = runner.submit(run_until_cancelled)
    runner.submit(lambda _: ["second"])
    last = runner.submit(lambda _: ["partial", "final"])
    qtbot.waitUntil(lambda: last in finished_tasks)
    assert results == [("partial", threading.main_thread()), ("final", threading.main_thread())]
    assert (finished_tasks, type(first.error), last.error) == ([first, last], TaskCancelledError, None)


def test_synchronous_mode_reports_results_and_failure_before_submit_returns(monkeypatch):
    monkeypatch.setattr(TaskRunner, "is_synchronous", True)
    runner = TaskRunner(None)
    results, finished_tasks = record_signals(runner)
    task = runner.submit(lambda _: (1 / divisor for divisor in (2, 0)))
    assert (results, finished_tasks) == ([(0.5, threading.main_thread())], [task])
    with pytest.raises(ZeroDivisionError):
        task.raise_failure()


def test_paused_worker_waits_at_its_progress_report(monkeypatch):
    monkeypatch.setattr("quadrica.gui.tasks.runner.MAX_PAUSE_SECONDS", 60)
    worker = threading.Thread(target=Task(None).report_progress, args=[0.5])
    with pause_tasks():
        worker.start()
        worker.join(0.05)
        assert worker.is_alive()
    worker.join(10)
    assert not worker.is_alive()
