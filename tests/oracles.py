"""Test problems, and reference answers that are independent of the code under test."""

import json

import numpy as np
from scipy.special import softmax
from scipy.stats import multivariate_normal

from quadrica.model import Classifier
from quadrica.model.io.scenes.scene_file import parse_scene

I2 = np.eye(2)
MARKUP_NAMES = ["<=50K", "set {a}", "R&D", "<b>x</b>", "50%_a", "=1+1"]


def build_classifier(means, covariances=None, priors=None, **options):
    means = np.array(means, float)
    return Classifier(
        means,
        [np.eye(means.shape[1])] * len(means) if covariances is None else covariances,
        priors,
        **options,
    )


def build_scene(means, covariances=None, priors=None, names=None, **keys):
    size = len(means[0])
    classes = [
        {
            "mean": list(map(float, mean)),
            "covariance": np.array(np.eye(size) if covariances is None else covariances[k], float).tolist(),
            "prior": None if priors is None else priors[k],
            "name": names and names[k],
        }
        for k, mean in enumerate(means)
    ]
    return parse_scene(json.dumps({"classes": classes, **keys}))


def draw_classifier(seed, classes=3, features=2, **options):
    generator = np.random.default_rng(seed)
    roots = generator.normal(size=(classes, features, features))
    covariances = roots @ roots.transpose(0, 2, 1) + 0.2 * np.eye(features)
    return Classifier(
        generator.uniform(-3, 3, (classes, features)),
        covariances,
        generator.uniform(0.2, 1, classes),
        **options,
    )


def compute_log_joint(model, points):
    """Return ln(prior × density) (n, K), computed by SciPy."""
    logs = [
        multivariate_normal(mean, item).logpdf(points) for mean, item in zip(model.means, model.covariances)
    ]
    return np.column_stack(logs) + np.log(model.priors)


def decide_by_scipy(model, points):
    logs = compute_log_joint(model, points)
    return (
        logs.argmax(axis=1) if model.costs is None else (softmax(logs, axis=1) @ model.costs).argmin(axis=1)
    )


def get_pixel_centres(view, size):
    x, y = (
        low + (np.arange(n) + 0.5) / n * (high - low) for low, high, n in zip(view[::2], view[1::2], size)
    )
    return np.dstack(np.meshgrid(x, y)).reshape(-1, 2)
