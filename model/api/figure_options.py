"""The options of a figure. Each takes a Python value, or its text on the command line."""

import re
from collections.abc import Iterable, Sized
from dataclasses import replace
from numbers import Integral
from typing import Any, TypedDict, Unpack

from ..document import edits
from ..document.scene import Scene
from ..document.view import CAMERA_PLOTS, LAYERS, PROJECTIONS, SHADES, View
from ..errors import InputError, Remedy
from ..formatting import quote_text
from ..geometry.direction import parse_direction
from ..geometry.three_d.camera import validate_camera
from ..geometry.viewport import validate_size, validate_view_limits
from ..plots.registry import PLOT_TYPES
from ..plotting.page import PRESETS, Page, build_page
from ..plotting.projection import follow_curves
from ..progress import Progress, ignore_progress
from ..rules.families import parse_rule_name
from ..validation import find_name, parse_keyword
from .options import (
    SceneOptions,
    apply_options,
    check_option_names,
    convert_matrix,
    convert_number,
    select_keys,
)

SIZE_PATTERN = re.compile(r"(\d*\.?\d+)(?:(?:cm)?[x×*,](\d*\.?\d+))?(px|cm)?")
PLANE_OPTIONS = ("view", "shade", "projection", "through", "compare", "fan")
"""The options that neither the projection plot nor the space plot of three features uses."""


class ViewOptions(SceneOptions, total=False):
    """docs/command-line.md describes them. None leaves a setting as the scene has it."""

    plot: str | None
    beside: str | None
    view: Any
    equal_axes: bool | None
    camera: Any
    translucent: bool | None
    direction: str | float | None
    layers: str | Iterable[str] | None
    shade: str | None
    axes: str | Iterable[str | int] | None
    projection: str | None
    through: Any
    compare: str | None
    fan: bool
    all_cases: bool


class PageOptions(TypedDict, total=False):
    size: str | tuple[int, int] | None
    dpi: float | str | None
    preset: str | None
    title: str | None
    bare: bool
    no_caption: bool
    ellipse_labels: bool


def _split_list(value: Any, name: str) -> list[Any]:
    if isinstance(value, str):
        return [item for item in value.split(",") if item]
    if not isinstance(value, Iterable):
        raise InputError(f"{name} has the type {type(value).__name__}. Give a list of names.")
    return list(value)


def _find_feature(value: object, features: tuple[str, ...]) -> int:
    """Return the index of a feature. An integer is an index from 0; a text is a name, or a number from 1."""
    if not isinstance(value, Integral):
        return find_name(str(value), features, "feature")
    if not 0 <= int(value) < len(features):
        raise InputError(f"There is no feature index {value}. Give one from 0 to {len(features) - 1}.")
    return int(value)


def _override_keywords(view: View, options: ViewOptions) -> View:
    if (plot := options.get("plot")) is not None:
        view = replace(view, plot=parse_keyword(plot, PLOT_TYPES, "plot"), beside=None)
    if (beside := options.get("beside")) is not None:
        view = replace(view, beside=parse_keyword(beside, PLOT_TYPES, "plot"))
    if (projection := options.get("projection")) is not None:
        view = replace(view, projection=parse_keyword(projection, PROJECTIONS, "projection"))
    if (shade := options.get("shade")) is not None:
        view = replace(view, shade=parse_keyword(shade, SHADES, "shade"))
    if (compare := options.get("compare")) is not None:
        view = replace(view, compare=parse_rule_name(compare))
    if (layers := options.get("layers")) is not None:
        names = (parse_keyword(layer, LAYERS, "layer") for layer in _split_list(layers, "layers"))
        view = replace(view, layers=frozenset(names))
    return view


def _override_plane(view: View, features: tuple[str, ...], options: ViewOptions) -> View:
    feature_count = len(features)
    if (names := options.get("axes")) is not None:
        axes = tuple(_find_feature(name, features) for name in _split_list(names, "axes"))
        if len(axes) == len(set(axes)) == 3 and "space" in (view.plot, view.beside):
            view, axes = replace(view, third_axis=axes[2]), axes[:2]
        if len(axes) != len(set(axes)) or len(axes) != min(feature_count, 2):
            raise InputError(
                f"--axes needs {min(feature_count, 2)} different features, from: {', '.join(features)}."
            )
        view = replace(view, axes=(axes[0], axes[1]) if feature_count > 1 else view.axes)
    if (point := options.get("through")) is not None:
        through = edits.validate_point(convert_matrix(point, "through"), feature_count, "--through")
        if options.get("projection") is not None and view.projection != "slice":
            raise InputError("--through positions a slice. Omit it, or use --projection slice.")
        view = replace(view, through=through, point=None, projection="slice")
    return view


