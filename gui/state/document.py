"""The open document: its scene, the preview of an edit, the undo history and the file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from quadrica.model.document.scene import Scene
from quadrica.model.document.view import View
from quadrica.model.formatting import escape_control_characters
lazy from quadrica.model.document.sampling import update_sample
lazy from quadrica.model.io.files import get_file_signature

from .history import History

type Edit = Callable[[Scene], Scene]


class Document:
    """A scene with its history and file.

    Attributes:
        scene: Always valid. While `is_previewing`, it is an uncommitted edit of `committed_scene`.
        file_signature: The signature of `path` when it was last opened or saved.
    """

    def __init__(self, scene: Scene, path: Path | None = None, *, is_unsaved: bool = False) -> None:
        self.scene = self.committed_scene = scene
        self.is_previewing = False
        self.history = History()
        self.history.clear(is_saved=not is_unsaved)
        self._preview_label = ""
        self._example = scene if path is None and not is_unsaved else None
        self._set_path(path)

    def _set_path(self, path: Path | None) -> None:
        self.path = path.absolute() if path else None
        self.file_signature = get_file_signature(path) if path else None
        self._is_file_changed = False

    def mark_saved(self, path: Path) -> None:
        """Record that the committed scene was written to `path`."""
        self._set_path(path)
        self.history.mark_saved()

    def detect_file_change(self) -> bool:
        """Return whether the file was changed or deleted since its last open or save; update `is_dirty`."""
        if self.path:
            signature = get_file_signature(self.path)
            self._is_file_changed = signature is None or signature != self.file_signature
        return self._is_file_changed

    @property
    def is_dirty(self) -> bool:
        """Whether closing the document would lose work."""
        return self._is_file_changed or not self.history.is_saved

    @property
    def has_example_text(self) -> bool:
        """Whether the title and note are still those of a built-in example."""
        scene, example = self.committed_scene, self._example
        return example is not None and (scene.title, scene.note) == (example.title, example.note)

    @property
    def display_name(self) -> str:
        """The file name, or else the scene's title or the source of its data."""
        rows = self.scene.rows
        name = self.path.name if self.path else self.scene.title or (rows.origin.name if rows else "")
        return escape_control_characters(name or "New scene")

    def build_scene_to_save(self, view: View) -> Scene:
        """Return the committed scene with `view`. An edited example loses its own title and note."""
        has_sample = self.committed_scene.has_sample
        view = replace(view, estimate=view.estimate and has_sample, fan=view.fan and has_sample)
        scene = replace(self.committed_scene, view=view)
        if self._example and not scene.has_same_classifier(self._example):
            title, note = scene.title, scene.note
            return replace(
                scene, title=title * (title != self._example.title), note=note * (note != self._example.note)
            )
        return scene

    def preview_edit(self, label: str, edit: Edit) -> None:
        """Set `scene` to `edit` of the committed scene. If that raises InputError, nothing changes."""
        scene = update_sample(self.committed_scene, edit(self.committed_scene))
        self.scene, self._preview_label, self.is_previewing = scene, label, True

    def commit_preview(self) -> None:
        """End the preview, and record it as one undo step if it changed the scene."""
        if self.scene == self.committed_scene:
            self.cancel_preview()
        else:
            self.history.push(self._preview_label, self.committed_scene, self.scene)
            self._set_committed_scene(self.scene)

    def amend_edit(self, scene: Scene) -> None:
        """Make `scene` the result of the latest undo step."""
        label = self.history.undo_label
        self.history.push(label, self.history.undo(), scene)
        self._set_committed_scene(scene)

    def cancel_preview(self) -> None:
        """Return to the committed scene."""
        self._set_committed_scene(self.committed_scene)

    def undo(self) -> None:
        """Revert the latest step. Requires `history.can_undo`."""
        self._set_committed_scene(self.history.undo())

    def redo(self) -> None:
        """Repeat the latest reverted step. Requires `history.can_redo`."""
        self._set_committed_scene(self.history.redo())

    def _set_committed_scene(self, scene: Scene) -> None:
        self.scene = self.committed_scene = scene
        self.is_previewing = False
