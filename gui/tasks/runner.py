"""The task runner, which starts every background thread."""

import contextvars
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

from PySide6.QtCore import QObject, Qt, Signal

from quadrica.model.progress import Progress

type Job[T] = Callable[[Progress], Iterable[T]]
"""Yields successively more complete results."""
MAX_PAUSE_SECONDS = 0.2
_may_run = threading.Event()
_may_run.set()


@contextmanager
def pause_tasks() -> Iterator[None]:
    """Hold workers at their next progress report, so that the main thread has the GIL and a core."""
    _may_run.clear()
    try:
        yield
    finally:
        _may_run.set()


class TaskCancelledError(Exception):
    """The user, or newer input, stopped a task."""


class Task[T]:
    """One execution of `job`. `key` identifies its inputs."""

    def __init__(self, job: Job[T], key: object = None) -> None:
        self.job, self.key = job, key
        self.fraction = 0.0
        self.is_cancelled = False
        self.error: BaseException | None = None

    def report_progress(self, fraction: float) -> None:
        """The job's `Progress` callback. Raises TaskCancelledError once the task is cancelled."""
        self.fraction = fraction
        _may_run.wait(MAX_PAUSE_SECONDS)
        if self.is_cancelled:
            raise TaskCancelledError

    def raise_failure(self) -> None:
        """Raise the exception that ended the job, unless it is a cancellation."""
        if self.error and not isinstance(self.error, TaskCancelledError):
            raise self.error


class _TaskThread(threading.Thread):
    def __init__(self, task: Task[Any], execute: Callable[[Task[Any]], None]) -> None:
        super().__init__(target=execute, args=[task], daemon=True, context=contextvars.copy_context())
        self.task = task


class TaskRunner(QObject):
    """Runs one task at a time. The latest submission wins, and signals are emitted on the main thread."""

    is_synchronous: ClassVar[bool] = False
    """For tests: `submit` runs the job on the calling thread, and emits its signals before it returns."""
    result_ready = Signal(object, object)
    """The task, and a value that its job yielded."""
    finished = Signal(object)
    """The task, after it completed, failed or was cancelled."""
    _callback_posted = Signal(object)

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self.running_task: Task[Any] | None = None
        self._pending_task: Task[Any] | None = None
        self._thread: _TaskThread | None = None
        self._callback_posted.connect(self._run_callback, Qt.ConnectionType.QueuedConnection)

    def submit[T](self, job: Job[T], key: object = None) -> Task[T]:
        """Cancel earlier tasks, and start `job` as soon as the running one has ended."""
        self.cancel()
        task = self._pending_task = Task(job, key)
        self._start_pending_task()
        return task

    def cancel(self) -> None:
        """Drop the pending task, and stop the running one at its next progress report."""
        self._pending_task = None
        if self.running_task:
            self.running_task.is_cancelled = True

    def wait(self, timeout: float | None = None) -> bool:
        """Block until the running job ends, for at most `timeout` seconds. Return whether it has ended."""
        if self._thread:
            self._thread.join(timeout)
        return not (self._thread and self._thread.is_alive())

    def _start_pending_task(self) -> None:
        if self.running_task or not (task := self._pending_task):
            return
        self.running_task, self._pending_task = task, None
        if self.is_synchronous:
            self._execute(task)
        else:
            self._thread = _TaskThread(task, self._execute)
            self._thread.start()

    def _execute(self, task: Task[Any]) -> None:
        try:
            for value in task.job(task.report_progress):
                self._post_callback(self.result_ready.emit, task, value)
                task.report_progress(0)
        except BaseException as error:  # `raise_failure` raises it on the main thread
            task.error = error
        self._post_callback(self._finish_task, task)

    def _post_callback(self, callback: Callable[..., object], *arguments: object) -> None:
        if threading.current_thread() is threading.main_thread():
            callback(*arguments)
        else:
            with suppress(RuntimeError):  # the runner was destroyed with its parent
                self._callback_posted.emit(lambda: callback(*arguments))

    def _run_callback(self, callback: Callable[[], object]) -> None:
        callback()

    def _finish_task(self, task: Task[Any]) -> None:
        self.wait()
        self.running_task = self._thread = None
        self.finished.emit(task)
        self._start_pending_task()


def cancel_all_tasks(timeout: float = 3.0) -> None:
    """Cancel the running task of every runner, and wait at most `timeout` seconds for each."""
    threads = [thread for thread in threading.enumerate() if isinstance(thread, _TaskThread)]
    for thread in threads:
        thread.task.is_cancelled = True
    for thread in threads:
        thread.join(timeout)
