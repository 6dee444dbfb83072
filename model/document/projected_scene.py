"""Two classes reduced to their coordinate along one direction."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..geometry.direction import Direction, compute_unit_vector
from .scene import Scene
lazy from ..geometry.thresholds import find_thresholds


@dataclass(frozen=True, eq=False)
class ProjectedScene:
    """The `scene` of the one feature `vector` (d,)·x, with Fisher's rule and without rows or points."""

    vector: Floats
    scene: Scene

    @cached_property
    def thresholds(self) -> list[float]:
        """The threshold, or none if one class is decided everywhere."""
        return find_thresholds(self.scene.classifier.get_rule())[0]


def has_fisher_direction(scene: Scene) -> bool:
    """Test whether `scene` has two classes with different means, and more than one feature."""
    classes = scene.classes
    return len(classes) == 2 and len(scene.features) > 1 and classes[0].mean != classes[1].mean


def _build_projected_scene(scene: Scene, direction: Direction) -> ProjectedScene:
    model = scene.classifier
    vector = compute_unit_vector(model.classes, direction)
    if not vector.any():
        raise InputError("The two means are equal, so no direction separates them. Move a mean.")
    projected = model.classes.project(vector[None])
    classes = tuple(
        replace(spec, mean=tuple(mean), covariance=covariance)
        for spec, mean, covariance in zip(scene.classes, projected.means.tolist(), projected.covariances)
    )
    return ProjectedScene(np.asarray(vector), Scene(("y",), classes, rule=scene.rule.with_family("fisher")))


def project_scene(scene: Scene, direction: Direction) -> ProjectedScene:
    """Return the two classes of `scene` along `direction`, with its priors, costs and operating point."""
    return scene.cache.get_or_compute(
        "projected scene",
        (scene.classifier, scene.classes, direction),
        lambda: _build_projected_scene(scene, direction),
    )
