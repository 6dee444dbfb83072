"""A sample of the scene's classes, and the classifier estimated from it. The classes remain the truth."""

from collections.abc import Sequence

from ..classifier import Classifier
from ..errors import InputError
from ..estimation.dataset import draw_sample
from ..estimation.fitting import Estimator, estimate_classes
from ..stats.cases import Case
from .fitted import replace_data
from .scene import Scene


def sample_scene(scene: Scene, count: int | Sequence[int], seed: int) -> Scene:
    """Replace the data with a sample of the classes; see `draw_sample`."""
    return replace_data(scene, draw_sample(scene.classifier.classes, count, seed))


def resample_scene(scene: Scene) -> Scene:
    """Replace the sample with the one of the next seed, which has as many rows of each class."""
    if not scene.has_sample:
        raise InputError("There is no sample to draw again. Choose Sample first.")
    *_, counts, seed = get_sample_settings(scene)
    return sample_scene(scene, counts, seed + 1)


def get_sample_settings(scene: Scene) -> tuple[Case, Estimator, tuple[int, ...], int]:
    """Return the case, estimator, row counts and seed of the scene's sample."""
    assert scene.data is not None
    return scene.case, scene.estimator, tuple(scene.data.moments.counts.tolist()), scene.data.seed or 0


def estimate_from_sample(scene: Scene) -> Classifier:
    """Return the scene's classifier with the means and covariances estimated from its sample."""
    data, model = scene.data, scene.classifier
    assert data is not None

    def estimate() -> Classifier:
        covariances = estimate_classes(data, scene.estimator).apply_case(
            scene.case, scene.names, scene.features
        )
        return model.replace(means=data.moments.means, covariances=covariances)

    key = data, scene.estimator, scene.case, model.spec, model.priors.tolist(), scene.names, scene.features
    return scene.cache.get_or_compute("estimate", key, estimate)
