"""The window, the command line, the Python functions and the estimator share one fitting procedure."""

import numpy as np
import pandas as pd
import pytest
from command_line import run_command
from driver import Driver, click_button
from pytest import approx
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import quadrica
from quadrica.gui.controllers import fitting as fit_commands
from quadrica.model.document.fitting import get_procedure, refit_scene
from quadrica.model.estimation.folds import split_folds
from quadrica.model.estimation.procedure import parse_procedure
from quadrica.model.sklearn import GaussianBayesClassifier


def draw_table(generator):
    """Return overlapping classes, with a noise column and perhaps a constant and a dependent one."""
    labels = generator.permutation(np.arange(generator.integers(60, 120)) % generator.integers(2, 5))
    values = generator.normal(size=(len(labels), 4)) * (1 + labels[:, None] / 3) + labels[:, None] * [
        1,
        -1,
        0.5,
        0,
    ]
    frame = pd.DataFrame(np.round(values * 64) / 64, columns=list("pqrs"))
    if generator.random() < 0.5:
        frame.insert(1, "constant", 0.5)
    if generator.random() < 0.5:
        frame.insert(0, "total", frame.p + frame.q)
    return frame, np.array(["ant", "bee", "cat", "dog"])[labels]


def draw_options(generator):
    choices = {
        "case": [1, 2, 3, 4, 5, "diagonal", "auto"],
        "divisor": ["n-1", "n"],
        "pooling": [0, 0, 0.3, "auto"],
        "shrinkage": [0, 0, 0.2, "auto"],
        "select": [None, None, "stepwise"],
    }
    return {name: values[generator.integers(len(values))] for name, values in choices.items()}


def fit_in_window(path, options):
    """Import the table with its defaults, and then change the settings as the Data tab does."""
    driver = Driver()
    try:
        driver.answers.append(lambda dialog: click_button(dialog, "Fit"))
        driver.drop_file(path)
        procedure = parse_procedure(**options)
        assert get_procedure(driver.scene).keeps_redundant == procedure.keeps_redundant
        fit_commands.apply_fit(driver.store, refit_scene(driver.scene, procedure))
        return driver.scene
    finally:
        driver.close()


@pytest.mark.parametrize("seed", range(12))
def test_all_front_ends_fit_the_same_classifier(qtbot, tmp_path, capfd, seed):
    generator = np.random.default_rng(seed)
    (frame, labels), options = draw_table(generator), draw_options(generator)
    frame.assign(species=labels).to_csv(path := tmp_path / "table.csv", index=False)
    words = " ".join(f"--{name} {value}" for name, value in options.items() if value is not None)
    output = run_command(capfd, f"fit '{path}' {words} -o '{tmp_path}/scene.json' --json")
    expected = quadrica.load(tmp_path / "scene.json").classifier
    estimator = GaussianBayesClassifier(**options).fit(frame, labels)
    models = [
        estimator.classifier_,
        quadrica.fit(frame, labels, **options),
        quadrica.fit_table(frame.assign(species=labels), **options).classifier,
        fit_in_window(path, options).classifier,
    ]
    assert not {"constant", "total"} & set(expected.features)
    for model in models:
        assert (model.features, model.names) == (expected.features, expected.names)
        assert model.predict_proba(frame) == approx(expected.predict_proba(frame), abs=1e-9)
    assert models[1].predict(frame.to_numpy()).tolist() == expected.predict(frame).tolist()
    if output["chosen"]:  # each fold is the same procedure, with the priors of all rows
        folds = np.zeros(len(labels), int)
        for index, rows in enumerate(split_folds(np.unique(labels, return_inverse=True)[1])):
            folds[rows] = index
        estimator.set_params(priors=expected.priors)
        decisions = cross_val_predict(estimator, frame, labels, cv=PredefinedSplit(folds))
        assert output["cv_errors"] == np.count_nonzero(decisions != labels)