def _needs_regions(scene: Scene, options: ViewOptions) -> bool:
    """Test whether `options` name no plot, and describe a plane that the scene's only plot does not show."""
    view, axes = scene.view, options.get("axes")
    if view.beside or any(options.get(key) is not None for key in ("plot", "camera", "direction")):
        return False
    has_plane = any(value is not None and value is not False for value in map(options.get, PLANE_OPTIONS))
    if view.plot == "projection":
        return has_plane or axes is not None or bool(options.get("equal_axes"))
    has_two_axes = isinstance(axes, Sized) and len(_split_list(axes, "axes")) == 2
    return view.plot == "space" and len(scene.features) == 3 and (has_plane or has_two_axes)


def _override_plot_settings(view: View, feature_count: int, options: ViewOptions) -> View:
    if (value := options.get("direction")) is not None:
        view = replace(view, direction=parse_direction(value))
        if not view.shows_plot("projection"):
            raise InputError("--direction applies to the projection plot. Add --plot projection.")
        if feature_count != 2 and not isinstance(view.direction, str):
            raise InputError(
                f"An angle needs 2 features, and the scene has {feature_count}. "
                "Use --direction fisher or --direction means."
            )
    if (translucent := options.get("translucent")) is not None:
        view = replace(view, translucent=bool(translucent))
        if translucent and not view.shows_plot("surface"):
            raise InputError("--translucent applies to the surface plot. Add --plot surface.")
        if translucent and view.shade == "posterior":
            raise InputError("--translucent shows densities, not posteriors. Use --shade regions.")
    return view


def _build_view(scene: Scene, options: ViewOptions) -> View:
    """Return the scene's saved view, overridden by `options`."""
    view = replace(scene.view, plot="regions") if _needs_regions(scene, options) else scene.view
    view = _override_plane(_override_keywords(view, options), scene.features, options)
    view = _override_plot_settings(view, len(scene.features), options)
    if (view.axes, view.projection == "fisher") != (scene.view.axes, scene.view.projection == "fisher"):
        view = replace(view, limits=None, equal_axes=None)
    if options.get("priors") is not None or options.get("case") is not None:
        view = follow_curves(scene, view)
    if (limits := options.get("view")) is not None:
        limits = validate_view_limits(convert_matrix(limits, "view").ravel())
        view = replace(view, limits=limits, equal_axes=False)
    if (equal_axes := options.get("equal_axes")) is not None:
        view = replace(view, equal_axes=bool(equal_axes))
    if options.get("all_cases"):
        if "learning-curve" not in (view.plot, view.beside):
            raise InputError("--all-cases applies to the learning curve. Add --plot learning-curve.")
        view = replace(view, all_cases=True)
    if options.get("fan"):
        if not scene.has_sample:
            raise InputError("--fan needs a sample of the classes.", Remedy("Draw one", sample=20))
        view = replace(view, fan=True)
    if (angles := options.get("camera")) is not None:
        if not {view.plot, view.beside} & {*CAMERA_PLOTS}:
            raise InputError("--camera applies to a 3-D plot. Add --plot surface or --plot space.")
        camera = validate_camera(convert_matrix(angles, "camera"))
        view = replace(view, cameras=frozendict.fromkeys(CAMERA_PLOTS, camera))
    return view.restrict_to_sizes(len(scene.features), len(scene.points))


def apply_view_options(
    scene: Scene, progress: Progress = ignore_progress, **options: Unpack[ViewOptions]
) -> Scene:
    """Return `scene` with the `options` of its classifier and of its view."""
    check_option_names(options, ViewOptions)
    scene = apply_options(scene, progress, **select_keys(options, SceneOptions))
    return replace(scene, view=_build_view(scene, options))


def _convert_size(value: Any) -> tuple[tuple[float, float], str]:
    """Return the width and height, and their unit."""
    if not isinstance(value, str):
        return validate_size(value), "px"
    match = SIZE_PATTERN.fullmatch(value.lower().replace(" ", ""))
    if not match or not (match[2] or match[3] == "cm"):
        raise InputError(f"The size {quote_text(value)} is invalid. Write it like 1920x1080, 12x9cm or 8cm.")
    return (float(match[1]), float(match[2] or 0.8 * float(match[1]))), match[3] or "px"


def convert_page_options(**options: Unpack[PageOptions]) -> Page:
    """Return the page that `options` describe."""
    check_option_names(options, PageOptions)
    preset = str(options.get("preset") or "slide").lower().replace("gray", "grey")
    size, unit = (None, "px") if options.get("size") is None else _convert_size(options["size"])
    dpi = convert_number(options.get("dpi"), "dpi")
    return replace(
        build_page(parse_keyword(preset, PRESETS, "preset"), size, unit, dpi),
        title=str(options.get("title") or ""),
        has_caption=not options.get("no_caption"),
        is_bare=bool(options.get("bare")),
        has_ellipse_labels=bool(options.get("ellipse_labels")),
    )
