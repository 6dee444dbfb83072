"""A deck as numbered exercise sheets, or as their keys. Only the keys' figures need Qt."""

from dataclasses import replace
from pathlib import Path

from quadrica.model.document.scene import Scene
from quadrica.model.formatting import truncate_text
from quadrica.model.geometry.viewport import ViewLimits
from quadrica.model.io.files import open_atomic
from quadrica.model.io.scenes.decks import Deck
from quadrica.model.plotting.page import build_page
from quadrica.model.plotting.sketch_grid import build_sketch_grid
from quadrica.model.progress import Progress, ignore_progress
from quadrica.model.reports.blocks import Paragraph, Variable
from quadrica.model.reports.exercises import (
    check_exercise,
    describe_key,
    describe_problem,
    list_default_questions,
)
from quadrica.model.reports.user_text import parse_user_text, split_paragraphs
from quadrica.model.reports.working.givens import describe_givens
from quadrica.model.reports.writers.typst import PAPERS, Node, TypstDocument, convert_cell

from .deck_pages import check_pdf_path, convert_slides
lazy from .export import render_picture

KEY_FIGURE_PAGE = build_page("paper", (8.3, 7), "cm")
SHEET_WIDTH, KEY_COLUMN_WIDTH = 43, 26
"""In em, as the template sets them."""
MAX_TITLE_LENGTH = 100


def _convert_sheet(document: TypstDocument, scene: Scene) -> Node:
    """Return the sheet of `scene`. It omits the title, which often names the answer."""
    axes = None
    if grid := build_sketch_grid(scene):
        axes = [
            {"name": document.convert_items([Paragraph(name)]), "length": axis.length, "ticks": axis.ticks}
            for axis, name in zip(grid, [*map(Variable, scene.features), "prior × density"])
        ]
    return {
        "givens": document.convert_items(describe_problem(scene), SHEET_WIDTH),
        "questions": document.convert_items(
            split_paragraphs(scene.question) or list_default_questions(scene)
        ),
        "is_enumerated": not scene.question,
        "axes": axes,
    }


def _convert_key(document: TypstDocument, scene: Scene, progress: Progress) -> Node:
    """Return the key of `scene`, whose figure has the limits of the sheet's grid."""
    view = replace(scene.view, plot="regions", beside=None)
    if len(scene.features) == 2 and (grid := build_sketch_grid(scene)):
        limits = ViewLimits(grid[0].low, grid[0].high, grid[1].low, grid[1].high)
        view = replace(view, axes=(0, 1), limits=limits)
    # The caption says which plane is shown, and where a point with a missing feature is drawn.
    has_caption = len(scene.features) > 2 or any(None in point for point in scene.points)
    page = replace(KEY_FIGURE_PAGE, has_caption=has_caption)
    items = [
        *describe_givens(scene),
        *split_paragraphs(scene.question),
        render_picture(replace(scene, view=view), page, progress),
        *describe_key(scene, progress),
    ]
    return {
        "title": convert_cell(parse_user_text(truncate_text(scene.title, MAX_TITLE_LENGTH))),
        "nodes": document.convert_items(items, KEY_COLUMN_WIDTH),
    }


def export_exercises(
    deck: Deck, paper: str, path: Path, has_answers: bool, progress: Progress = ignore_progress
) -> list[str]:
    """Write the keys of `deck`, or else its sheets, to `path`. Return a message for each skipped scene.

    `paper` is a key of PAPERS. An exercise's number is its position in the deck.
    """
    check_pdf_path(path)
    document = TypstDocument()

    def convert_scene(scene: Scene, step: Progress) -> Node:
        check_exercise(scene)
        return _convert_key(document, scene, step) if has_answers else _convert_sheet(document, scene)

    with open_atomic(path) as file:
        exercises, problems = convert_slides(deck, convert_scene, progress)
        fields = {"paper": PAPERS[paper], "exercises": exercises}
        file.write(document.compile_pdf("keys" if has_answers else "sheets", path.stem, fields))
    return problems
