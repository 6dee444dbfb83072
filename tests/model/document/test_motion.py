from dataclasses import replace

import numpy as np
import pytest
from oracles import build_scene
from scipy.stats import norm

from quadrica import InputError, load_scene
from quadrica.model.api.options import apply_options
from quadrica.model.document import edits
from quadrica.model.document.motion import Motion, Transition, build_pinned_start
from quadrica.model.document.sampling import sample_scene
from quadrica.model.reports.changing_values import list_value_formatters

BASE = build_scene([[0, 0], [2, 0]], names=["a", "b"], points=[[0, 4]])


def test_parameters_move_linearly():
    end = build_scene([[4, 0], [2, 8]], [np.eye(2), [[5, 2], [2, 9]]], [9, 1], ["a", "b"], points=[[8, 4]])
    frame = Transition(BASE, apply_options(end, costs="0 1; 9 0")).interpolate_scene(0.25)
    assert frame.classifier.means.tolist() == [[1, 0], [2, 2]]
    assert frame.covariances[1].matrix.tolist() == [[2, 0.5], [0.5, 3]]
    assert frame.classifier.priors == pytest.approx([0.6, 0.4])
    assert (frame.rule.costs, frame.points) == (((0, 1), (3, 0)), ((2, 4),))


def test_change_of_case_moves_the_matrices_in_effect():
    end = build_scene([[0, 0], [2, 0]], [np.eye(2), 9 * np.eye(2)])
    transition = Transition(apply_options(end, case=3), end)
    for fraction, expected in ((0, [5, 5]), (0.5, [3, 7]), (1, [1, 9])):
        assert [item.matrix[0, 0] for item in transition.interpolate_scene(fraction).covariances] == expected


@pytest.mark.parametrize(
    ("options", "expected"), [({"alpha": 0.01}, (norm.cdf(-1) + 0.01) / 2), ({"threshold": 0.9}, 0.7)]
)
def test_operating_value_starts_at_that_of_least_cost(options, expected):
    frame = Transition(BASE, apply_options(BASE, **options)).interpolate_scene(0.5)
    assert frame.rule.operating_point.value == pytest.approx(expected)


def test_rejection_grows_from_nothing_and_rule_switches_halfway():
    frame = Transition(BASE, apply_options(BASE, reject_cost=0.1)).interpolate_scene(0.5)
    assert frame.rule.reject_cost == pytest.approx(0.3)
    transition = Transition(apply_options(BASE, reject_cost=0.1), apply_options(BASE, rule="euclidean"))
    assert [transition.interpolate_scene(value).rule.name for value in (0.4, 0.6)] == ["bayes", "euclidean"]


def test_classes_that_cross_keep_their_operating_point():
    scenes = [apply_options(build_scene([[-x], [x]]), alpha=0.05) for x in (1, -1)]
    assert Motion(scenes).interpolate_scene(0.5).classifier.means == pytest.approx(0, abs=1e-5)


def test_classes_match_by_name():
    start = build_scene([[2, 0], [0, 0]], names=["b", "a"])
    assert Motion([start, BASE]).interpolate_scene(0.5).classifier.means.tolist() == [[0, 0], [2, 0]]


def test_sample_moves_with_its_class_and_fitted_rows_stay():
    start = sample_scene(BASE, [5, 5], 3)
    frame = Transition(BASE, sample_scene(edits.set_mean(BASE, 0, [8, 0]), [5, 5], 3)).interpolate_scene(0.25)
    assert (frame.data.values - start.data.values)[:, 0] == pytest.approx(2 * (start.data.labels == 0))
    fitted = load_scene("heights")
    frame = Transition(edits.set_mean(fitted, 0, [150, 50]), fitted).interpolate_scene(0.75)
    assert frame.rows is fitted.rows and fitted.is_fitted and not frame.is_fitted


@pytest.mark.parametrize(("name", "noun"), [("case5", "classes"), ("numerical", "features")])
def test_different_names_are_refused(name, noun):
    with pytest.raises(InputError, match=f"different {noun}"):
        Motion([load_scene("line"), load_scene(name)])


def test_pinned_scene_follows_a_rename_and_names_the_changing_value():
    scene = edits.set_mean(edits.pin_boundary(BASE), 1, [4, 0])
    scene = replace(scene, classes=(scene.classes[0], replace(scene.classes[1], name="c")))
    transition = Transition(build_pinned_start(scene), scene)
    (format_value,) = list_value_formatters([transition.interpolate_scene(0), scene])
    assert format_value(transition.interpolate_scene(0.25)) == "μ(c) = (2.50, 0.00)"
