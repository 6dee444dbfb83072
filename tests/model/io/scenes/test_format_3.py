"""The two files stand for every format-3 scene that users have saved. Never regenerate them.

The expected values are the synthetic inputs from which the files were written.
"""

import json

import numpy as np
import pytest
from data_files import DATA_DIRECTORY
from pytest import approx

from quadrica.model import load
from quadrica.model.data.origin import Encoding
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene

FITTED_PATH, DETACHED_PATH = (DATA_DIRECTORY / f"format-3-{name}.json" for name in ("fitted", "detached"))
IS_SOUTH = [0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 0, 1]
WING = [1.5, 2.5, np.nan, 3.5, 2, 3, 6.5, 5, 7.5, 8, 6, 9.5]
parametrize_paths = pytest.mark.parametrize("path", [FITTED_PATH, DETACHED_PATH], ids=["fitted", "detached"])


@parametrize_paths
def test_categories_fills_and_reading_options(path):
    scene = load(path)
    assert (scene.features, scene.names) == (("site=south", "wing"), ("auk", "gull"))
    assert dict(scene.fit.encodings) == {"site=south": Encoding("site", False, "south", ("north", "south"))}
    assert dict(scene.fit.fills) == {"site=south": 0.5, "wing": 5}
    assert dict(scene.fit.read_options) == {"decimal": "comma", "missing-values": "-1"}


@parametrize_paths
def test_parameters_are_those_of_the_imputed_rows(path):
    scene = load(path)
    class_rows = np.split(np.column_stack([IS_SOUTH, np.nan_to_num(WING, nan=5)]), 2)
    assert scene.case.name == "shared-full"
    for spec, rows in zip(scene.classes, class_rows, strict=True):
        assert (spec.prior, spec.weight) == (0.5, 5)
        assert (spec.mean, spec.covariance.matrix) == (approx(rows.mean(axis=0)), approx(np.cov(rows.T)))


def test_groups_ids_and_gaps():
    scene = load(FITTED_PATH)
    rows, origin = scene.rows, scene.rows.origin
    assert (scene.fit.state, origin.paths, origin.label) == ("yes", ("birds",), "kind")
    assert (origin.group_column, rows.groups.tolist()) == ("subject", [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5])
    assert (origin.id_column, rows.ids.tolist()) == ("ring", [f"r{number}" for number in range(1, 13)])
    assert (rows.labels.tolist(), rows.lines.tolist()) == ([0] * 6 + [1] * 6, [*range(2, 14)])
    np.testing.assert_array_equal(rows.values, np.column_stack([IS_SOUTH, WING]))
    assert (rows.is_imputed, scene.data.values[2].tolist()) == (True, [0, 5])


def test_surface_learning_curve_and_text_page_keys():
    scene = load(FITTED_PATH)
    view = scene.view
    assert (scene.rule.name, view.compare) == ("naive-bayes", "maximum-likelihood")
    assert (view.plot, view.translucent, view.beside, view.all_cases) == (
        "surface",
        True,
        "learning-curve",
        True,
    )
    assert view.layers == {"regions", "boundaries", "ellipses", "means", "points", "data", "legend"}
    assert (view.panels, scene.note) == ({"text"}, "First $\\mu_1$.\n\nThen $\\Sigma$.")


def test_projection_steps_and_pinned_points():
    scene = load(DETACHED_PATH)
    view, pinned = scene.view, scene.pinned
    assert (scene.rows, scene.fit.state, scene.title) == (None, "detached", "The direction $w$")
    assert (view.plot, view.direction, view.panels) == ("projection", 30, {"derivation", "solution"})
    assert (scene.rule.name, scene.points) == ("fisher", ((1, 5.5),))
    assert (pinned.rule.name, pinned.points) == ("maximum-likelihood", ((0, 4),))
    assert [spec.mean for spec in pinned.classes] == [(0, 3), (1, 6)]


@parametrize_paths
def test_saving_again_keeps_the_scene_and_its_format(path):
    content = serialise_scene(load(path))
    assert (parse_scene(content.decode()), json.loads(content)["format"]) == (load(path), 3)
