"""Holds typed numbers until they are valid and can be written to the scene."""

import time
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from quadrica.model.arrays import Floats
from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError

from ..store import Store

MIN_ERROR_SECONDS = 4.0
"""How long a validation error outlasts edits to other tables, so that fast typing cannot hide it."""
RELOADS_PER_MOTION = 30
"""Digits that changed in every frame of a motion could not be read, and would slow it."""


class Offer(NamedTuple):
    """Another reading of the latest input: the `text` of its button, and the `edit` that applies it."""

    text: str
    edit: Callable[[Scene], Scene]


class EditBuffer(QObject):
    """The values of one table. Its parent must be set to the widget that owns it.

    Args:
        label: The name of the undo step.
        get_key: Returns a cheap value that changes whenever the result of `get_values` may have.
        get_values: Reads the table's values from a scene.
        set_values: Returns a scene with new values, or raises InputError.
    """

    changed = Signal()

    def __init__(
        self,
        store: Store,
        label: str,
        get_key: Callable[[Scene], object],
        get_values: Callable[[Scene], Floats],
        set_values: Callable[[Scene, Floats], Scene],
    ) -> None:
        super().__init__()
        self.store, self.label, self._get_values, self.set_values = store, label, get_values, set_values
        self.validation_error: str | None = None
        """Why the latest input was rejected."""
        self.offer: Offer | None = None
        self._rejection_time = 0.0
        self._committed_invalid_values: Floats | None = None
        self._invalid_values: Floats | None = None
        self._scene_values: Floats | None = None
        store.input_discarded.connect(self.discard)
        self._get_key = get_key
        self._committed_key: object = None
        self._committed_layout: object = None
        store.subscribe(self, lambda: store.committed_scene, self._follow_commit)
        store.subscribe(self, self._get_reload_key, self._reload)

    def _get_reload_key(self) -> object:
        if (frame := self.store.frame) and frame.is_moving:
            return "motion", int(RELOADS_PER_MOTION * frame.fraction)
        return self._get_key(self.store.scene)

    @property
    def problem(self) -> str | None:
        """Why the buffered values are invalid, or None."""
        return self.store.problems.get_message(self)

    @property
    def values(self) -> Floats:
        """The invalid typed values if there are any, and otherwise those of the scene."""
        if self._invalid_values is not None:
            return self._invalid_values
        if self._scene_values is None:
            self._scene_values = self._get_values(self.store.scene)
        return self._scene_values

    @property
    def values_before_edit(self) -> Floats:
        """The values without the change to the cell being edited."""
        return (
            self._get_values(self.store.committed_scene)
            if self._committed_invalid_values is None
            else self._committed_invalid_values
        )

    def _reload(self) -> None:
        self._scene_values = None
        self.changed.emit()

    def set_value(self, values: Floats, *, is_final: bool) -> None:
        """Preview `values`, and commit them if `is_final`. Invalid values stay in the buffer."""
        self.validation_error = self.offer = problem = None
        try:
            self.store.preview_edit(self.label, lambda scene: self.set_values(scene, values))
        except InputError as error:
            problem = str(error)
            self.store.cancel_preview()
        self._invalid_values = values if problem else None
        if is_final:
            self._committed_invalid_values = self._invalid_values
            self.store.commit_preview()
        self.store.set_problem(self, problem)
        self.changed.emit()

    def discard_cell(self) -> None:
        """Revert the cell being edited."""
        self.store.cancel_preview()
        if self._committed_invalid_values is None:
            self.discard()
        else:
            self.set_value(self._committed_invalid_values, is_final=True)

    def reject(self, message: str) -> None:
        """Report input that cannot be buffered, such as text that is not a number."""
        self.validation_error, self.offer, self._rejection_time = message, None, time.monotonic()
        self.store.set_rejected(self, True)
        self.changed.emit()

    def set_offer(self, offer: Offer) -> None:
        """Show `offer` until the next input or change to the values."""
        self.offer = offer
        self.changed.emit()

    def accept_offer(self) -> None:
        """Apply the offer as one undo step."""
        if offer := self.offer:
            self.discard()
            self.store.try_edit(self.label, offer.edit)

    def _follow_commit(self) -> None:
        scene = self.store.committed_scene
        key, layout = self._get_key(scene), (scene.features, len(scene.classes))
        has_input = (
            self._invalid_values is not None
            or self._committed_invalid_values is not None
            or self.validation_error
            or self.offer
        )
        is_outdated = layout != self._committed_layout or (has_input and key != self._committed_key)
        self._committed_key, self._committed_layout = key, layout
        if is_outdated:
            self.discard()
        elif self.validation_error and time.monotonic() - self._rejection_time > MIN_ERROR_SECONDS:
            self.validation_error = self.offer = None
            self.changed.emit()

    def discard(self) -> None:
        """Drop all invalid input, and return to the scene's values."""
        self._committed_invalid_values = self._invalid_values = self.validation_error = self.offer = None
        self.store.set_rejected(self, False)
        self.store.set_problem(self, None)
        self._reload()
