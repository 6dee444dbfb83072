"""`quadrica export`: draw a scene to a file."""

import os
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..api.figure_options import PageOptions, ViewOptions, apply_view_options, convert_page_options
from ..api.scenes import load_scene
from ..document.scene import Scene
from ..errors import InputError
from ..io.overwrite import check_output_path, is_figure_content
from ..plotting.page import Page
from .options import select_options
from .output import print_notes
lazy from ..io.scenes.decks import Deck, load_deck
lazy from ..plots.lecture import build_lecture


def _load_deck(path: Path, options: dict[str, Any]) -> Deck:
    """Load the deck in `path`, or else the built-in lecture, and apply `options` to each of its scenes."""
    deck = load_deck(path) if path.is_dir() else build_lecture()
    slides, problems = [], list(deck.problems)
    for slide in deck.slides:
        try:
            slides.append(replace(slide, scene=apply_view_options(slide.scene, **options)))
        except InputError as error:
            problems.append(f"Skipped {slide.name}: {error}")
    return Deck(tuple(slides), tuple(problems))


def run_command(
    arguments: Namespace,
    write_figure: Callable[[Scene, Page, Path], None],
    write_handout: Callable[[Deck, Page, Path, bool], list[str]],
    write_exercises: Callable[[Deck, str, Path, bool], list[str]],
) -> None:
    """Export the scene or deck. The writers are the Qt back end, which the model cannot import."""
    if arguments.paper and not arguments.exercises:
        raise InputError("--paper applies only to exercises. Add --exercises, or set the page with --size.")
    path = Path(arguments.out)
    check_output_path(path, [arguments.scene], "figure", is_figure_content)
    page = convert_page_options(**select_options(arguments, PageOptions))
    # An absent --equal-axes keeps the scene's setting, whereas False would turn it off.
    options = select_options(arguments, ViewOptions)
    options["equal_axes"] = arguments.equal_axes or None
    if os.path.isdir(arguments.scene) or (arguments.scene == "lecture" and not os.path.exists("lecture")):
        deck = _load_deck(Path(arguments.scene), options)
        if arguments.exercises:
            problems = write_exercises(deck, arguments.paper or "a4", path, not arguments.no_answers)
        else:
            problems = write_handout(deck, page, path, not arguments.no_answers)
        for problem in problems:
            print_notes(problem)
        return
    if arguments.exercises:
        raise InputError(
            f"--exercises needs a directory of scenes, but {arguments.scene} is not one. "
            "Save the scene in a directory, or write one with quadrica make-variants."
        )
    scene = apply_view_options(load_scene(arguments.scene), arguments.progress, **options)
    write_figure(
        replace(scene, view=scene.view.hide_answers()) if arguments.no_answers else scene, page, path
    )
