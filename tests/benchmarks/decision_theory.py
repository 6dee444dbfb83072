"""The benchmarks of ROC curves, small errors, rejection and learning curves."""

from dataclasses import replace
from functools import partial

import dragging
import numpy as np
import peers
import problems
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import roc_curve
from timing import compare_calls, measure_interleaved, measure_seconds, print_row, print_section

from quadrica.model import learning_curve
from quadrica.model.document.edits import set_rule
from quadrica.model.document.view import View

SIZES = (5, 8, 12, 20, 30, 50, 100, 200)


def _sample_classes(model, count, generator):
    samples = [
        multivariate_normal(*item).rvs(count, generator) for item in zip(model.means, model.covariances)
    ]
    return np.vstack(samples), np.repeat([0, 1], count)


def _compute_roc(model):
    curve = model.roc()
    return curve.false_positive_rates, curve.true_positive_rates, curve.auc


def _sample_roc(model):
    X, y = _sample_classes(model, 100_000, np.random.default_rng(0))
    return roc_curve(y, np.diff(peers.compute_log_densities(model.means, model.covariances, X), axis=0)[0])


def _fit_and_score(model, repeat_count):
    generator = np.random.default_rng(0)
    test_set = _sample_classes(model, 5_000, generator)
    for size in SIZES * repeat_count:
        training_set = _sample_classes(model, size, generator)
        for estimator in (LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis):
            estimator().fit(*training_set).score(*test_set)


def benchmark_decision_theory(directory):
    print_section("Decision theory")
    window, two_classes = dragging.open_window(), problems.build_random_scene(2)

    def measure_frame(scene):
        """The mean, because the median would omit the frames that also paint the second plot."""
        dragging.show_scene(window, scene)
        return np.mean(dragging.drag_mean(window, 100))

    for name, scene, plain, goal in (
        ("the ROC beside it", replace(two_classes, view=View(beside="roc")), two_classes, 2),
        ("the risk plot beside it", replace(two_classes, view=View(beside="risk")), two_classes, 2),
        ("the scores plot beside it", replace(two_classes, view=View(beside="scores")), two_classes, 2),
        ("a reject region, 2 classes", set_rule(two_classes, reject_cost=0.2), two_classes, 2),
        ("a reject region, case 5", set_rule(problems.CASE5, reject_cost=0.2), problems.CASE5, 2),
    ):
        actual, reference = measure_interleaved(
            partial(measure_frame, scene), partial(measure_frame, plain), rounds=5
        )
        print_row(f"Drag frame with {name}", actual, "the plain frame", reference, within=goal)
    window.store.open_scene(two_classes)
    window.close()
    for feature_count in (2, 20):
        model = problems.build_random_scene(2, feature_count).classifier
        actual, reference = compare_calls(partial(_compute_roc, model), partial(_sample_roc, model))
        print_row(
            f"`roc`, {feature_count} features",
            actual,
            "100,000 points a class and `roc_curve`",
            reference,
            faster=10,
        )
    model = two_classes.classifier
    actual, reference = measure_interleaved(
        partial(measure_seconds, partial(learning_curve, model, SIZES)),
        lambda: 20 * measure_seconds(partial(_fit_and_score, model, 10)),
        rounds=3,
    )
    print_row(
        "`learning_curve`, six cases, 8 sizes × 200",
        actual,
        "scikit-learn LDA and QDA; 20 × 10 repeats",
        reference,
        faster=3,
    )
