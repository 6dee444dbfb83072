"""`quadrica export`: draw a scene to a file."""

import os
import re
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..api.options import SceneOptions, apply_options, convert_matrix
from ..document import edits
from ..document.scene import Scene
from ..document.view import CAMERA_PLOTS, LAYERS, View
from ..errors import InputError, Remedy
from ..formatting import quote_text
from ..geometry.three_d.camera import validate_camera
from ..geometry.viewport import validate_view_limits
from ..plotting.page import Page, build_page
from ..plotting.projection import follow_curves
from ..rules.families import parse_rule_name
from ..validation import find_name, parse_keyword
from .options import load_scene_argument, select_options
from .output import print_notes
from .overwrite import check_output_path
lazy from ..io.scenes.decks import Deck, load_deck
lazy from ..plots.lecture import build_lecture

SIZE_PATTERN = re.compile(r"(\d*\.?\d+)(?:(?:cm)?[x×*,](\d*\.?\d+))?(px|cm)?")
FIGURE_SIGNATURE = re.compile(rb"\x89PNG|%PDF|[^\0]*<svg")


def _build_view(scene: Scene, arguments: Namespace) -> View:
    """Return the scene's saved view, overridden by the options."""
    view, feature_count = scene.view, len(scene.features)
    if arguments.axes is not None:
        axes = tuple(find_name(name, scene.features, "feature") for name in arguments.axes.split(","))
        if len(axes) == len(set(axes)) == 3 and "space" in (
            arguments.plot or view.plot,
            arguments.beside or view.beside,
        ):
            view, axes = replace(view, third_axis=axes[2]), axes[:2]
        if len(axes) != len(set(axes)) or len(axes) != min(feature_count, 2):
            raise InputError(
                f"--axes needs {min(feature_count, 2)} different features, from: {', '.join(scene.features)}."
            )
        view = replace(view, axes=(axes[0], axes[1]) if feature_count > 1 else view.axes)
    if arguments.through is not None:
        coordinates = convert_matrix(arguments.through, "through")
        through = edits.validate_point(coordinates, feature_count, "--through")
        if arguments.projection not in (None, "slice"):
            raise InputError("--through positions a slice. Omit it, or use --projection slice.")
        view = replace(view, through=through, point=None, projection="slice")
    view = replace(
        view, projection=arguments.projection or view.projection, shade=arguments.shade or view.shade
    )
    if (view.axes, view.projection == "fisher") != (scene.view.axes, scene.view.projection == "fisher"):
        view = replace(view, limits=None, equal_axes=None)
    if arguments.priors or arguments.case:
        view = follow_curves(scene, view)
    if arguments.view is not None:
        limits = validate_view_limits(convert_matrix(arguments.view, "view").ravel())
        view = replace(view, limits=limits, equal_axes=False)
    if arguments.equal_axes:
        view = replace(view, equal_axes=True)
    if arguments.layers is not None:
        layers = (parse_keyword(layer, LAYERS, "layer") for layer in arguments.layers.split(",") if layer)
        view = replace(view, layers=frozenset(layers))
    if arguments.compare is not None:
        view = replace(view, compare=parse_rule_name(arguments.compare))
    if arguments.plot is not None:
        view = replace(view, plot=arguments.plot, beside=None)
    if arguments.fan and not scene.has_sample:
        raise InputError("--fan needs a sample of the classes.", Remedy("Draw one", sample=20))
    view = replace(view, beside=arguments.beside or view.beside, fan=arguments.fan or view.fan)
    if arguments.camera is not None:
        if not {view.plot, view.beside} & {*CAMERA_PLOTS}:
            raise InputError("--camera applies to a 3-D plot. Add --plot surface or --plot space.")
        camera = validate_camera(convert_matrix(arguments.camera, "camera"))
        view = replace(view, cameras=frozendict.fromkeys(CAMERA_PLOTS, camera))
    return view.restrict_to_sizes(feature_count, len(scene.points))


def _build_page(arguments: Namespace) -> Page:
    if arguments.size is None:
        return build_page(arguments.preset, dpi=arguments.dpi)
    match = SIZE_PATTERN.fullmatch(arguments.size.lower().replace(" ", ""))
    if not match or not (match[2] or match[3] == "cm"):
        raise InputError(
            f"The size {quote_text(arguments.size)} is invalid. Write it like 1920x1080, 12x9cm or 8cm."
        )
    size = float(match[1]), float(match[2] or 0.8 * float(match[1]))
    return build_page(arguments.preset, size, match[3] or "px", arguments.dpi)


def _load_deck(arguments: Namespace) -> Deck:
    """Load the deck of the SCENE operand, and apply the options to each of its scenes."""
    path = Path(arguments.scene)
    deck = load_deck(path) if path.is_dir() else build_lecture()
    slides, problems = [], list(deck.problems)
    for slide in deck.slides:
        try:
            scene = apply_options(slide.scene, **select_options(arguments, SceneOptions))
            slides.append(replace(slide, scene=replace(scene, view=_build_view(scene, arguments))))
        except InputError as error:
            problems.append(f"Skipped {slide.name}: {error}")
    return Deck(tuple(slides), tuple(problems))


def run_command(
    arguments: Namespace,
    write_figure: Callable[[Scene, Page, Path], None],
    write_handout: Callable[[Deck, Page, Path, bool], list[str]],
) -> None:
    """Export the scene or deck. The two writers are the Qt back end, which the model cannot import."""
    path = Path(arguments.out)
    check_output_path(path, [arguments.scene], "figure", lambda head: bool(FIGURE_SIGNATURE.match(head)))
    page = replace(
        _build_page(arguments),
        title=arguments.title,
        has_caption=not arguments.no_caption,
        is_bare=arguments.bare,
    )
    if os.path.isdir(arguments.scene) or (arguments.scene == "lecture" and not os.path.exists("lecture")):
        for problem in write_handout(_load_deck(arguments), page, path, not arguments.no_answers):
            print_notes(problem)
        return
    scene = load_scene_argument(arguments)
    view = _build_view(scene, arguments)
    write_figure(replace(scene, view=view.hide_answers() if arguments.no_answers else view), page, path)
