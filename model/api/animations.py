"""The scenes and options of `save_animation` and `quadrica export`, converted to an animation."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..limits import MAX_FRAMES, check_limit
from ..plots.animation import Animation
from ..plotting.page import Page
from ..progress import Progress, ignore_progress
from .figure_options import PageOptions, ViewOptions, apply_view_options, convert_page_options
from .options import check_option_names, select_keys
from .scenes import SceneLike, resolve_scene

ANIMATION_FORMATS = ("gif", "mp4")
DEFAULT_SLIDE_SIZE = (1280, 720)


def is_animation_path(path: Path) -> bool:
    """Test whether the extension of `path` is one of ANIMATION_FORMATS."""
    return path.suffix[1:].lower() in ANIMATION_FORMATS


def build_animation(
    scenes: Sequence[SceneLike],
    progress: Progress = ignore_progress,
    *,
    orbit: bool = False,
    frames: int | None = None,
    no_answers: bool = False,
    **options: Any,
) -> tuple[Animation, Page]:
    """Return the animation of `scenes` and its page. `options` are those of a figure, for every scene."""
    check_option_names(options, ViewOptions, PageOptions)
    check_limit(len(scenes), MAX_FRAMES, "scenes")
    page = convert_page_options(**select_keys(options, PageOptions))
    if page.preset == "slide" and options.get("size") is None:
        page = replace(page, width=DEFAULT_SLIDE_SIZE[0], height=DEFAULT_SLIDE_SIZE[1])
    view_options = select_keys(options, ViewOptions)
    resolved = [apply_view_options(resolve_scene(scene), progress, **view_options) for scene in scenes]
    if no_answers:
        resolved = [replace(scene, view=scene.view.hide_answers()) for scene in resolved]
    return Animation(resolved, is_orbit=bool(orbit), frame_count=frames), page
