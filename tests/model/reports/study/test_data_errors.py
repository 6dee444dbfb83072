"""What the reports and the row table say about test sets, folds and features that hardly vary."""

import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scene_builders import build_scene_from_arrays
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from quadrica.main import main
from quadrica.model.analysis.results import Results
from quadrica.model.analysis.row_diagnostics import diagnose_rows
from quadrica.model.analysis.validation import cross_validate_scene
from quadrica.model.data.origin import RandomSplit
from quadrica.model.document import edits
from quadrica.model.document.tables.held_out import set_test_split
from quadrica.model.plots.registry import create_plot
from quadrica.model.plotting.style import Style
from quadrica.model.reports.report import describe_row_errors
from quadrica.model.reports.write_up import wrap_command
from quadrica.model.reports.writers.text import format_text
from quadrica.model.sklearn import GaussianBayesClassifier

X, Y = load_breast_cancer(return_X_y=True)


def fit_scene(values, case="3", select=None):
    features = tuple(f"f{index}" for index in range(values.shape[1]))
    return build_scene_from_arrays(values, Y, case, "ab", features, select=select)


def test_test_rows_have_their_own_rates_and_standard_error():
    scene = edits.set_costs(fit_scene(X[:, :3]), np.array([[0, 10], [1, 0]]))
    scene = set_test_split(scene, RandomSplit(0.3, 1))
    is_test, priors = scene.rows.flags > 0, scene.classifier.priors
    posteriors = LinearDiscriminantAnalysis().fit(X[~is_test, :3], Y[~is_test]).predict_proba(X[is_test, :3])
    is_wrong = (posteriors[:, 1] > 10 * posteriors[:, 0]) != Y[is_test]
    losses = [cost * is_wrong[Y[is_test] == label] for label, cost in enumerate((10, 1))]
    text = format_text(describe_row_errors(Results(scene)))
    assert (
        re.search(r"Test rows, with.*?Sensitivity +(\S+)", text, re.DOTALL)[1]
        == f"{1 - losses[1].mean():.1%}"
    )
    standard_error = np.sqrt(sum(p**2 * loss.var() / len(loss) for p, loss in zip(priors, losses)))
    assert re.search(r"test risk is \S+ \(standard error (\S+)\)", text)[1] == f"{standard_error:.2g}"


def test_row_that_cannot_be_left_out_is_named():
    text = format_text(
        describe_row_errors(Results(fit_scene(np.column_stack([X[:, :2], np.arange(len(X)) == 7]))))
    )
    assert "a class is empty or singular without it: Row 8." in text
    assert "n/a is not compared" in text


def test_row_table_and_roc_agree_with_the_folds_after_a_choice():
    noise = np.random.default_rng(0).normal(size=(len(X), 60))
    scene = fit_scene(noise, select="stepwise")
    (true_negatives, false_positives), (false_negatives, true_positives) = cross_validate_scene(
        scene
    ).held_out
    diagnostics = diagnose_rows(scene)
    assert diagnostics.filter_counts["wrong"] == false_positives + false_negatives
    assert ((diagnostics.posteriors < 0.5) == diagnostics.is_wrong).all()
    plot = create_plot("roc", scene, replace(scene.view), Style(13)).complete_analysis()
    rates = false_positives / (false_positives + true_negatives), true_positives / Y.sum()
    curve, point = (entry.text for entry in plot.build_legend()[:2])
    assert (curve.startswith("10-fold"), point) == (True, "({:.4f}, {:.4f})".format(*rates))


def test_estimator_ignores_constant_columns():
    pixels, digits = load_digits(return_X_y=True)
    model = GaussianBayesClassifier("lda").fit(pixels, digits)
    assert set(range(64)) - set(model.selected_features_) == {0, 32, 39}
    assert (model.predict(pixels) == LinearDiscriminantAnalysis().fit(pixels, digits).predict(pixels)).all()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize("width", range(24, 32))
def test_wrapped_command_gives_the_shell_the_same_words(width):
    command = (
        """printf '%s|' --features='mean radius,it'"'"'s a\\b,worst area' --label=kind --costs='0 1; 10 0'"""
    )
    wrapped = wrap_command(command, width)
    assert max(map(len, wrapped.splitlines())) <= width + 1
    assert subprocess.check_output(["sh", "-c", wrapped], text=True) == (
        "--features=mean radius,it's a\\b,worst area|--label=kind|--costs=0 1; 10 0|"
    )


def test_digits_option_applies_to_one_command(capfd):
    assert main(["report", "numerical", "--digits", "8"]) == 0
    threshold = 1.5 - 0.25 * np.log(2)
    assert f"x3 = {threshold:.8g}\n" in capfd.readouterr().out
    assert (main(["report", "numerical", "--digits", "40"]), main(["report", "numerical"])) == (2, 0)
    assert f"x3 = {threshold:.5g}\n" in capfd.readouterr().out
