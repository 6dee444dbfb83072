"""Presenting a scene or a deck, and exporting a deck."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QWidget

from quadrica.model.formatting import escape_control_characters, format_list
from quadrica.model.io.scenes.examples import EXAMPLES, load_example
from quadrica.model.io.scenes.scene_file import save_scene
from quadrica.model.progress import Progress
lazy from quadrica.model.io.files import get_file_signature
lazy from quadrica.model.io.scenes.decks import Deck, list_scene_paths, load_deck
lazy from quadrica.model.plots.lecture import build_lecture
lazy from quadrica.model.plotting.page import build_page

from ..state.document import Document
from ..store import Store
from .deck import DeckController
lazy from ..dialogs.files import choose_output_path
lazy from ..rendering.exercises import export_exercises
lazy from ..rendering.handout import export_handout
lazy from ..state.slides import OpenSlide
lazy from ..tasks.modal import run_modal_task
lazy from ..widgets.messages import ask_choice, report_input_errors

MAX_LISTED_PROBLEMS = 5


class Presenter(Protocol):
    """The part of the presentation window that this controller uses."""

    def start(self, pages: list[OpenSlide | None], page_index: int = 0, message: str = "") -> None: ...


def _format_problems(problems: Sequence[str]) -> str:
    omitted_count = len(problems) - MAX_LISTED_PROBLEMS
    lines = [
        *problems[:MAX_LISTED_PROBLEMS],
        *([f"Skipped {omitted_count} more."] if omitted_count > 0 else []),
    ]
    return escape_control_characters("\n".join(lines))


class LectureController:
    def __init__(self, window: QWidget, store: Store, get_presenter: Callable[[], Presenter]) -> None:
        self.window, self.store, self._get_presenter = window, store, get_presenter
        self.deck = DeckController(window, store)

    @cached_property
    def _example_pages(self) -> list[OpenSlide | None]:
        return [OpenSlide(Document(scene), scene.view) for scene in map(load_example, EXAMPLES)]

    @cached_property
    def _lecture_pages(self) -> list[OpenSlide | None]:
        return self._open_slides(
            run_modal_task(self.window, "Opening the lecture", lambda _: build_lecture())
        )

    def _open_slides(self, deck: Deck) -> list[OpenSlide | None]:
        """Return a page for each slide. The file that the main window has open is shown with its edits."""
        return [
            None
            if slide.path and slide.path == self.store.document.path
            else OpenSlide(Document(slide.scene, slide.path, is_unsaved=not slide.path), slide.scene.view)
            for slide in deck.slides
        ]

    def _load_deck(self, directory: Path) -> Deck:
        return run_modal_task(self.window, "Opening the deck", partial(load_deck, directory))

    def present_scene(self) -> None:
        """Present the current scene, among the open deck or else before the examples."""
        self.store.commit_pending_edit()
        pages, message = self._example_pages, ""
        with report_input_errors(self.window):
            if (directory := self.deck.directory) and list_scene_paths(directory):
                deck = self._load_deck(directory)
                pages, message = self._open_slides(deck), _format_problems(deck.problems)
        pages = pages if None in pages else [None, *pages]
        self._get_presenter().start(pages, pages.index(None), message)

    def present_lecture(self) -> None:
        """Present the built-in lecture."""
        with report_input_errors(self.window):
            self._get_presenter().start(self._lecture_pages)

    def start_deck(self, deck: Deck, directory: Path | None) -> None:
        """Present `deck`, which was read from `directory`, from its first slide."""
        self.store.commit_pending_edit()
        self.deck.set_directory(directory)
        self._get_presenter().start(self._open_slides(deck), 0, _format_problems(deck.problems))

    def present_deck(self) -> None:
        """Present the open deck, asking for one if there is none."""
        with report_input_errors(self.window):
            if directory := self.deck.directory or self.deck.choose_directory():
                self.start_deck(self._load_deck(directory), directory)

    def export_handout(self, *, has_answers: bool) -> None:
        """Write the open deck to a PDF file."""
        self._export_deck(
            "Export the hand-out",
            "answers" if has_answers else "questions",
            lambda deck, path, progress: export_handout(deck, build_page(), path, has_answers, progress),
        )

    def export_exercises(self, *, has_answers: bool) -> None:
        """Ask for the paper size, and write the open deck's keys, or else its exercise sheets."""
        paper = ask_choice(self.window, "Which paper size?", "A4", "Letter", "Cancel")
        if paper in ("A4", "Letter"):
            self._export_deck(
                "Export the keys" if has_answers else "Export the exercise sheets",
                "keys" if has_answers else "sheets",
                lambda deck, path, progress: export_exercises(
                    deck, paper.lower(), path, has_answers, progress
                ),
            )

    def _export_deck(
        self, title: str, suffix: str, write: Callable[[Deck, Path, Progress], list[str]]
    ) -> None:
        with report_input_errors(self.window):
            if not (directory := self.deck.directory or self.deck.choose_directory()):
                return
            deck = self._load_deck(directory)
            if path := choose_output_path(self.window, title, f"{directory.name}-{suffix}", "pdf"):
                problems = run_modal_task(self.window, f"Drawing {path.name}", partial(write, deck, path))
                self.store.post_message(escape_control_characters(f"Exported {path}"))
                if problems:
                    ask_choice(self.window, _format_problems(problems), "OK")

    def confirm_close(self, parent: QWidget, slides: list[OpenSlide]) -> bool:
        """Offer to save the edited files among `slides`. Return whether the presentation may close."""
        edited = {path: slide for slide in slides if (path := slide.document.path) and slide.is_dirty}
        if not edited:
            return True
        text = f"Unsaved changes in {format_list(path.name for path in edited)}."
        if changed := [
            path.name
            for path, slide in edited.items()
            if get_file_signature(path) != slide.document.file_signature
        ]:
            text += f" Saving erases what another window or program did to {format_list(changed)}."
        choice = ask_choice(parent, escape_control_characters(text), "Save", "Discard", "Cancel")
        if choice == "Save":
            with report_input_errors(parent):
                for path, slide in edited.items():
                    scene = slide.document.build_scene_to_save(slide.view)
                    run_modal_task(parent, f"Saving {path.name}", partial(save_scene, scene, path))
                    slide.document.mark_saved(path)
                self.deck.changed.emit(None)
                return True
        return choice == "Discard"
