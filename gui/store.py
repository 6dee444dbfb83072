"""The state of one window. It composes the parts in `state`, and notifies subscribers of each change."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

from quadrica.model.arrays import Indices
from quadrica.model.document import edits
from quadrica.model.document.scene import Scene
from quadrica.model.document.view import View
from quadrica.model.errors import InputError
from quadrica.model.plotting.projection import Projection
from quadrica.model.reports.digits import get_digit_count, set_digit_count

from .state.document import Document, Edit
from .state.history import History
from .state.input_problems import InputProblems
from .state.row_selection import RowSelection
from .state.selection import Pair, Selection
from .state.subscriptions import Subscriptions
from .state.view import ViewState
lazy from .state.playback import Frame


class Store(QObject):
    """Widgets read `document` and `problems` directly, but change state only through the store's methods."""

    status_message_posted = Signal(str, bool)
    """The text for the status bar, and whether it is an error."""
    commit_requested = Signal()
    """Open editors and drags must end now."""
    input_discarded = Signal()
    """Widgets must drop their invalid input."""
    scene_opened = Signal()
    edit_committed = Signal(object)
    """The scene before the edit."""

    def __init__(self, scene: Scene, path: Path | None = None) -> None:
        super().__init__()
        self.problems = InputProblems()
        self.frame: Frame | None = None
        self._subscriptions = Subscriptions()
        self.open_scene(scene, path)

    def subscribe(
        self, owner: QObject, selector: Callable[[], object], callback: Callable[[], object]
    ) -> None:
        """Call `callback` now and whenever the value of `selector` changes, until `owner` is destroyed."""
        owner.destroyed.connect(self._subscriptions.add(selector, callback))
        callback()

    def notify(self) -> None:
        """Run the callbacks whose selected value changed."""
        self._subscriptions.notify()

    def post_message(self, text: str, *, is_error: bool = False) -> None:
        """Show `text` in the status bar."""
        self.status_message_posted.emit(text, is_error)

    # Document

    @property
    def scene(self) -> Scene:
        """The scene to display: a frame of a motion, or the edit being previewed, if there is one."""
        return self.frame.scene if self.frame else self.document.scene

    @property
    def committed_scene(self) -> Scene:
        return self.document.committed_scene

    @property
    def scene_to_save(self) -> Scene:
        """The committed scene with the current view."""
        return self.document.build_scene_to_save(self.view_to_save)

    @property
    def is_previewing(self) -> bool:
        """Whether the scene is changing continuously, in a drag or in a motion."""
        return self.frame.is_moving if self.frame else self.document.is_previewing

    def show_frame(self, frame: Frame | None) -> None:
        """Show `frame` in place of the scene, until the next edit or until None. This is not an edit."""
        if frame is not self.frame:
            self.frame = frame
            self.notify()

    @property
    def history(self) -> History:
        return self.document.history

    def open_scene(self, scene: Scene, path: Path | None = None, *, is_unsaved: bool = False) -> None:
        """Replace the document, the selection and the view."""
        self.open_document(Document(scene, path, is_unsaved=is_unsaved), scene.view)

    def open_document(self, document: Document, view: View) -> None:
        """Show `document`, with its edits and history, in `view`."""
        self.commit_requested.emit()
        scene, self.frame = document.scene, None
        self._view_state = ViewState(replace(scene, view=view))
        self._view_state.update(scene)
        self.document = document
        self._toggled_view: View | None = None
        self._selection = Selection()
        self.row_selection, self.is_painting = RowSelection(scene), False
        self._selection.select_point(scene, self.view.point)
        self.notify()
        self.input_discarded.emit()
        self.scene_opened.emit()

    def mark_saved(self, path: Path) -> None:
        """Record that the committed scene was written to `path`."""
        self.document.mark_saved(path)
        self.notify()

    def detect_file_change(self) -> bool:
        """Return whether the file was changed or deleted since its last open or save."""
        is_changed = self.document.detect_file_change()
        self.notify()
        return is_changed

    def preview_edit(self, label: str, edit: Edit) -> None:
        """Show `edit` of the committed scene. If that raises InputError, nothing changes."""
        self.document.preview_edit(label, edit)
        self.frame = None
        self.set_view()

    def commit_preview(self) -> None:
        """Record the preview, if there is one, as one undo step."""
        if self.document.is_previewing:
            before, after = self.committed_scene, self.scene
            self._change_committed_scene(self.document.commit_preview)
            if after != before and edits.has_overwritten_hidden_matrices(before, after):
                self.post_message(
                    "This edit replaced matrices that the case was hiding. Undo brings them back."
                )
            if self.committed_scene is not before:
                self.edit_committed.emit(before)

    def amend_edit(self, scene: Scene) -> None:
        """Make `scene` the result of the edit that was just committed."""
        self._change_committed_scene(lambda: self.document.amend_edit(scene))

    def cancel_preview(self) -> None:
        """Return to the committed scene."""
        if self.document.is_previewing:
            self._change_committed_scene(self.document.cancel_preview)

    def commit_pending_edit(self) -> None:
        """End any motion, drag or open editor, and commit its preview."""
        self.show_frame(None)
        self.commit_requested.emit()
        self.commit_preview()

    def apply_edit(self, label: str, edit: Edit) -> None:
        """Apply `edit` as one undo step named `label`. Raises InputError if the result is invalid."""
        self.commit_pending_edit()
        self.preview_edit(label, edit)
        self.commit_preview()

    def try_edit(self, label: str, edit: Edit) -> bool:
        """As `apply_edit`, but post an InputError to the status bar. Return whether the edit was applied."""
        try:
            self.apply_edit(label, edit)
        except InputError as error:
            self.post_message(str(error), is_error=True)
            return False
        return True

    def undo(self) -> None:
        """Discard invalid input if there is any, since it is the latest change. Otherwise revert one step."""
        self.commit_pending_edit()
        if self.problems.has_invalid_input:
            self.input_discarded.emit()
        elif self.history.can_undo:
            self._change_committed_scene(self.document.undo)
            self.post_message(f"Undone: {self.history.redo_label.lower()}.")

    def redo(self) -> None:
        """Repeat the latest reverted step, if there is one."""
        self.commit_pending_edit()
        if self.history.can_redo:
            self._change_committed_scene(self.document.redo)

    def _change_committed_scene(self, change: Callable[[], None]) -> None:
        before, self.frame = self.committed_scene.view, None
        change()
        self.problems.clear_rejected_input()
        after = self.committed_scene.view
        if after is not before and (after.hides_answers or before.hides_answers):  # another variant
            self.set_view(
                limits=None, through=None, cameras=frozendict(), estimate=after.estimate, fan=after.fan
            )
        else:
            self.set_view()

    # View and selection

    @property
    def view(self) -> View:
        """The display settings. Its `point` is the index of the selected test point."""
        return self._view_state.view

    @property
    def view_to_save(self) -> View:
        """The view, in which `equal_axes` is None unless the user or a file chose it."""
        return self._view_state.get_unresolved_view()

    @property
    def hides_answers(self) -> bool:
        """A new variant's own view hides them, so that undo and redo restore that with the scene."""
        view = self.committed_scene.view
        return view.hides_answers != (view is self._toggled_view)

    def toggle_answers(self) -> None:
        """Hide or show the answers. This is no undo step."""
        view = self.committed_scene.view
        self._toggled_view = None if view is self._toggled_view else view
        self.notify()

    @property
    def scene_to_draw(self) -> Scene:
        """`scene_to_save`, without the answers while they are hidden."""
        scene = self.scene_to_save
        return replace(scene, view=scene.view.hide_answers()) if self.hides_answers else scene

    @property
    def projection(self) -> Projection:
        projection, frame = self._view_state.projection, self.frame
        if frame is None:
            return projection
        return frame.scene.cache.get_or_compute(
            "frame projection", (frame, projection), lambda: Projection(frame.scene, projection.view)
        )

    @property
    def selected_class(self) -> int | None:
        """Its index. While a class is selected, the arrow and Delete keys act on it instead of the point."""
        return self._selection.get_class_index(self.scene)

    @property
    def selected_pair(self) -> Pair | None:
        return self._selection.get_pair_indices(self.scene)

    def set_view(self, **changes: Any) -> None:
        """Change fields of `view`, and project the current scene."""
        if "point" in changes:
            self._selection.select_point(self.scene, changes.pop("point"))
        scene = self.document.scene  # a frame must not change the view
        self._view_state.update(scene, point=self._selection.get_point_index(scene), **changes)
        self.notify()

    def select_class(self, index: int | None) -> None:
        """Select class `index`, or no class."""
        self._selection.select_class(self.scene, index)
        self.notify()

    def select_point(self, index: int | None) -> None:
        """Select test point `index`, or no point, and deselect the class."""
        self._selection.select_class(self.scene, None)
        self.set_view(point=index)

    def select_pair(self, pair: Pair | None) -> None:
        """Select the pair of class indices whose whole boundary is drawn, or no pair."""
        self._selection.select_pair(self.scene, pair)
        self.notify()

    @property
    def selected_rows(self) -> Indices:
        """Their indices (m,) in `scene.rows`."""
        return self.row_selection.get_indices(self.scene)

    def select_rows(self, indices: Indices) -> None:
        """Select the rows `indices` (m,) of `scene.rows`."""
        self.row_selection = RowSelection(self.scene, indices)
        self.notify()

    def set_painting(self, is_painting: bool) -> None:
        """Switch the tool that paints rows on or off."""
        self.commit_pending_edit()
        self.is_painting = is_painting
        self.notify()

    @property
    def digit_count(self) -> int | None:
        """The digits of the answers, or None for their defaults. All windows share the setting."""
        return get_digit_count()

    def set_digit_count(self, count: int | None) -> None:
        """Show the answers with `count` significant digits, also after the next launch."""
        set_digit_count(count)
        QSettings().setValue("digits", count)
        self.notify()

    # Input problems

    def set_problem(self, source: object, message: str | None) -> None:
        """Record why the values typed in `source` are invalid, or clear that with None."""
        if self.problems.set_message(source, message):
            self.notify()

    def set_rejected(self, source: object, is_rejected: bool) -> None:
        """Record whether the latest input to `source` was rejected."""
        if self.problems.set_rejected(source, is_rejected):
            self.notify()

    def require_valid_input(self) -> None:
        """Raise InputError if typed values are invalid, so that no output presents the last valid ones."""
        self.commit_pending_edit()
        if message := self.problems.first_message:
            raise InputError(
                f"{message}\n\nCorrect the marked table first, or press Esc in it to restore it."
            )
