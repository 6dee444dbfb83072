"""Keeping copies of unsaved work, and offering them after a crash."""

import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError
from quadrica.model.formatting import escape_control_characters, quote_text
from quadrica.model.io.scenes.scene_file import load
from quadrica.model.progress import Progress

from ..state.document import Document
from ..store import Store
from ..tasks.runner import Task, TaskRunner
from .recovery_file import Origin, RecoveryFile, get_recovery_directory
lazy from ..widgets.messages import ask_choice, report_input_errors

WRITE_DELAY_MS = 700
"""The delay from an edit to the write.

It grows with the size of the scene, since a write slows the window.
"""


class RecoveryController(QObject):
    """Keeps a recovery file up to date with the store.

    With `is_deck`, the store shows several open documents in turn. Each that has a path gets its own file.
    """

    def __init__(self, store: Store, *, is_deck: bool = False) -> None:
        super().__init__(store)
        self.store, self._is_deck, self._is_closed = store, is_deck, False
        self._files: dict[Document | None, RecoveryFile] = defaultdict(RecoveryFile)
        self._runner = TaskRunner(self)
        self._runner.finished.connect(self._report_failure)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._submit_write)
        store.subscribe(
            self,
            lambda: (store.committed_scene, store.document.is_dirty, store.document.path),
            self._schedule_write,
        )

    @property
    def file(self) -> RecoveryFile:
        """The recovery file of the store's current document."""
        return self._files[self.store.document if self._is_deck else None]

    def _schedule_write(self) -> None:
        document, scene = self.store.document, self.store.committed_scene
        if self._is_closed or (self._is_deck and not document.path):
            return
        path = str(document.path) if document.path else None
        origin = Origin(document.display_name, path, document.file_signature)
        self.file.content = (self.store.scene_to_save, origin) if document.is_dirty else None
        if not document.is_dirty and not self._is_deck:  # a copy of saved work would be offered after a crash
            self._timer.start(0)
        elif not self._timer.isActive():
            value_count = scene.covariance_entry_count + (scene.data.values.size if scene.data else 0)
            self._timer.start(WRITE_DELAY_MS + value_count // 500)

    def _submit_write(self) -> None:
        files = list(self._files.values())

        def flush_files(_: Progress) -> tuple[()]:  # it reports no progress, so edits cannot interrupt it
            for file in files:
                file.flush()
            return ()

        self._runner.submit(flush_files)

    def _report_failure(self, task: Task[None]) -> None:
        try:
            task.raise_failure()
        except InputError, OSError:
            message = f"No safety copy can be kept in {get_recovery_directory()}. Save your work."
            self.store.post_message(message, is_error=True)

    def _stop_writing(self) -> None:
        self._timer.stop()
        self._runner.cancel()
        self._runner.wait()

    def delete_files(self) -> None:
        """Delete this controller's recovery files, because their work was saved or discarded."""
        self._stop_writing()
        for file in self._files.values():
            file.delete()
            file.lock.unlock()
        self._files.clear()

    def close(self) -> None:
        """Delete the recovery files, and write no more."""
        self._is_closed = True
        self.delete_files()

    def offer_recoveries(self, parent: QWidget, get_target: Callable[[], RecoveryController]) -> None:
        """Offer each scene that a dead process left, newest first. `get_target` selects its window."""
        modified_times = {}
        for path in get_recovery_directory().glob("[!.]*.json"):
            with suppress(OSError):  # a running window can delete its file at any time
                modified_times[path] = path.stat().st_mtime
        for file in map(RecoveryFile, sorted(modified_times, key=modified_times.__getitem__, reverse=True)):
            if file.path == self.file.path or not file.lock.tryLock(0):
                continue
            if file.path.exists():  # another process may have restored it during an earlier question
                origin = file.read_origin()
                timestamp = time.strftime("%Y-%m-%d at %H:%M", time.localtime(modified_times[file.path]))
                text = f"Quadrica ended with unsaved work in {quote_text(origin.name)}, from {timestamp}."
                if origin.path:
                    text += f"\n\n{escape_control_characters(origin.path)}"
                choice = ask_choice(parent, text, "Restore", "Discard", "Not now")
                if choice == "Restore":
                    with report_input_errors(parent):
                        scene = load(file.path)
                        get_target()._restore_scene(scene, origin, file)
                elif choice == "Discard":
                    file.delete()
            file.lock.unlock()

    def _restore_scene(self, scene: Scene, origin: Origin, source: RecoveryFile) -> None:
        """Open `scene`, and take ownership of its recovery file `source`."""
        self._stop_writing()
        document = Document(scene, Path(origin.path) if origin.path else None, is_unsaved=True)
        document.file_signature = origin.file_signature  # so that a save detects changes since the crash
        self.store.open_document(document, scene.view)
        self.file.move_from(source)
