"""`save_animation`: a motion between scenes, or an orbit, as a GIF or MP4 file."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from quadrica.model.api.animations import build_animation
from quadrica.model.api.scenes import FilePath, SceneLike, convert_path
from quadrica.model.io.overwrite import check_output_path, is_animation_content
from quadrica.model.limits import MAX_FRAMES
from quadrica.model.progress import Progress, ignore_progress

lazy from ..rendering.animation import export_animation


def save_animation(
    scenes: Iterable[SceneLike] | SceneLike,
    path: FilePath,
    *,
    frames: int | None = None,
    orbit: bool = False,
    no_answers: bool = False,
    progress: Progress = ignore_progress,
    **options: Any,
) -> None:
    """Write a linear motion through `scenes` to `path`, whose extension is .gif or .mp4.

    Args:
        scenes: Scenes with the same classes and features, or what `load_scene` or `make_scene` takes.
            One scene alone moves from its pinned state, or is orbited.
        path: The file to write.
        frames: The number of frames, at 20 a second. The default is 60, or 120 for an orbit.
        orbit: Whether the camera of a 3-D plot makes one turn.
        no_answers: Whether to omit the decisions.
        progress: Called with the completed fraction. An exception from it cancels the export.
        options: Those of `quadrica export`, such as plot="surface" or size=(800, 500).
    """
    target = convert_path(path, "path")
    check_output_path(target, [], "GIF or MP4 file", is_animation_content)
    is_sequence = isinstance(scenes, Iterable) and not isinstance(scenes, str)
    items = list(islice(scenes, MAX_FRAMES + 1)) if is_sequence else [scenes]  # type: ignore[arg-type]
    animation, page = build_animation(items, orbit=orbit, frames=frames, no_answers=no_answers, **options)
    export_animation(animation, page, target, progress)
