"""The default cameras of the three-dimensional plots: those that show every class."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..document.scene import Scene
from ..document.view import CAMERA_PLOTS, View
from ..geometry.three_d.camera import Camera
from .projection import Projection
lazy from .subspace import Subspace

AZIMUTHS = (-35, -25, -50, -65, 25, 35, 50, 65)
"""The candidates, in order of preference. From all of them the first axis increases to the right."""
SURFACE_AZIMUTHS = (-35, -25, -15, -50, 15, 25, 65)
SIDE_VIEW_PENALTY = 0.4
"""Beyond an azimuth of 50°, the first axis is no longer the front edge, as it is in the regions plot."""
OBLIQUE_COSINE = 0.24
"""Seen at this cosine to its normal, a boundary shows both its face and what lies on either side."""


def _list_offsets(points: Floats) -> Floats:
    first, second = np.triu_indices(len(points), 1)
    return np.asarray(points[first] - points[second])


def _choose_surface_camera(scene: Scene, view: View) -> Camera:
    projection = Projection(scene, view)
    limits = projection.get_square_limits()
    offsets = _list_offsets(projection.means / limits.spans).clip(-10, 10)
    log_peaks = projection.projected_classifier.classes.scores.offsets.clip(min=-1e3)
    log_ratios = _list_offsets(log_peaks)

    points = np.nan_to_num(projection.points[:3, None] - projection.means, nan=np.inf).reshape(-1, 2)
    point_offsets = (points / limits.spans).clip(-10, 10)

    def compute_occlusion(camera: Camera) -> float:
        across, _, nearer = camera.basis[:, :2] @ offsets.T
        of_peaks = np.exp(-((across / 0.15) ** 2) + (np.sign(nearer) * log_ratios).clip(-1, 1)).sum()
        across, _, nearer = camera.basis[:, :2] @ point_offsets.T
        of_points = 0.4 * np.exp(-((across[nearer < 0] / 0.08) ** 2)).sum()
        return float(of_peaks + of_points + SIDE_VIEW_PENALTY * (camera.azimuth > 50))

    elevation = 32 if len(scene.classes) <= 5 and view.shade != "posterior" else 48
    return min((Camera(azimuth, elevation) for azimuth in SURFACE_AZIMUTHS), key=compute_occlusion)


def _choose_space_camera(scene: Scene, view: View) -> Camera:
    subspace = Subspace(Projection(scene, view))
    offsets = _list_offsets(subspace.fit_box(1).to_world(subspace.means))
    directions = offsets / (np.linalg.norm(offsets, axis=1, keepdims=True) + 1e-12)
    return min(
        (Camera(azimuth, elevation) for elevation in (22, 30) for azimuth in AZIMUTHS),
        key=lambda camera: float(((np.abs(directions @ camera.basis[2]) - OBLIQUE_COSINE) ** 4).sum()),
    )


def get_camera(name: str, scene: Scene, view: View) -> Camera:
    """Return the camera of the plot `name` in `view`, or else its default one."""
    choose_camera = _choose_surface_camera if name == "surface" else _choose_space_camera
    return view.cameras.get(name) or choose_camera(scene, view)


def fit_cameras(scene: Scene, view: View) -> View:
    """Return `view` with a camera for each plot that needs one, so that later edits do not move it."""
    for name, feature_count in zip(CAMERA_PLOTS, (2, 3)):
        if (
            name in (view.plot, view.beside)
            and name not in view.cameras
            and len(scene.features) >= feature_count
        ):
            view = replace(view, cameras=view.cameras | {name: get_camera(name, scene, view)})
    return view
