from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scene_builders import build_scene_from_arrays
from scipy.special import softmax
from sklearn import datasets
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

from quadrica.model import InputError, fit
from quadrica.model.analysis.validation import cross_validate_case
from quadrica.model.document import edits
from quadrica.model.document.fitting import refit_scene, select_best_view
from quadrica.model.document.sampling import sample_scene
from quadrica.model.estimation.simulation.sampled_moments import draw_sample
from quadrica.model.estimation.validation.rates import count_errors
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.plots.registry import create_plot
from quadrica.model.plotting.style import Style
from quadrica.model.stats.cases import CASES, parse_case

A, B = [[0, 0], [2, 0], [0, 2], [2, 2]], [[4, 0], [6, 0], [4, 2], [6, 2]]


def compute_posterior(a, b, **options):
    return fit(a + b, ["A"] * len(a) + ["B"] * len(b), **options).predict_proba([[2.5, 1]])[0, 0]


def fit_scene(X, y, case=CASES[2], **estimator):
    names, features = list(map(str, range(y.max() + 1))), [f"x{k}" for k in range(X.shape[1])]
    return build_scene_from_arrays(X, y, case.name, names, features, **estimator)


def test_divisor_changes_the_posterior():
    assert [compute_posterior(A, B), compute_posterior(A, B, divisor="n")] == approx(
        [0.817574, 0.880797], abs=1e-6
    )


@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1), (0, 0.001), (0, [30_000, 0.005])])
def test_fit_and_view_depend_on_neither_origin_nor_units(shift, scale):
    X, y = np.array(A + B), np.repeat([0, 1], 4)
    plain, moved = fit_scene(X, y), fit_scene(X * scale + shift, y)
    assert moved.classifier.predict_proba([np.array([2.5, 1]) * scale + shift])[0, 0] == approx(
        0.817574, abs=1e-6
    )
    windows = [
        np.reshape(create_plot("regions", scene, scene.view, Style(13)).get_limits(1.5), (2, 2)).T
        for scene in (plain, moved)
    ]
    assert (windows[1] - shift) / scale == approx(windows[0], abs=1e-5)


@pytest.mark.parametrize(
    "labels",
    [(-1, 1), ("dog", "cat"), ("None", "Mild"), (None, "x"), (True, False), ((1, 2), (0, 1)), (2.5, 1.5)],
)
def test_predict_returns_the_labels_of_y(labels):
    y = [labels[0]] * 4 + [labels[1]] * 4
    assert fit(A + B, y).predict(A + B).tolist() == y


def test_data_frame_columns_are_matched_by_name():
    frame = pd.DataFrame(A + B, columns=["p", "q"])
    model = fit(frame, pd.Series(list("AAAABBBB"), dtype="category"))
    assert model.predict(frame[["q", "p"]]).tolist() == list("AAAABBBB")


def test_a_singular_class_is_named_and_has_two_remedies():
    line = [[0, 0], [1, 1], [2, 2]]
    with pytest.raises(InputError, match=r'"A".*singular.*Share one covariance, or add shrinkage 0.1'):
        compute_posterior(line, B)
    assert [compute_posterior(line, B, case=3), compute_posterior(line, B, shrinkage=0.1)] == approx(
        [0.830238, 0.131344], abs=1e-6
    )


@pytest.mark.parametrize(
    ("a", "b", "cause"),
    [
        ([[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]], B, '"A".*depend linearly'),
        ([[0, 0.1], [1, 0.3 - 0.2], [2, 0.1]], B, '"A".*constant feature "x2"'),
        (A, [[5, 1]], '"B" has 1 row for 2 features'),
        ([[0, 1], [1, 1], [2, 1]], [[4, 2], [6, 2]], '"x2" is constant within every class'),
    ],
)
def test_singular_class_error_names_the_cause(a, b, cause):
    with pytest.raises(InputError, match=cause):
        compute_posterior(a, b)


