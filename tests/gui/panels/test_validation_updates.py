"""The cross-validated results in the window follow the priors and the positive class."""

import re

import numpy as np
import pytest
from command_line import run_command, write_columns
from pytest import approx
from row_builders import compute_posteriors
from scene_builders import build_scene_from_arrays
from scipy.stats import norm

from quadrica.model.document import edits
from quadrica.model.plotting.artists import Polylines


@pytest.fixture
def open_fitted_scene(app, capfd, tmp_path, monkeypatch):
    def open_scene(x_values, labels, options=""):
        write_columns("table.csv", x=x_values, kind=labels)
        run_command(capfd, f"fit table.csv {options} -o scene.json")
        app.drop_file(tmp_path / "scene.json")

    monkeypatch.chdir(tmp_path)
    return open_scene


def count_leave_one_out_errors(values, labels, priors):
    decisions = [
        compute_posteriors(np.delete(values, index, 0), np.delete(labels, index), row, priors).argmax()
        for index, row in enumerate(values)
    ]
    return int((np.unique(labels)[decisions] != labels).sum())


def test_leave_one_out_count_follows_a_typed_prior(app, open_fitted_scene):
    def read_error_count():
        return int(re.search(r"(\d+) of 40 rows", app.read_report(app.window.data_panel.report))[1])

    labels = np.repeat(["a", "b"], 20)
    values = (np.random.default_rng(0).normal(size=40) + 1.5 * (labels == "b")).round(3)[:, None]
    before, after = (count_leave_one_out_errors(values, labels, priors) for priors in ([1, 1], [9, 1]))
    open_fitted_scene(values[:, 0], labels)
    assert read_error_count() == before != after
    for card, text in zip(app.window.classes_panel.cards, ("0.9\n", "0.1\n")):
        app.click_cell(card.prior)
        app.type_text(text)
    assert read_error_count() == after


@pytest.mark.parametrize(
    ("positive", "expected"),
    [
        ("broad", 2 * norm.sf(norm.isf(0.05) / 5)),  # positive where |x| is large
        ("narrow", 2 * norm.cdf(5 * norm.ppf(0.55)) - 1),  # positive where |x| is small
    ],
)
def test_both_roc_curves_are_those_of_the_positive_class(app, open_fitted_scene, positive, expected):
    """For N(0, 25) against N(0, 1), `expected` is the true positive rate at a false positive rate of 0.1."""
    quantiles = norm.ppf((np.arange(200) + 0.5) / 200)
    labels = np.repeat(["broad", "narrow"], 200)
    open_fitted_scene(np.append(5 * quantiles, quantiles).round(4), labels, f"--positive {positive}")
    app.store.set_view(plot="roc")
    app.wait_until(lambda: app.plot.axes.plot.analysis is not None)
    axes = app.plot.axes
    _diagonal, *curves = (
        axes.viewport.to_data(np.vstack(artist.lines))
        for artist in axes.plot.build_artists(axes.viewport)
        if isinstance(artist, Polylines)
    )
    rates = [np.interp(0.1, *np.sort(curve, axis=0).T) for curve in curves]
    assert rates == approx([expected] * 2, abs=0.05)


def test_new_costs_tune_the_case_again_within_one_undo_step(app):
    labels = np.arange(300) % 2
    values = np.random.default_rng(0).normal(size=(300, 2)) * (1 + 3 * labels[:, None])
    app.open_scene(scene := build_scene_from_arrays(values, labels, "auto"))
    app.store.apply_edit("Edit costs", lambda scene: edits.set_costs(scene, [[0, 1], [0, 0]]))
    assert (scene.case.shared, app.scene.case.number) == (False, 1)  # every case ties, and the simplest wins
    app.store.undo()
    assert app.scene == scene
