"""The display settings of a window, kept consistent with its scene."""

from dataclasses import replace
from typing import Any

from quadrica.model.document.projected_scene import has_fisher_direction
from quadrica.model.document.scene import Scene
from quadrica.model.document.view import View
from quadrica.model.plotting.cameras import fit_cameras
from quadrica.model.plotting.projection import Projection, follow_curves
from quadrica.model.rules.families import list_rule_names


class ViewState:
    """`view` always has limits and valid indices, and `projection` applies it to the latest scene."""

    def __init__(self, scene: Scene) -> None:
        self.view, self._features, self._data = scene.view, scene.features, scene.data
        self._is_aspect_automatic, self._class_count = False, len(scene.classes)
        self.projection = Projection(scene, scene.view)
        self.update(scene)

    def get_unresolved_view(self) -> View:
        """Return `view` with `equal_axes` None, if it was chosen automatically and would be chosen again."""
        is_automatic = (
            self._is_aspect_automatic and self.view.equal_axes == self.projection.choose_equal_axes()
        )
        return replace(self.view, equal_axes=None) if is_automatic else self.view

    def update(self, scene: Scene, **changes: Any) -> None:
        """Apply `changes` to the view, and project `scene`. Limits are reset if the axes change meaning."""
        view = replace(self.view, **changes)
        if view.compare not in (None, *list_rule_names(len(scene.classes))):
            view = replace(view, compare=None)
        has_other_sizes = (len(scene.classes), len(scene.features)) != (
            self._class_count,
            len(self._features),
        )
        if has_other_sizes and view.plot == "projection" and not has_fisher_direction(scene):
            view = replace(view, plot="regions", beside=None if view.beside == "regions" else view.beside)
        self._class_count = len(scene.classes)
        has_other_columns = self._features != scene.features and self._data is not scene.data
        if has_other_columns or len(self._features) != len(scene.features):
            old_names, new_names = (
                [features[axis : axis + 1] for axis in view.axes]
                for features in (self._features, scene.features)
            )
            if old_names != new_names or view.projection == "fisher":
                view = replace(view, limits=None, equal_axes=None)
        if view.equal_axes is None or "equal_axes" in changes:
            self._is_aspect_automatic = view.equal_axes is None
        if len(scene.features) == 1 and scene.classifier is not self.projection.model:
            view = follow_curves(scene, view)
        self._features, self._data = scene.features, scene.data
        self.view = Projection(
            scene, view.restrict_to_sizes(len(scene.features), len(scene.points))
        ).fit_view()
        self.view = fit_cameras(scene, self.view)
        self.projection = Projection(scene, self.view)