def test_a_class_of_one_row_can_share_a_matrix():
    assert compute_posterior(A, [[5, 1]], case=3) == approx(0.947165, abs=1e-6)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (A, [0, 1], "4 rows"),
        (A, [0] * 4, "at least 2"),
        (A, [0, 1, np.nan, 1], "missing label"),
        (A, np.array([0, 1, np.nan, 1]), "missing label"),
        ([[np.nan]] * 2, [0, 1], "missing values"),
        (np.eye(70), np.arange(70), "limit of 64"),
    ],
)
def test_invalid_arrays_are_refused(X, y, message):
    with pytest.raises(InputError, match=message):
        fit(X, y)


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine])
@pytest.mark.parametrize(
    ("case", "peer"),
    [
        (3, LinearDiscriminantAnalysis(solver="lsqr")),
        (5, QuadraticDiscriminantAnalysis()),
        ("diagonal", GaussianNB(var_smoothing=0)),
    ],
)
def test_agreement_with_scikit_learn(load, case, peer):
    X, y = load(return_X_y=True)
    assert fit(X, y, case, divisor="n").predict_proba(X) == approx(peer.fit(X, y).predict_proba(X), abs=1e-8)


@pytest.mark.parametrize(
    ("load", "errors"),
    [
        (datasets.load_iris, [3, 3, 3, 4]),
        (datasets.load_wine, [0, 2, 1, 1]),
        (datasets.load_breast_cancer, [20, 24, 15, 25]),
    ],
)
def test_published_error_counts(load, errors):
    scene = fit_scene(*load(return_X_y=True))
    validations = [cross_validate_case(scene, parse_case(case)) for case in (3, 5)]
    assert [
        count_errors(counts) for item in validations for counts in (item.training, item.held_out)
    ] == errors


def count_refit_confusion(X, y, case, divisor, shrinkage, rule, costs):
    """Return the leave-one-out confusion counts from n literal refits, with the priors held."""
    priors, identity = np.bincount(y) / len(y), np.eye(X.shape[1])
    constraints = {
        "full": lambda matrix: matrix,
        "diagonal": lambda matrix: matrix * identity,
        "spherical": lambda matrix: identity * matrix.diagonal().mean(),
    }
    confusion = np.zeros((len(priors), len(priors)), int)
    for row in range(len(y)):
        groups = [X[(y == label) & (np.arange(len(y)) != row)] for label in range(len(priors))]
        weights = [len(group) - (divisor == "n-1") for group in groups]
        matrices = np.array([np.cov(group.T, ddof=int(divisor == "n-1")) for group in groups])
        matrices = (1 - shrinkage) * matrices + shrinkage * identity * np.average(matrices, 0, weights)
        if case.shared or rule == "linear":
            matrices = [np.average(matrices, 0, weights)] * len(groups)
        matrices = [identity if rule == "euclidean" else constraints[case.shape](item) for item in matrices]
        offsets = [X[row] - group.mean(axis=0) for group in groups]
        g = np.array([-offset @ np.linalg.solve(item, offset) / 2 for offset, item in zip(offsets, matrices)])
        if rule in ("bayes", "linear"):
            g = -softmax(g + np.log(priors) - np.linalg.slogdet(matrices)[1] / 2) @ costs
        confusion[y[row], g.argmax()] += 1
    return confusion


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
@pytest.mark.parametrize(
    ("divisor", "shrinkage", "rule", "has_costs"),
    [
        ("n-1", 0, "bayes", False),
        ("n", 0.3, "bayes", True),
        ("n-1", 0.9, "bayes", False),
        ("n-1", 0.1, "linear", False),
        ("n", 0, "mahalanobis", False),
        ("n", 0.6, "mahalanobis", False),
        ("n-1", 0, "euclidean", False),
    ],
)
@pytest.mark.parametrize("seed", [1, 2])
def test_leave_one_out_equals_literal_refits(case, divisor, shrinkage, rule, has_costs, seed):
    y = np.repeat([0, 1, 2], [9, 14, 22])
    X = (
        np.random.default_rng(seed).standard_t(3, size=(45, 3)) * (1 + y[:, None] * [0.3, 0, 0.6])
        + 0.7 * y[:, None]
    )
    costs = np.array([[0, 1, 4], [1, 0, 1], [2, 1, 0]]) if has_costs else 1 - np.eye(3)
    scene = edits.set_rule(
        edits.set_costs(fit_scene(X, y, divisor=divisor, shrinkage=shrinkage), costs), name=rule
    )
    expected = count_refit_confusion(X, y, case, divisor, shrinkage, rule, costs)
    assert cross_validate_case(scene, case).held_out.tolist() == expected.tolist()


