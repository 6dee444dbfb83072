"""`fit_table`, and the options that change a fitted scene."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from command_line import run_command, write_columns
from pytest import approx
from row_builders import compute_posteriors, write_birds

import quadrica
from quadrica.model.api.options import apply_options
from quadrica.model.document.edits import replace_rows


@pytest.fixture
def birds(tmp_path):
    return write_birds(tmp_path / "birds.csv")


@pytest.mark.parametrize(
    "read",
    [
        str,
        pd.read_csv,
        pl.read_csv,
        lambda path: pd.read_csv(path).convert_dtypes().astype({"species": "category"}),
    ],
    ids=["path", "pandas", "polars", "nullable"],
)
def test_a_frame_gives_the_fit_of_its_file(birds, read, caplog):
    scene = quadrica.fit_table(read(birds.path), label="species", log=["mass"], priors={"auk": 0.5})
    values = np.column_stack([np.log(birds.values[6:, 0]), birds.values[6:, 1:]])
    expected = compute_posteriors(values, birds.species[6:], values, [0.5, 0.25, 0.25])
    assert scene.features == ("ln(mass)", "wing", "tail")
    assert scene.classifier.predict_proba(values) == approx(expected)
    assert "Left out 6 rows" in caplog.text


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (np.ones((3, 3)), {}, r"use quadrica.fit\(X, y\)"),
        (pd.DataFrame(), {}, "empty"),
        ("", {"lable": 1}, "label"),
    ],
)
def test_bad_arguments_name_the_remedy(table, options, message):
    with pytest.raises(quadrica.InputError, match=message):
        quadrica.fit_table(table, **options)


def test_test_rows_that_repeat_training_rows_are_left_out(birds):
    frame, options = pd.read_csv(birds.path), {"label": "species", "features": "mass,wing"}
    with pytest.raises(quadrica.InputError, match="repeats a row in the fit"):
        quadrica.fit_table(frame, test=frame, **options)
    assert len(quadrica.fit_table(frame[:60], test=frame[40:], **options).test_data) == 30


def test_coarse_test_rows_that_repeat_by_chance_are_kept():
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 3, (400, 3)), columns=["p", "q", "class"])
    assert len(quadrica.fit_table(frame[:300], test=frame[300:]).test_data) == 100
    with pytest.raises(quadrica.InputError, match="repeats"):
        quadrica.fit_table(frame, test=frame)


def test_new_costs_tune_the_settings_again():
    labels = np.arange(300) % 2
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)) * (1 + 3 * labels[:, None]))
    scene = quadrica.fit_table(frame.assign(label=labels), case="auto")
    # Deciding the first class is then free, so every case ties and the simplest wins.
    assert not scene.case.shared and apply_options(scene, costs=[[0, 1], [0, 0]]).case.number == 1


def test_reading_options_outlive_the_rows(tmp_path, capfd, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_columns("table.csv", x=[1, 2, 0, 3, 7, 8, 9], kind=list("aaaabbb"))
    quadrica.save_scene(replace_rows(quadrica.fit_table("table.csv", missing_values=[0]), None), "scene.json")
    assert run_command(capfd, "classify scene.json table.csv --json")["rows_skipped"] == 1


def test_a_scene_never_replaces_a_table(birds):
    with pytest.raises(quadrica.InputError, match="not a scene"):
        quadrica.save_scene("case5", birds.path)
