"""The open deck, and the commands that change its files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from quadrica.model.document.edits import create_default_scene, replace_rows
from quadrica.model.document.scene import Scene
from quadrica.model.document.view import View
from quadrica.model.formatting import escape_control_characters
from quadrica.model.io.scenes.scene_file import save_scene
lazy from quadrica.model.document.remaining_data import describe_remaining_data, format_saved_rows
lazy from quadrica.model.io.scenes import decks
lazy from quadrica.model.plots.lecture import copy_lecture

from ..store import Store
lazy from ..tasks.modal import run_modal_task
lazy from ..widgets.messages import ask_choice, report_input_errors
lazy from .row_sources import list_source_paths


class DeckController(QObject):
    """`directory` is the open deck, or None."""

    changed = Signal(object)
    """The deck or its files changed. The argument is the path of a scene to select, or None."""

    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self.window, self.store = window, store
        self.directory: Path | None = None

    def set_directory(self, directory: Path | None) -> None:
        """Make `directory` the open deck, or close the deck."""
        self.directory = directory and directory.absolute()
        self.changed.emit(None)

    def _ask_for_directory(self, title: str) -> Path | None:
        name = QFileDialog.getExistingDirectory(self.window, title, str(self.directory or ""))
        return Path(name).absolute() if name else None

    def choose_directory(self) -> Path | None:
        """Ask for a directory, which may be empty, and make it the open deck. Return None if cancelled."""
        with report_input_errors(self.window):
            if directory := self._ask_for_directory("Choose the deck's directory"):
                decks.list_scene_paths(directory)  # raises InputError if it cannot be a deck
                self.set_directory(directory)
                return directory
        return None

    def copy_lecture(self) -> None:
        """Ask for a directory, copy the built-in lecture there, and open that as the deck."""
        with report_input_errors(self.window):
            if directory := self._ask_for_directory("Choose an empty directory for the lecture"):
                copy_lecture(directory)
                self.set_directory(directory)

    @contextmanager
    def _change_files(self) -> Iterator[None]:
        with report_input_errors(self.window):
            yield
        self.store.detect_file_change()
        self.changed.emit(None)

    def _report_change(self, message: str, path: Path | None = None) -> None:
        self.store.post_message(escape_control_characters(message))
        self.changed.emit(path)

    def _get_scene_to_add(self) -> Scene | None:
        """Return the current scene with or without its rows, as the user chooses, or None if cancelled."""
        self.store.require_valid_input()
        scene = self.store.scene_to_save
        if not scene.rows or (scene.has_sample and scene.rows.origin.seed is not None):
            return scene
        text = (
            f"The scene holds {format_saved_rows(scene)}, which anyone who gets the deck could read.\n\n"
            + " ".join(describe_remaining_data(scene))
        )
        choices = {"Add without the rows": replace_rows(scene, None), "Add with the rows": scene}
        return choices.get(ask_choice(self.window, escape_control_characters(text), *choices, "Cancel"))

    def add_scene(self, scene: Scene | None = None) -> Path | None:
        """Save a copy of `scene`, or else of the current one, as the last of the deck. Return its path."""
        with report_input_errors(self.window):
            self.store.require_valid_input()
            directory = self.directory or self.choose_directory()
            if directory and (scene := scene or self._get_scene_to_add()):
                source_paths = list_source_paths(self.store)
                append = partial(decks.append_scene, directory, scene, source_paths=source_paths)
                path = run_modal_task(self.window, "Saving", append)
                self._report_change(f"Added {path}", path)
                return path
        return None

    def add_text_page(self) -> Path | None:
        """Add a page of text alone to the deck, and return its path."""
        view = View(panels=frozenset({"text"}))
        return self.add_scene(replace(create_default_scene(), title="Text", note="", view=view))

    def replace_scene(self, path: Path) -> None:
        """Write the current scene to `path`, whose old content is kept among the removed scenes."""
        with self._change_files():
            if scene := self._get_scene_to_add():
                backup_path = decks.remove_scene(path, keeps_file=True)
                save = partial(save_scene, scene, path, source_paths=list_source_paths(self.store))
                run_modal_task(self.window, "Saving", save)
                if path == self.store.document.path and scene.rows is self.store.scene.rows:
                    self.store.mark_saved(path)
                self._report_change(f"Replaced {path.name}. The old page is now {backup_path}")

    def duplicate_scene(self, path: Path) -> None:
        """Put a copy of `path` after it."""
        with self._change_files():
            copy = run_modal_task(self.window, "Copying", lambda _: decks.duplicate_scene(path))
            self._report_change(f"Added {copy}", copy)

    def remove_scene(self, path: Path) -> None:
        """Move `path` among the removed scenes."""
        with self._change_files():
            self._report_change(f"Moved the page to {decks.remove_scene(path)}")

    def save_order(self, paths: Sequence[Path]) -> None:
        """Make `paths` the order of the deck."""
        with self._change_files():
            decks.save_order(paths[0].parent, paths)
