import math
import subprocess
import sys

import numpy as np
import pytest
from oracles import I2, build_classifier, compute_log_joint, decide_by_scipy, draw_classifier
from pytest import approx
from scipy.special import expit, softmax

from quadrica.model import Classifier
from quadrica.model.geometry.ellipses import compute_mass_within, compute_semi_axes


@pytest.mark.parametrize("features", [1, 2, 5, 30])
def test_scores_agree_with_scipy(features):
    model, points = draw_classifier(1, 4, features), np.random.default_rng(0).normal(0, 3, (3000, features))
    logs = compute_log_joint(model, points)
    assert model.discriminants(points) == approx(logs + features * math.log(2 * math.pi) / 2)
    assert model.predict_proba(points) == approx(softmax(logs, axis=1))
    assert (model.predict(points) == logs.argmax(axis=1)).all()


@pytest.mark.parametrize(
    "costs",
    [
        [[0, 1, 4], [1, 0, 1], [4, 1, 0]],
        [[0, 2, 2], [1, 0, 1], [6, 6, 1]],
        [[0, 1], [5, 0]],
        [[1, 0], [0, 3]],
        [[0, -1], [2, 0]],
    ],
)
def test_costs_decide_the_least_expected_cost(costs):
    model, points = (
        draw_classifier(2, len(costs), costs=costs),
        np.random.default_rng(0).normal(0, 2, (2000, 2)),
    )
    assert (model.predict(points) == decide_by_scipy(model, points)).all()


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e9, 1), (0, 1e-6)])
@pytest.mark.parametrize("height", [40, 1e9])
def test_a_remote_point_keeps_its_posterior(shift, scale, height):
    model = build_classifier(np.array([[0, 0], [4, 0]]) * scale + shift, [I2 * scale**2] * 2)
    assert model.predict_proba([np.array([1.5, height]) * scale + shift])[0, 0] == approx(expit(2))


def test_validity_does_not_depend_on_units():
    model = build_classifier([[0, 0], [1, 1]], [np.diag([1e8, 1e-8])] * 2)
    assert model.classes.compute_squared_distances(np.array([[1e4, 1e-4]]))[0, 0] == approx(2)


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[2, 1.5], [0, 2]], "not symmetric"),
        ([[4, 3], [3, 1]], "indefinite.*strictly between −2 and 2"),
        ([[4, 2], [2, 1]], "singular"),
        ([[1, math.nan], [math.nan, 1]], "not finite"),
        ([[1, 0], [0, -1]], "variance"),
        (np.eye(3), "3×3.*2×2"),
        ([[1, 0], [0]], "equal length"),
    ],
)
def test_a_bad_matrix_is_refused_with_its_class_and_cause(matrix, cause):
    with pytest.raises(ValueError, match=f'"ω2".*{cause}'):
        build_classifier([[0, 0], [1, 1]], [I2, matrix])


def test_asymmetry_from_rounding_is_accepted():
    assert build_classifier([[0, 0], [1, 1]], [I2, [[1, 0.1 + 0.2], [0.3, 1]]]).covariances[
        1, 0, 1
    ] == approx(0.3)


def test_priors_are_weights():
    assert build_classifier([[0], [1], [2]], priors=[0.7, 0.2, 0.1]).priors == approx([0.7, 0.2, 0.1])
    assert build_classifier([[0], [1]], priors=[1, 3]).priors == approx([0.25, 0.75])
    assert build_classifier([[0], [1]], priors=[0, 1]).predict([[-1e6], [0]]).tolist() == [1, 1]
    with pytest.raises(ValueError, match="negative"):
        build_classifier([[0], [1]], priors=[-0.2, 1.2])


def test_doubling_a_prior_moves_the_threshold_towards_the_other_mean():
    threshold = 2 - math.log(2) / 4
    assert build_classifier([[0], [4]], priors=[1, 2]).predict(
        [[threshold - 1e-9], [threshold + 1e-9]]
    ).tolist() == [
        0,
        1,
    ]


def test_the_first_class_wins_a_tie():
    model = build_classifier([[0, 0], [2, 0], [0, 2]])
    assert model.predict_proba([[1, 0]])[0] == approx([0.468311, 0.468311, 0.063379], abs=1e-6)
    assert model.predict([[1, 0]]).tolist() == [0]
    assert build_classifier([[0.1], [0.3]], rule="euclidean").predict([[0.2]]).tolist() == [0]


def test_a_rule_changes_decisions_but_not_posteriors():
    bayes, nearest = (
        build_classifier([[0, 0], [4, 0]], [I2, 9 * I2], rule=rule) for rule in ("bayes", "euclidean")
    )
    assert [model.predict([[-5, 0]])[0] for model in (bayes, nearest)] == [1, 0]
    assert bayes.predict_proba([[-5, 0]]) == approx(nearest.predict_proba([[-5, 0]]))


def test_ellipse_axes_and_masses():
    major, minor = compute_semi_axes(np.array([[5.0, 2], [2, 2]]))
    assert [np.hypot(*major), np.hypot(*minor)] == approx([2.449490, 1])
    assert math.degrees(math.atan2(major[1], major[0])) == approx(26.565, abs=1e-3)
    assert [compute_mass_within(radius, 2) for radius in (1, 2, 2.4477)] == approx(
        [0.393, 0.865, 0.95], abs=1e-3
    )


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: build_classifier([[0], [1]], costs=[[0, 1, 1]]), "1×3.*2×2"),
        (lambda: build_classifier([[0], [1]], costs=[[0, math.inf], [1, 0]]), "not finite"),
        (lambda: build_classifier([[0], [1]], rule="best"), "bayes, linear"),
        (lambda: build_classifier([[0, 0], [1, 1]]).predict([[1, 2, 3]]), "3 coordinates.*2 features"),
        (lambda: build_classifier([[0, 0], [1, 1]]).predict([[1, math.nan]]), "not finite"),
        (lambda: build_classifier([[0, 0], [1, 1]]).regions((1, 0, 0, 1), (5, 5)), "X0 < X1"),
        (lambda: build_classifier([[0, 0], [1, 1]]).regions((0, 1, 0, 1), (10_001, 10_000)), "100,000,000"),
        (lambda: build_classifier([[0]]), "at least 2"),
        (lambda: build_classifier(np.arange(65)[:, None]), "limit of 64"),
        (lambda: build_classifier(np.eye(2, 257)), "limit of 256"),
        (lambda: Classifier([[0], [1]], 1), "as many covariances"),
    ],
)
def test_bad_input_names_its_cause(action, message):
    with pytest.raises(ValueError, match=message):
        action()


def test_the_model_imports_no_qt():
    script = "import sys, quadrica.model; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
