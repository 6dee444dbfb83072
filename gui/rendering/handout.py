"""A deck as one PDF file, with a page for each scene."""

from dataclasses import replace
from pathlib import Path

from quadrica.model.document.scene import Scene
from quadrica.model.formatting import truncate_text
from quadrica.model.io.files import open_atomic
from quadrica.model.io.scenes.decks import Deck
from quadrica.model.plotting.figure import MAX_TITLE_LENGTH
from quadrica.model.plotting.page import Page
from quadrica.model.progress import Progress, ignore_progress, scale_progress
from quadrica.model.reports.slides import (
    describe_handout_answers,
    describe_handout_questions,
    get_slide_title,
    has_room_for_parameters,
    list_steps,
)
from quadrica.model.reports.user_text import parse_user_text
from quadrica.model.reports.writers.typst import Node, TypstDocument, convert_cell

from .deck_pages import check_pdf_path, convert_slides
from .export import render_picture

TEXT_SHARE = 0.38
"""The part of the page's width or height that the text takes."""


def export_handout(
    deck: Deck, page: Page, path: Path, has_answers: bool, progress: Progress = ignore_progress
) -> list[str]:
    """Write `deck` to the PDF file `path`, and return a message for each scene that was skipped or cut."""
    check_pdf_path(path)
    document, points_per_pixel = TypstDocument(), 72 / page.dpi
    font_size = page.get_style(is_vector=True).font_size
    if page.preset == "slide":  # a hand-out is read from close by
        font_size *= 0.8
    margin, title_height = (0, 0) if page.is_bare else (font_size, 2.2 * font_size)
    width, height = page.width - 2 * margin, page.height - 2 * margin - title_height
    has_side_column = page.has_caption and page.width > 1.4 * page.height
    figure_share = 1 - TEXT_SHARE if page.has_caption else 1
    figure_page = replace(
        page,
        title="",
        width=max(1, int(width * figure_share if has_side_column else width)),
        height=max(1, int(height if has_side_column else height * figure_share) - 1),
    )
    text_width = width - figure_page.width - margin if has_side_column else width

    def convert_scene(scene: Scene, step: Progress) -> Node:
        blocks = describe_handout_questions(scene) if page.has_caption else []
        if page.has_caption and has_answers:
            blocks += describe_handout_answers(scene, scale_progress(step, 0, 0.5))
        shown = scene if has_answers else replace(scene, view=scene.view.hide_answers())
        title = " ".join(truncate_text(get_slide_title(scene), MAX_TITLE_LENGTH).split())
        node: Node = {
            "title": None if page.is_bare else convert_cell(parse_user_text(title)),
            "nodes": document.convert_items(blocks, text_width / font_size),
            "picture": None,
            "steps": [],
        }
        if not scene.view.is_text_page:
            picture = render_picture(shown, figure_page, scale_progress(step, 0.5, 1), font_size)
            node["picture"] = document.add_picture(picture)
            if page.has_caption and has_answers:
                blocks = [block for describe_step in list_steps(scene) for block in describe_step()]
                node["steps"] = document.convert_items(blocks, width / font_size / (1 + has_side_column))
        return node

    lengths = {
        "width": page.width,
        "height": page.height,
        "margin": margin,
        "font_size": font_size,
        "title_height": title_height,
        "text_width": text_width,
        "text_height": height if has_side_column else height - figure_page.height - margin / 2,
    }
    with open_atomic(path) as file:
        slides, problems = convert_slides(deck, convert_scene, progress)
        fields = {name: length * points_per_pixel for name, length in lengths.items()}
        file.write(
            document.compile_pdf(
                "handout",
                page.title or path.stem,
                {**fields, "has_side_column": has_side_column, "slides": slides},
            )
        )
    return problems + [
        f"The page of {slide.name} has no room for the means and covariances. quadrica report lists them."
        for slide in deck.slides
        if page.has_caption and not has_room_for_parameters(slide.scene)
    ]
