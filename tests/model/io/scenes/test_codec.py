"""The two files stand for every format-2 scene that users have saved. Never regenerate them.

The expected values are the synthetic inputs from which the files were written.
"""

import json

import numpy as np
import pytest
from data_files import DATA_DIRECTORY
from pytest import approx
from scipy import stats

from quadrica.model import InputError, load
from quadrica.model.data.origin import Encoding, TableSplit
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene

FITTED_PATH, SAMPLE_PATH = (DATA_DIRECTORY / f"format-2-{name}.json" for name in ("fitted", "sample"))
LOG_MASS = np.log([1, 2, 4, 2, 1, 4, 2, 8, 16, 8, 32, 16, 8, 16])
NOISE = [3, 1, 2, 2, 1, 3, 2, 2, 3, 1, 2, 1, 3, 2]
WING = [5, 8, 9, 6, 7, 11, 7, 4, 6, 3, 8, 5, 6, 7]
TRAINING_ROWS, LABELS = np.column_stack([LOG_MASS, WING]), np.repeat([0, 1], 7)
EXCLUDED_INDEX = 2


def get_operating_point(scene):
    return scene.rule.operating_point.criterion, scene.rule.operating_point.value


def test_decision_and_presentation_keys():
    scene = load(FITTED_PATH)
    assert (scene.features, scene.names, scene.rule.positive_index) == (
        ("ln(mass)", "wing"),
        ("auk", "gull"),
        0,
    )
    assert get_operating_point(scene) == ("threshold", 0.2)
    assert (get_operating_point(scene.pinned), scene.pinned.rule.positive_index) == (
        ("neyman-pearson", 0.05),
        0,
    )
    assert (scene.points, scene.question) == (((None, 6.5), (1.5, 7)), "Which bird is A?")
    assert (scene.view.plot, scene.view.beside) == ("roc", "scores")
    assert scene.view.panels == {"parameters", "equation", "error", "sliders"}


def test_rows_in_the_fit_and_held_out():
    scene = load(FITTED_PATH)
    data, rows = scene.data, scene.rows
    assert (scene.fit.state, rows.origin.paths, rows.origin.label) == ("yes", ("train.csv",), "kind")
    assert dict(scene.fit.encodings) == {"ln(mass)": Encoding("mass", is_logarithm=True)}
    assert data.values == approx(np.delete(TRAINING_ROWS, EXCLUDED_INDEX, axis=0), abs=1e-15)
    assert data.labels.tolist() == [0] * 6 + [1] * 7
    expected = np.vstack([TRAINING_ROWS, [np.log(2), 9], [np.log(16), 4]])
    assert rows.get_values(scene.features) == approx(expected, abs=1e-15)
    assert (rows.labels.tolist(), rows.lines.tolist()) == ([*LABELS, 0, 1], [*range(2, 16), 2, 3])
    assert (rows.flags.tolist(), rows.test_split) == (
        [0, 0, 1, *[0] * 11, 2 + 4, 1 + 2 + 4],
        TableSplit("test.csv"),
    )


def test_fitted_parameters():
    scene = load(FITTED_PATH)
    groups = np.split(np.delete(TRAINING_ROWS, EXCLUDED_INDEX, axis=0), [6])
    variances = (5 * groups[0].var(axis=0, ddof=1) + 6 * groups[1].var(axis=0, ddof=1)) / 11
    assert (scene.case.name, scene.fit.estimator.shrinkage, scene.fit.estimator.pooling) == (
        "shared-diagonal",
        1,
        0,
    )
    for spec, group in zip(scene.classes, groups, strict=True):
        assert (spec.prior, spec.weight) == (approx(len(group) / 13), len(group) - 1)
        assert (spec.mean, spec.covariance.matrix) == (approx(group.mean(axis=0)), approx(np.diag(variances)))


def test_choices_from_the_data():
    scene = load(FITTED_PATH)
    order, f_values = zip(*scene.fit.stepwise)
    assert scene.fit.automatic == {"features", "case", "pooling", "shrinkage"}
    assert (scene.rows.columns, order) == (("ln(mass)", "noise", "wing"), ("ln(mass)", "wing"))
    assert scene.rows.values[:14] == approx(np.column_stack([LOG_MASS, NOISE, WING]), abs=1e-15)
    total = 13 * np.cov(TRAINING_ROWS.T)
    within = 6 * (np.cov(TRAINING_ROWS[:7].T) + np.cov(TRAINING_ROWS[7:].T))
    lambda_ratio = within[0, 0] / total[0, 0] / (np.linalg.det(within) / np.linalg.det(total))
    expected = stats.f_oneway(LOG_MASS[:7], LOG_MASS[7:]).statistic, 11 * (lambda_ratio - 1)
    assert f_values == approx(expected)


def test_sample_rejection_and_camera_keys():
    scene = load(SAMPLE_PATH)
    data, view = scene.rows, scene.view
    assert [spec.mean for spec in scene.classes] == [(0, 0, 0, 0), (1, 2, 0.5, -1)]
    assert (scene.rule.reject_cost, scene.fit.state, scene.fit.estimator.pooling) == (0.25, "detached", 0.375)
    assert (scene.rule.operating_point, get_operating_point(scene.pinned)) == (None, ("minimax", None))
    assert (data.origin.seed, data.labels.tolist(), data.lines.tolist()) == (7, [0, 1, 0, 1], [1, 2, 3, 4])
    assert data.values.tolist() == [[0.5, -1, 0, 0.25], [1.5, 2, 1, -1], [-0.5, 1, 0.75, 0], [0, 3, 0.5, -2]]
    assert (view.plot, view.beside, view.third_axis, view.estimate, view.fan) == (
        "space",
        "surface",
        3,
        True,
        True,
    )
    assert dict(view.cameras) == {"surface": (-40, 25, 1), "space": (30, 15, 1.5)}


@pytest.mark.parametrize("path", [FITTED_PATH, SAMPLE_PATH], ids=["fitted", "sample"])
def test_saving_again_keeps_the_scene_and_its_format(path):
    content = serialise_scene(load(path))
    assert (parse_scene(content.decode()), json.loads(content)["format"]) == (load(path), 2)


def test_unpaired_surrogate_is_replaced_so_that_the_scene_can_be_saved():
    text = FITTED_PATH.read_text("utf-8").replace("Which bird", r"\ud83d\udc26\ud800")
    assert json.loads(serialise_scene(parse_scene(text)))["question"] == "🐦  is A?"


def test_estimate_and_fan_are_off_without_a_sample():
    view = parse_scene(json.dumps({**json.loads(SAMPLE_PATH.read_bytes()), "data": None})).view
    assert (view.estimate, view.fan) == (False, False)


def test_f_to_enter_that_could_not_be_saved_is_refused():
    with pytest.raises(InputError, match="candidate columns are inconsistent"):
        parse_scene(FITTED_PATH.read_text("utf-8").replace("41.65384615384616", "NaN"))
