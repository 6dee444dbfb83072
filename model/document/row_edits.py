"""Edits of a scene's rows, after which fitted classes follow. Row indices refer to `Scene.rows`."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, as_finite_array
from ..data.dataset import Dataset
from ..data.origin import Origin
from ..data.rows import Rows, create_rows
from ..errors import InputError
from ..progress import Progress, ignore_progress
from .fitting import get_rows, refit_scene
from .scene import Scene


def apply_rows(
    scene: Scene, rows: Rows, progress: Progress = ignore_progress, *, keeps_settings: bool = False
) -> Scene:
    """Set the rows of `scene`. Fitted classes follow any change to those in the fit; see `refit_scene`."""
    if not rows.get_mask("fit").any():
        raise InputError("That would leave no rows in the fit. Keep some rows of every class.")
    if not scene.is_fitted or rows.get_dataset(scene.features) == scene.data:
        return replace(scene, rows=rows)
    return refit_scene(scene, None, progress, rows=rows, keeps_settings=keeps_settings)


def add_rows(scene: Scene, values: Floats, class_index: int) -> Scene:
    """Append the rows `values` (m, d) to class `class_index`."""
    empty = Dataset(np.empty((0, len(scene.features))), np.empty(0, np.uint8), len(scene.classes))
    rows = scene.rows or create_rows(empty, scene.features, Origin("painted rows"))
    rows = rows.append_rows(scene.features, as_finite_array(values, "A row"), labels=class_index)
    return apply_rows(scene, rows, keeps_settings=True)


def move_row(scene: Scene, row: int, axes: tuple[int, ...], position: Floats) -> Scene:
    """Set the features `axes` of `row` to `position` (len(axes),)."""
    rows = get_rows(scene)
    values = rows.values.copy(order="F")
    values[row, [rows.columns.index(scene.features[axis]) for axis in axes]] = as_finite_array(
        position, "A row"
    )
    return apply_rows(scene, replace(rows.record_edit("moved-row"), values=values), keeps_settings=True)
