"""A deck as one PDF file, with a page for each scene."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPainter

from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError
from quadrica.model.io.files import open_atomic
from quadrica.model.io.scenes.decks import Deck
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.plotting.figure import Figure
from quadrica.model.plotting.page import Page
from quadrica.model.progress import Progress, ignore_progress, scale_progress
from quadrica.model.reports.slides import get_slide_title, list_handout_answers, list_handout_questions

from .application import use_qt
from .export import build_figure, create_pdf_writer, paint_figure

MAX_COVARIANCE_ENTRIES = 10_000
"""No page holds more, so they are not formatted."""
MAX_RESERVED_LINES = 10
"""This many lines of the question take precedence over the means and covariances."""


def _build_page_figure(scene: Scene, page: Page, has_answers: bool, progress: Progress) -> tuple[Figure, str]:
    """Return the page of `scene`, and a phrase for what does not fit on it, or ""."""
    style = page.get_style(is_vector=True)
    if page.preset == "slide":  # a hand-out is read from close by
        style = replace(style, font_size=0.8 * style.font_size)
    answers = list_handout_answers(scene, progress) if page.has_caption else []
    hidden_count = 0 if has_answers else len(answers)
    page = replace(page, title=get_slide_title(scene), hidden_paragraph_count=hidden_count)
    view = scene.view if has_answers else scene.view.hide_answers()
    plots = create_view_plots(replace(scene, view=view), style, progress)
    if not page.has_caption:
        return build_figure(plots, page), ""
    entry_count = len(scene.features) ** 2 if scene.case.shared else scene.covariance_entry_count
    question_line_count = len(scene.question.splitlines())
    for has_parameters in (True, False) if entry_count <= MAX_COVARIANCE_ENTRIES else (False,):
        questions = list_handout_questions(scene, has_parameters)
        figure = build_figure(plots, replace(page, paragraphs=(*questions, *answers)))
        if figure.paragraph_count >= len(questions) - max(question_line_count - MAX_RESERVED_LINES, 0):
            break
    omissions = [] if has_parameters else ["the means and covariances"]
    if figure.paragraph_count < len(figure.page.paragraphs) - hidden_count:
        omissions.append("the end of the text")
    return figure, " or ".join(omissions)


@use_qt()
def export_handout(
    deck: Deck, page: Page, path: Path, has_answers: bool, progress: Progress = ignore_progress
) -> list[str]:
    """Write `deck` to the PDF file `path`, and return a message for each scene that was skipped or cut."""
    if path.suffix.lower() != ".pdf":
        raise InputError(
            f"A deck has several pages, so it cannot be written to {path.name}. End the name in .pdf."
        )
    buffer, writer, problems, count = QBuffer(), None, list(deck.problems), len(deck.slides)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    with open_atomic(path) as file:
        with ExitStack() as stack:
            for index, slide in enumerate(deck.slides):
                slide_progress = scale_progress(progress, index / count, (index + 1) / count)
                try:
                    figure, omission = _build_page_figure(
                        slide.scene, page, has_answers, scale_progress(slide_progress, 0, 0.5)
                    )
                except InputError as error:
                    problems.append(f"Skipped {slide.name}: {error}")
                    continue
                if omission:
                    problems.append(
                        f"The page of {slide.name} has no room for {omission}. "
                        "A page holds more with quadrica export --preset paper --size 21x29.7cm, or larger."
                    )
                if writer is None:
                    writer = create_pdf_writer(buffer, figure)
                    writer.setTitle(page.title or path.stem)
                    painter = stack.enter_context(QPainter(writer))
                else:
                    writer.newPage()
                paint_figure(painter, figure, scale_progress(slide_progress, 0.5, 1))
        if writer is None:
            raise InputError("\n".join(["No scene of the deck can be drawn.", *problems]))
        file.write(buffer.data().data())
    return problems
