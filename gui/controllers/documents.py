"""Opening, saving and exporting documents."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from quadrica.model.document import edits
from quadrica.model.document.edits import replace_rows
from quadrica.model.document.scene import Scene
from quadrica.model.formatting import escape_control_characters, quote_text
from quadrica.model.io.scenes.examples import is_scene_file, load_example
from quadrica.model.io.scenes.scene_file import load, save_scene
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.progress import Progress
lazy from quadrica.model.document.remaining_data import describe_remaining_data, format_saved_rows
lazy from quadrica.model.io.files import get_file_signature
lazy from quadrica.model.plotting.page import Page, build_page

from ..store import Store
from .tables import TableController
lazy from ..dialogs.animating import AnimationExportDialog
lazy from ..dialogs.exporting import COPY_RESULT
lazy from ..dialogs.files import TABLE_PATTERNS, add_recent_file, choose_input_path, choose_output_path
lazy from ..rendering.animation import export_animation
lazy from ..rendering.export import FORMATS, build_figure, export_figure, render_image
lazy from ..tasks.modal import run_modal_task
lazy from ..widgets.messages import ask_choice, report_input_errors
lazy from .row_sources import list_source_paths


class DocumentController:
    """The file commands of `window`. They report errors in message boxes."""

    def __init__(self, window: QWidget, store: Store) -> None:
        self.window, self.store = window, store
        self.tables = TableController(
            window, store, lambda scene: self._replace_scene(scene, is_unsaved=True)
        )

    def _get_default_stem(self, fallback: str) -> str:
        rows = self.store.scene.rows
        name = self.store.document.path or Path(rows.origin.name if rows else "")
        return name.stem if name.suffix else fallback

    def confirm_discard(self) -> bool:
        """Offer to save unsaved work. Return whether the scene may be replaced."""
        self.store.commit_pending_edit()
        file_change = self._describe_file_change()
        if not self.store.document.is_dirty and not self.store.problems:
            return True
        name = quote_text(self.store.document.display_name)
        text = f"{file_change} The scene here is unsaved." if file_change else f"{name} has unsaved changes."
        choice = ask_choice(self.window, text, "Save", "Discard", "Cancel")
        return self.save() if choice == "Save" else choice == "Discard"

    def _describe_file_change(self) -> str | None:
        """Return a sentence if the scene's file was changed or deleted since it was last opened or saved."""
        if not (self.store.document.path and self.store.detect_file_change()):
            return None
        change = (
            "changed by another window or program"
            if self.store.document.path.exists()
            else "moved or deleted"
        )
        return f"{quote_text(self.store.document.display_name)} was {change}."

    def _open_scene_file(self, path: Path) -> bool:
        def load_scene() -> Scene:
            return run_modal_task(self.window, f"Opening {path.name}", lambda _: load(path))

        signature = get_file_signature(path)
        scene = load_scene()  # an invalid file is reported before any question about unsaved changes
        if not self.confirm_discard():
            return False
        if get_file_signature(path) != signature:  # the answer Save can write to `path`
            scene = load_scene()
        self.store.open_scene(scene, path)
        return True

    def _replace_scene(self, scene: Scene, is_unsaved: bool = False) -> bool:
        if is_allowed := self.confirm_discard():
            self.store.open_scene(scene, is_unsaved=is_unsaved)
            self.store.post_message(scene.note)
        return is_allowed

    def open_default_scene(self) -> None:
        """Start a new document."""
        self._replace_scene(edits.create_default_scene())

    def open_example(self, name: str) -> None:
        """Open the built-in example `name`."""
        self._replace_scene(load_example(name))

    def open_file(self, path: Path | None = None) -> None:
        """Open the scene or fit the table at `path`. Without `path`, ask for a file."""
        path = path or choose_input_path(
            self.window, "Open a scene or a table", f"Scenes and tables (*.json {TABLE_PATTERNS})"
        )
        if path is None:
            return
        with report_input_errors(self.window):
            if self._open_scene_file(path) if is_scene_file(path) else self.tables.import_files([path]):
                add_recent_file(path)

    def open_files(self, paths: Sequence[Path]) -> None:
        """Open dropped files. Several tables are fitted together, one class each."""
        if len(paths) == 1 or any(map(is_scene_file, paths)):
            self.open_file(paths[0])
        else:
            with report_input_errors(self.window):
                self.tables.import_files(paths)

    def save(self, *, choose_path: bool = False) -> bool:
        """Save the scene, asking for a path if it has none or if `choose_path`.

        Return whether it was saved.
        """
        with report_input_errors(self.window):
            self.store.require_valid_input()
            path, scene = self.store.document.path, self.store.scene_to_save
            if path and not choose_path and (file_change := self._describe_file_change()):
                if path.exists():
                    text = f"{file_change} Overwriting it erases those changes."
                    choice = ask_choice(self.window, text, "Save as…", "Overwrite", "Cancel")
                else:
                    choice = ask_choice(self.window, file_change, "Save as…", "Recreate", "Cancel")
                if choice == "Cancel":
                    return False
                choose_path = choice == "Save as…"
            contents = f", with its {format_saved_rows(scene)}" if scene.data else ""
            if choose_path or path is None:
                path = choose_output_path(
                    self.window, f"Save the scene{contents}", self._get_default_stem("scene"), "json"
                )
            if path is not None:
                write = partial(save_scene, scene, path, source_paths=list_source_paths(self.store))
                run_modal_task(self.window, f"Saving {path.name}", write)
                self.store.mark_saved(path)
                add_recent_file(path)
                remark = contents and f"{contents}. File ▸ Save a copy without the rows leaves them out."
                self.store.post_message(escape_control_characters(f"Saved {path}{remark}"))
                return True
        return False

    def save_without_rows(self) -> None:
        """Write a copy of the scene that holds the classes but no rows. The document keeps its own file."""
        with report_input_errors(self.window):
            self.store.require_valid_input()
            scene, stem = replace_rows(self.store.scene_to_save, None), self._get_default_stem("scene")
            if path := choose_output_path(
                self.window, "Save a copy without the rows", f"{stem}-no-rows", "json"
            ):
                run_modal_task(self.window, f"Saving {path.name}", partial(save_scene, scene, path))
                message = " ".join([f"Saved {path}.", *describe_remaining_data(self.store.scene)])
                self.store.post_message(escape_control_characters(message))

    @cached_property
    def export_dialog(self) -> AnimationExportDialog:
        dialog = AnimationExportDialog(self.window)
        self.store.scene_opened.connect(dialog.title.clear)  # the page settings suit the next figure too
        return dialog

    def export_figure(self) -> None:
        """Show the export dialog, then save or copy the figure, or save an animation."""
        with report_input_errors(self.window):
            self.store.require_valid_input()
            dialog, scene = self.export_dialog, self.store.scene_to_draw
            style = build_page().get_style(is_vector=False)
            dialog.set_plots(
                run_modal_task(self.window, "Preparing the figure", partial(create_view_plots, scene, style))
            )
            if not dialog.exec():
                return
            if dialog.result() == COPY_RESULT:
                self._copy_figure(dialog.scene, dialog.page)
            elif path := choose_output_path(
                self.window,
                "Export the figure",
                self._get_default_stem("figure"),
                str(dialog.format_box.value),
                () if dialog.is_animation else FORMATS,
            ):
                write: Callable[[Progress], object]
                if dialog.is_animation:
                    write = partial(export_animation, dialog.build_animation(), dialog.page, path)
                else:
                    write = partial(export_figure, dialog.scene, dialog.page, path)
                run_modal_task(self.window, f"Drawing {path.name}", write)
                self.store.post_message(f"Exported {path}")

    def copy_image(self) -> None:
        """Put the figure on the clipboard, as a slide."""
        with report_input_errors(self.window):
            self.store.require_valid_input()
            self._copy_figure(self.store.scene_to_draw, build_page())

    def _copy_figure(self, scene: Scene, page: Page) -> None:
        def render(progress: Progress) -> QImage:
            plots = create_view_plots(scene, page.get_style(is_vector=False), progress)
            return render_image(build_figure(plots, page), progress)

        QApplication.clipboard().setImage(run_modal_task(self.window, "Drawing", render))
        self.store.post_message(f"Copied a {page.width}×{page.height} image.")
