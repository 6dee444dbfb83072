"""A sample of the scene's classes, and the classifier estimated from it. The classes remain the truth."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..classifier import Classifier
from ..data.origin import Origin
from ..data.rows import create_rows
from ..errors import InputError
from ..estimation.estimator import Estimator, estimate_classes
from ..estimation.simulation.sampled_moments import draw_sample
from ..stats.cases import Case
from .edits import replace_rows
from .scene import Scene

MAX_REDRAWN_VALUES = 20_000
"""A larger sample could not be drawn again in every frame of a drag."""
STALE_ORIGIN = Origin("stale sample")


def sample_scene(scene: Scene, count: int | Sequence[int], seed: int) -> Scene:
    """Replace the data with a sample of the classes; see `draw_sample`."""
    data, origin = (
        draw_sample(scene.classifier.classes, count, seed),
        Origin(f"sample, seed {seed}", seed=seed),
    )
    return replace_rows(scene, create_rows(data, scene.features, origin))


def resample_scene(scene: Scene) -> Scene:
    """Replace the sample with the one of the next seed, which has as many rows of each class."""
    if not scene.has_sample:
        raise InputError("There is no sample to draw again. Choose Sample first.")
    *_, counts, seed = get_sample_settings(scene)
    return sample_scene(scene, counts, seed + 1)


def _find_sample_count(scene: Scene, seed: int) -> int | tuple[int, ...] | None:
    """Return the `count` with which `draw_sample` gives the scene's rows, or None if they were edited."""
    data, classes = scene.data, scene.classifier.classes
    assert data is not None
    for count in (len(data), tuple(data.count_class_rows().tolist())):
        sample = draw_sample(classes, count, seed)
        tolerance = 1e-9 * np.abs(sample.values).max(axis=0)  # another machine may have drawn the rows
        is_close = np.abs(sample.values - data.values) <= tolerance
        if is_close.all() and np.array_equal(sample.labels, data.labels):
            return count
    return None


def _has_changed_density(before: Scene, after: Scene) -> bool:
    """Test whether a class of both scenes differs in its mean or its covariance in effect."""
    old, new = (
        {spec.id: (spec.mean, covariance) for spec, covariance in zip(scene.classes, scene.covariances)}
        for scene in (before, after)
    )
    return any(old[class_id] != new[class_id] for class_id in old.keys() & new.keys())


def update_sample(before: Scene, after: Scene) -> Scene:
    """Return `after`, an edit of `before`, with a sample that still belongs to its classes.

    The sample is drawn again with its seed. One that is too large, or whose rows were edited, is kept
    and marked as stale: it loses its seed.
    """
    old_data, rows = before.data, after.rows
    if (
        not (old_data and rows and before.has_sample and after.has_sample)
        or (seed := rows.origin.seed) is None
    ):
        return after
    has_same_densities = not _has_changed_density(before, after)
    if has_same_densities and before.typed_priors == after.typed_priors:
        return after
    count = None
    if not rows.flags.any() and old_data.values.size <= MAX_REDRAWN_VALUES:
        key = old_data, before.classifier, seed
        count = before.cache.get_or_compute("sample count", key, lambda: _find_sample_count(before, seed))
    if isinstance(count, tuple):
        counts = {spec.id: row_count for spec, row_count in zip(before.classes, count)}
        count = tuple(counts.get(spec.id, max(count)) for spec in after.classes)
    if count is not None:
        return sample_scene(after, count, seed)
    if has_same_densities:
        return after
    # The frames of a drag share one result, and so its moments and its image.
    stale = after.cache.get_or_compute("stale sample", rows, lambda: replace(rows, origin=STALE_ORIGIN))
    return replace(after, rows=stale)


def get_sample_settings(scene: Scene) -> tuple[Case, Estimator, tuple[int, ...], int]:
    """Return the case, estimator, row counts and seed of the scene's sample."""
    assert scene.rows is not None and scene.data is not None
    counts = tuple(scene.data.count_class_rows().tolist())
    return scene.case, scene.fit.estimator, counts, scene.rows.origin.seed or 0


def estimate_from_sample(scene: Scene) -> Classifier:
    """Return the scene's classifier with the means and covariances estimated from its sample."""
    data, model = scene.data, scene.classifier
    assert data is not None

    def estimate() -> Classifier:
        covariances = estimate_classes(data, scene.fit.estimator).apply_case(
            scene.case, scene.names, scene.features
        )
        return model.replace(means=data.moments.means, covariances=covariances)

    key = (
        data,
        scene.fit.estimator,
        scene.case,
        model.spec,
        model.priors.tolist(),
        scene.names,
        scene.features,
    )
    return scene.cache.get_or_compute("estimate", key, estimate)
