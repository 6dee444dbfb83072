"""A background result that is recomputed whenever its inputs in the store change."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from ..store import Store
from .runner import Job, Task, TaskRunner

SHORT_TASK_SECONDS = 0.1
"""During a drag, a younger task is not cancelled, because otherwise no result would ever arrive."""


class LatestTask[T](QObject):
    """Keeps `value` computed for the latest inputs, until `owner` is destroyed.

    Args:
        get_inputs: Returns what the value depends on, or None while the value is not needed.
        create_job: Captures the inputs on the main thread, and returns the job that computes the value.
    """

    changed = Signal()

    def __init__(
        self, owner: QObject, store: Store, get_inputs: Callable[[], object], create_job: Callable[[], Job[T]]
    ) -> None:
        super().__init__(owner)
        self.value: T | None = None
        self._store, self._get_inputs, self._create_job = store, get_inputs, create_job
        self._value_inputs: object = None
        self._is_value_final = False
        self._start_time = 0.0
        self._runner = TaskRunner(self)
        self._runner.result_ready.connect(self._store_result)
        self._runner.finished.connect(self._finish_task)
        self._start_timer = QTimer(self, singleShot=True)
        self._start_timer.timeout.connect(self._start_task)
        store.subscribe(self, get_inputs, self._invalidate)

    @property
    def is_current(self) -> bool:
        """Whether `value` belongs to the current inputs. It may still be partial."""
        return self.value is not None and self._value_inputs == self._get_inputs()

    @property
    def is_finished(self) -> bool:
        """Whether `value` is current and final."""
        return self._is_value_final and self.is_current

    @property
    def fraction(self) -> float:
        """The progress of the running task."""
        return task.fraction if (task := self._runner.running_task) else 0.0

    def _invalidate(self) -> None:
        if not self._store.is_previewing or time.perf_counter() - self._start_time > SHORT_TASK_SECONDS:
            self._runner.cancel()
        if not self._start_timer.isActive():
            self._start_timer.start(0)
        self.changed.emit()

    def _start_task(self) -> None:
        inputs = self._get_inputs()
        if not (self._runner.running_task or inputs is None or self.is_finished):
            self._start_time = time.perf_counter()
            self._runner.submit(self._create_job(), inputs)

    def _store_result(self, task: Task[T], value: T) -> None:
        self.value, self._value_inputs, self._is_value_final = value, task.key, False
        self.changed.emit()

    def _finish_task(self, task: Task[T]) -> None:
        task.raise_failure()
        if not task.error:
            self._is_value_final = True
            self.changed.emit()
        # Python runs one thread at a time, so a pause between tasks keeps a drag smooth.
        pause_seconds = min(0.06 + 4 * (time.perf_counter() - self._start_time), 0.4)
        self._start_timer.start(int(1000 * pause_seconds) if self._store.is_previewing else 0)
