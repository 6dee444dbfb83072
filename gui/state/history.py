"""The undo history: immutable scenes, bounded in bytes."""

import sys
from dataclasses import dataclass

import numpy as np

from quadrica.model.document.scene import Scene

MAX_HISTORY_BYTES = 128_000_000


def _measure_allocations(scene: Scene) -> dict[int, int]:
    """Map the id of each object that `scene` retains, cached factorisations included, to its byte count."""
    byte_counts: dict[int, int] = {}
    stack: list[object] = [scene]
    while stack:
        value = stack.pop()
        if id(value) in byte_counts:
            continue
        byte_counts[id(value)] = sys.getsizeof(value)  # includes an array's buffer only if it owns it
        if isinstance(value, np.ndarray):
            if isinstance(value.base, np.ndarray | bytes):
                stack.append(value.base)
            elif value.base is not None:  # a foreign buffer, which getsizeof cannot measure
                byte_counts[id(value)] += value.nbytes
        elif isinstance(value, tuple) and value and isinstance(value[0], float):
            byte_counts[id(value)] += len(value) * sys.getsizeof(0.0)
        elif isinstance(value, tuple):
            stack += value
        else:
            stack += getattr(value, "__dict__", {}).values()
    return byte_counts


@dataclass(frozen=True)
class _Step:
    label: str
    before: Scene
    after: Scene
    byte_count: int
    """The memory that `before` does not share with `after`, which dropping the step releases."""


class History:
    """A linear undo history. Above `max_bytes` it drops its oldest steps, but never the newest."""

    def __init__(self, max_bytes: int = MAX_HISTORY_BYTES) -> None:
        self.max_bytes = max_bytes
        self._undo_steps: list[_Step] = []
        self._redo_steps: list[_Step] = []
        self._steps_since_save: int | None = 0
        """Negative after undoing past the save. None if no undo or redo leads to the saved scene."""

    def clear(self, *, is_saved: bool) -> None:
        self._undo_steps, self._redo_steps = [], []
        self._steps_since_save = 0 if is_saved else None

    def push(self, label: str, before: Scene, after: Scene) -> None:
        """Record an edit, and discard the steps that could be redone."""
        shared_ids = _measure_allocations(after)
        byte_count = sum(size for key, size in _measure_allocations(before).items() if key not in shared_ids)
        if self._steps_since_save is not None and self._steps_since_save < 0:
            self._steps_since_save = None
        self._redo_steps.clear()
        self._undo_steps.append(_Step(label, before, after, byte_count))
        self._count_steps(1)
        total_bytes = sum(step.byte_count for step in self._undo_steps)
        while total_bytes > self.max_bytes and len(self._undo_steps) > 1:
            total_bytes -= self._undo_steps.pop(0).byte_count

    def undo(self) -> Scene:
        self._redo_steps.append(self._undo_steps.pop())
        self._count_steps(-1)
        return self._redo_steps[-1].before

    def redo(self) -> Scene:
        self._undo_steps.append(self._redo_steps.pop())
        self._count_steps(1)
        return self._undo_steps[-1].after

    def _count_steps(self, step_count: int) -> None:
        if self._steps_since_save is not None:
            self._steps_since_save += step_count

    def mark_saved(self) -> None:
        self._steps_since_save = 0

    @property
    def is_saved(self) -> bool:
        return self._steps_since_save == 0

    @property
    def undo_label(self) -> str:
        return self._undo_steps[-1].label if self._undo_steps else ""

    @property
    def redo_label(self) -> str:
        return self._redo_steps[-1].label if self._redo_steps else ""

    @property
    def step_count(self) -> int:
        """The number of steps that can be undone or redone."""
        return len(self._undo_steps) + len(self._redo_steps)

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_steps)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_steps)
