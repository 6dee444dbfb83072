"""The scene of each frame of an animation, under one view whose limits enclose the whole motion."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Integral

import numpy as np

from ..document.motion import Motion, build_pinned_start
from ..document.scene import Scene
from ..document.view import CAMERA_PLOTS, View
from ..errors import InputError, Remedy
from ..geometry.viewport import ViewLimits
from ..limits import MAX_FRAMES, check_limit
from ..plotting.cameras import fit_cameras
from ..plotting.projection import Projection
from ..reports.changing_values import ValueFormatter, list_value_formatters

DEFAULT_FRAME_COUNT, DEFAULT_ORBIT_FRAME_COUNT = 60, 120
FRAMES_PER_SECOND = 20


def enclose_limits(limits: Sequence[ViewLimits]) -> ViewLimits:
    """Return the smallest rectangle that contains all of `limits`."""
    (x0, _, y0, _), (_, x1, _, y1) = np.min(limits, axis=0).tolist(), np.max(limits, axis=0).tolist()
    return ViewLimits(x0, x1, y0, y1)


def has_camera(view: View) -> bool:
    """Test whether `view` shows a three-dimensional plot."""
    return view.plot in CAMERA_PLOTS or view.beside in CAMERA_PLOTS


def _validate_frame_count(frame_count: object) -> int:
    if not isinstance(frame_count, Integral) or int(frame_count) < 2:
        raise InputError(f"The number of frames is {frame_count!r}. Use an integer, 2 or more.")
    check_limit(int(frame_count), MAX_FRAMES, "frames", Remedy("Use fewer", frames=MAX_FRAMES))
    return int(frame_count)


class Animation:
    """A motion through `scenes`, an orbit of the camera, or both, in the view of the first scene.

    Args:
        scenes: One scene alone moves from its pinned state, unless `is_orbit`.
        is_orbit: Whether the camera of each 3-D plot makes one turn.
        frame_count: None selects a default.
    """

    def __init__(
        self, scenes: Sequence[Scene], *, is_orbit: bool = False, frame_count: int | None = None
    ) -> None:
        if frame_count is None:
            frame_count = max(DEFAULT_ORBIT_FRAME_COUNT if is_orbit else DEFAULT_FRAME_COUNT, len(scenes))
        self.frame_count, self.is_orbit = _validate_frame_count(frame_count), is_orbit
        if not scenes:
            raise InputError("There are no scenes. Give a list of two or more.")
        first = scenes[0]
        if is_orbit and not has_camera(first.view):
            if len(first.features) == 1:
                raise InputError("An orbit needs a 3-D plot, and so at least 2 features. Omit the orbit.")
            raise InputError("An orbit needs a 3-D plot.", Remedy("Choose one", plot="surface"))
        if len(scenes) == 1 and not is_orbit:
            if not first.pinned:
                raise InputError(
                    "Nothing moves, since there is one scene and it has no pinned state.",
                    Remedy("Give a second scene", to=None),
                    *([Remedy("Orbit the plot", orbit=True)] if has_camera(first.view) else []),
                )
            scenes = [build_pinned_start(first), first]
        self.is_loop = len(scenes) == 1
        self._motion = None if self.is_loop else Motion(scenes)
        self._first = first

    @cached_property
    def _key_scenes(self) -> list[Scene]:
        """The frames at the given scenes, between which every value is linear."""
        if self._motion is None:
            return [self._first]
        fractions = np.linspace(0, 1, len(self._motion.scenes)).tolist()
        return [self._motion.interpolate_scene(fraction) for fraction in fractions]

    @cached_property
    def _view(self) -> View:
        view, scenes = self._first.view, self._motion.scenes if self._motion else [self._first]
        fitted_views = []
        for scene in scenes:
            has_same_plane = (scene.view.axes, scene.view.projection) == (view.axes, view.projection)
            own_view = replace(view, limits=scene.view.limits if has_same_plane else None, point=None)
            fitted_views.append(Projection(scene, own_view).fit_view())
        limits = enclose_limits([item.limits for item in fitted_views if item.limits])
        view = replace(view, limits=limits, equal_axes=fitted_views[0].equal_axes)
        return fit_cameras(self._first, view)

    @cached_property
    def value_formatters(self) -> list[ValueFormatter]:
        """Each returns the text of one changing value, given the scene of a frame."""
        formatters = list_value_formatters(self._key_scenes)
        if self.is_orbit:
            name = next(name for name in (self._view.plot, self._view.beside) if name in CAMERA_PLOTS)
            formatters.insert(0, lambda scene: f"azimuth = {scene.view.cameras[name].azimuth % 360:.0f}°")
        return formatters

    def build_scene(self, frame_index: int) -> Scene:
        """Return the scene and view of the frame `frame_index`."""
        scene, view = self._first, self._view
        if self._motion:
            scene = self._motion.interpolate_scene(frame_index / (self.frame_count - 1))
        if self.is_orbit:
            angle = 360 * frame_index / self.frame_count
            cameras = {name: camera.rotate(angle, 0) for name, camera in view.cameras.items()}
            view = replace(view, cameras=frozendict(cameras))
        return replace(scene, view=view.restrict_to_sizes(len(scene.features), len(scene.points)))
