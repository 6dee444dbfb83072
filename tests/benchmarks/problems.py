"""Seeded problems of any size."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd

from quadrica.model.document import edits
from quadrica.model.document.fitting import refit_scene
from quadrica.model.document.sampling import sample_scene
from quadrica.model.estimation.simulation.sampled_moments import draw_sample
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import parse_scene

CASE5 = load_example("case5")
GENERAL_COSTS = [[0, 1, 4], [1, 0, 1], [4, 1, 0]]


def build_random_scene(classes, features=2, seed=1, overlap=0.0):
    """`overlap`, from 0 to 1, is how far the means and covariances are moved towards their averages."""
    random = np.random.default_rng(seed)
    roots = random.normal(size=(classes, features, features)) / np.sqrt(features)
    means = random.normal(size=(classes, features)) * 1.5 * np.sqrt(classes / features)
    covariances = roots @ roots.transpose(0, 2, 1) + 0.4 * np.eye(features)
    means, covariances = (item + overlap * (item.mean(axis=0) - item) for item in (means, covariances))
    entries = [{"mean": mean.tolist(), "covariance": own.tolist()} for mean, own in zip(means, covariances)]
    return parse_scene(json.dumps({"classes": entries, "points": [[0.1] * features]}))


def build_random_costs(class_count, seed=1):
    """A general cost table, with errors that cost from 1 to 9."""
    costs = np.random.default_rng(seed).integers(1, 10, (class_count, class_count))
    return (costs * (1 - np.eye(class_count))).tolist()


def add_random_points(base, count):
    rows = draw_sample(base.classifier.classes, count, 3).values
    return edits.add_points(replace(base, points=()), rows)


def build_table(rows):
    """Three classes in five features."""
    data = draw_sample(build_random_scene(3, 5).classifier.classes, rows, 2)
    frame = pd.DataFrame(data.values.round(6), columns=list("abcde"))
    return frame.assign(label=np.array(["setosa", "versicolor", "virginica"])[data.labels])


def fit_sample(base, rows):
    return refit_scene(sample_scene(base, rows, 0))