@pytest.mark.parametrize(("shrinkage", "expected"), [(0.1, 1), (0.5, 2), (0.9, 5)])
def test_leave_one_out_excludes_the_row_from_the_shrinkage_target(shrinkage, expected):
    scene = fit_scene(*datasets.load_wine(return_X_y=True), shrinkage=shrinkage)
    assert count_errors(cross_validate_case(scene, parse_case(5)).held_out) == expected


def test_row_whose_omission_makes_its_class_singular_counts_as_an_error():
    scene = fit_scene(np.array(A[:3] + B), np.repeat([0, 1], [3, 4]))
    validation = cross_validate_case(scene, CASES[4])
    assert validation.singular_rows.tolist() == [0, 1, 2]  # two points have no covariance in the plane
    assert validation.held_out[0].tolist() == [0, 3]


def test_best_pair_minimises_marginal_errors():
    X, y = datasets.load_iris(return_X_y=True)
    scene = select_best_view(fit_scene(X, y))
    scores = {
        pair: LinearDiscriminantAnalysis().fit(X[:, pair], y).score(X[:, pair], y)
        for pair in combinations(range(4), 2)
    }
    assert (scene.view.projection, scores[scene.view.axes]) == ("marginal", max(scores.values()))
    plot = create_plot("regions", scene, replace(scene.view, axes=(0, 1)), Style(13)).complete_analysis()
    assert (
        plot.build_captions()[0].text == "Marginal on 2 of 4 features: 30 training errors here, 3 with all."
    )


def test_a_sample_is_seeded_and_refits_to_its_classes():
    scene = edits.set_priors(load_example("case5"), [0.5, 0.3, 0.2])
    truth = scene.classifier
    data = draw_sample(truth.classes, 200_000, 4)
    assert data == draw_sample(truth.classes, 200_000, 4) != draw_sample(truth.classes, 200_000, 5)
    refitted = refit_scene(sample_scene(scene, 200_000, 4))
    for name in ("means", "covariances", "priors"):
        assert getattr(refitted.classifier, name) == approx(getattr(truth, name), abs=0.03, rel=0.02)
    assert (refitted.fit.state, edits.set_mean(refitted, 0, [0, 0]).fit.state) == ("yes", "modified")


def test_names_in_frames_series_and_dictionaries_are_never_taken_by_position():
    X = pd.DataFrame({"length": [0, 2, 0, 2, 4, 6, 4, 6], "depth": [0, 0, 2, 2, 0, 0, 2, 2]})
    y, point = list("AAAABBBB"), pd.Series({"depth": 1, "length": 2.5})
    model = fit(X, y)
    assert model.predict_proba(point)[0, 0] == approx(0.817574, abs=1e-6)
    with pytest.raises(InputError, match='nothing named "depth"'):
        model.predict(X.rename(columns={"depth": "year"}))
    numbered = fit(pd.DataFrame(X.to_numpy()), y)
    assert numbered.predict_proba(pd.DataFrame({1: [1], 0: [2.5]}))[0, 0] == approx(0.817574, abs=1e-6)
    for priors in ({"B": 3, "A": 1}, pd.Series({"B": 3, "A": 1})):
        assert fit(X, y, priors=priors).priors.tolist() == [0.25, 0.75]
    for costs in (
        pd.DataFrame([[0, 5], [1, 0]], list("BA"), list("BA")),
        {"B": {"A": 5, "B": 0}, "A": [0, 1]},
    ):
        assert fit(X, y, costs=costs).costs.tolist() == [[0, 1], [5, 0]]
    with pytest.raises(InputError, match='nothing named "B"'):
        fit(X, y, priors={"A": 1, "b": 3})
