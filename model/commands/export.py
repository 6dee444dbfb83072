"""`quadrica export`: draw a scene to a file."""

import os
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..api.animations import build_animation, is_animation_path
from ..api.figure_options import PageOptions, ViewOptions, apply_view_options, convert_page_options
from ..api.scenes import load_scene
from ..document.scene import Scene
from ..errors import InputError
from ..io.overwrite import check_output_path, is_animation_content, is_figure_content
from ..plots.animation import Animation
from ..plotting.page import Page
from ..progress import Progress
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


def _is_deck(name: str) -> bool:
    return os.path.isdir(name) or (name == "lecture" and not os.path.exists("lecture"))


def _build_animation(arguments: Namespace, options: dict[str, Any]) -> tuple[Animation, Page]:
    names = [arguments.scene, *(arguments.to or ())]
    if arguments.exercises or any(map(_is_deck, names)):
        raise InputError("A deck and its exercises are exported as PDF. End the name of the output in .pdf.")
    check_output_path(Path(arguments.out), names, "GIF or MP4 file", is_animation_content)
    return build_animation(
        names,
        arguments.progress,
        orbit=arguments.orbit,
        frames=arguments.frames,
        no_answers=arguments.no_answers,
        **options,
        **select_options(arguments, PageOptions),
    )


def run_command(
    arguments: Namespace,
    write_figure: Callable[[Scene, Page, Path], list[str]],
    write_handout: Callable[[Deck, Page, Path, bool], list[str]],
    write_exercises: Callable[[Deck, str, Path, bool], list[str]],
    write_animation: Callable[[Animation, Page, Path, Progress], None],
) -> None:
    """Export the scene or deck. The writers are the Qt back end, which the model cannot import."""
    if arguments.paper and not arguments.exercises:
        raise InputError("--paper applies only to exercises. Add --exercises, or set the page with --size.")
    path = Path(arguments.out)
    # An absent --equal-axes keeps the scene's setting, whereas False would turn it off.
    options = select_options(arguments, ViewOptions)
    options["equal_axes"] = arguments.equal_axes or None
    if is_animation_path(path):
        write_animation(*_build_animation(arguments, options), path, arguments.progress)
        return
    if arguments.to or arguments.orbit or arguments.frames is not None:
        raise InputError("--to, --orbit and --frames apply to an animation. End the name in .gif or .mp4.")
    check_output_path(path, [arguments.scene], "figure", is_figure_content)
    page = convert_page_options(**select_options(arguments, PageOptions))
    if _is_deck(arguments.scene):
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
    shown = replace(scene, view=scene.view.hide_answers()) if arguments.no_answers else scene
    for problem in write_figure(shown, page, path):
        print_notes(problem)
