"""A frame of a motion, which the window shows in place of its scene."""

from dataclasses import dataclass

from quadrica.model.document.scene import Scene


@dataclass(frozen=True, eq=False)
class Frame:
    """`scene` lies at `fraction` of the motion from `start`. If `is_moving`, another frame will follow."""

    start: Scene
    scene: Scene
    fraction: float
    is_moving: bool
