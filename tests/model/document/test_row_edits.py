"""Excluded rows, test sets, logarithms, changed columns and row diagnostics."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from row_builders import compute_posteriors, write_birds
from scene_builders import build_scene_from_arrays, set_rows_excluded
from scipy.stats import chi2
from sklearn.metrics import confusion_matrix

from quadrica.main import main
from quadrica.model.analysis.results import Results
from quadrica.model.analysis.row_diagnostics import diagnose_rows
from quadrica.model.data.origin import ConditionSplit, RandomSplit
from quadrica.model.data.splits import mark_test_rows
from quadrica.model.document import edits, row_edits
from quadrica.model.document.fitting import create_fitted_scene
from quadrica.model.document.tables.column_edits import ColumnSelection, change_columns
from quadrica.model.document.tables.held_out import attach_test_table, set_test_split
from quadrica.model.document.tables.preparation import RowOptions, prepare_rows
from quadrica.model.errors import InputError
from quadrica.model.estimation.estimator import Estimator
from quadrica.model.estimation.procedure import Procedure
from quadrica.model.io.scenes.scene_file import load, parse_scene, serialise_scene
from quadrica.model.io.tables.inference.selection import ColumnOptions
from quadrica.model.io.tables.table import read_table
from quadrica.model.reports.report import describe_row_errors
from quadrica.model.reports.study.methods import format_methods
from quadrica.model.reports.writers.text import format_text
from quadrica.model.stats.cases import FULL

NAMES = np.array(["auk", "gull", "tern"])


@pytest.fixture
def birds(tmp_path):
    return write_birds(tmp_path / "birds.csv")


@pytest.fixture
def scene(birds):
    """The fit to mass, wing and tail, which lacks the first 6 rows."""
    table, procedure = read_table(birds.path), Procedure(FULL, Estimator())
    prepared = prepare_rows(table, ColumnOptions(6, [3, 4, 5]), RowOptions(), procedure, is_linked=True)
    return create_fitted_scene(prepared.rows, prepared.classes, procedure)


@pytest.fixture
def run_fit(birds, capsys):
    def run(*options, status=0):
        arguments = ["fit", birds.path, "--label", "species", "--exclude", "tail", "--json", *options]
        assert main(list(map(str, arguments))) == status
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out)

    return run


def compute_means(values, labels):
    return np.array([values[labels == name].mean(axis=0) for name in np.unique(labels)])


def test_exclusion_refits_and_restoration_returns_the_original(scene, birds):
    excluded = set_rows_excluded(scene, np.array([4, 7]), True)
    kept = np.delete(np.arange(6, 90), [4, 7])
    assert excluded.classifier.means == pytest.approx(compute_means(birds.values[kept], birds.species[kept]))
    assert excluded.classifier.priors == pytest.approx(np.array([28, 26, 28]) / 82)
    assert set_rows_excluded(excluded, np.array([4, 7]), False) == scene


def test_typed_priors_survive_an_exclusion(scene):
    typed = edits.set_priors(scene, [0.5, 0.3, 0.2])
    assert set_rows_excluded(typed, np.array([4]), True).classifier.priors == pytest.approx([0.5, 0.3, 0.2])


def test_excluding_a_whole_class_is_refused(scene):
    with pytest.raises(InputError, match='"auk" has no rows'):
        set_rows_excluded(scene, np.arange(0, 84, 3), True)


def test_diagnostics_equal_refits_without_each_row(scene, birds):
    diagnostics = diagnose_rows(set_rows_excluded(scene, np.array([0]), True))
    values, labels, expected = birds.values[6:], birds.species[6:], []
    for index, point in enumerate(values):
        others = np.delete(np.arange(84), [0, index])
        expected.append(compute_posteriors(values[others], labels[others], point, [27, 28, 28])[0])
    expected, codes = np.array(expected), np.arange(84) % 3
    assert diagnostics.posteriors == pytest.approx(expected[np.arange(84), codes])
    assert (
        diagnostics.list_rows("wrong", "row").tolist()
        == np.flatnonzero(expected.argmax(axis=1) != codes).tolist()
    )
    assert (
        diagnostics.list_rows("doubtful", "row").tolist()
        == np.flatnonzero(expected.max(axis=1) < 0.8).tolist()
    )
    groups = [values[1:][labels[1:] == name] for name in NAMES]
    offsets = [values - group.mean(axis=0) for group in groups]
    distances = [
        (item @ np.linalg.inv(np.cov(group.T)) * item).sum(axis=1) for item, group in zip(offsets, groups)
    ]
    typicality = chi2.sf(np.min(distances, axis=0), 3)
    assert diagnostics.typicality == pytest.approx(typicality)
    assert diagnostics.list_rows("all", "typicality", True).tolist() == np.argsort(-typicality).tolist()


def test_dropped_rows_return_and_keep_their_flags(scene, birds):
    scene = set_test_split(scene, ConditionSplit("site=south"))
    scene = edits.rename_class(set_rows_excluded(scene, np.array([4]), True), 0, "razorbill")
    changed, notes = change_columns(scene, ColumnSelection("species", ("mass", "wing")))
    assert changed.rows.lines[changed.rows.fit_indices].tolist() == [
        line for line in range(2, 92, 2) if line != 12
    ]
    assert changed.rows.lines[changed.rows.get_mask("test")].tolist() == list(range(3, 92, 2))
    assert changed.names == ("razorbill", "gull", "tern") and "3 rows came back." in notes
    restored = change_columns(changed, ColumnSelection("species", ("mass", "wing", "tail")))[0]
    assert replace(restored, view=scene.view) == scene


def test_another_label_gives_other_classes(scene, birds):
    changed, _ = change_columns(scene, ColumnSelection("site", ("wing",)))
    assert changed.names == ("north", "south")
    assert changed.classifier.means == pytest.approx(compute_means(birds.values[:, 1:2], birds.site))


def test_a_random_split_is_stratified_by_a_new_label(scene):
    scene = set_test_split(scene, RandomSplit(0.3, 0))
    changed, _ = change_columns(scene, ColumnSelection("site", ("wing",)))
    expected = [round(0.3 * count) for count in np.bincount(changed.rows.labels)]
    assert changed.test_data.count_class_rows().tolist() == expected
    assert changed.rows.test_split == RandomSplit(0.3, 0)


def test_methods_name_the_unusable_and_the_excluded_rows_of_a_second_table(scene, tmp_path):
    tested, _ = attach_test_table(scene, read_table(write_birds(tmp_path / "other.csv", seed=1).path))
    tested = set_rows_excluded(tested, np.array([len(tested.rows) - 1]), True)
    text = format_methods(parse_scene(serialise_scene(tested).decode()))
    assert "1 row of other.csv (line 91)" in text
    assert "It leaves out 6 rows" in text


def test_changed_columns_keep_moved_and_painted_rows_but_not_a_removed_class(scene):
    scene = row_edits.move_row(edits.remove_class(scene, 2), 0, (0, 1), np.array([5.0, 6.0]))
    scene = row_edits.add_rows(scene, np.array([[2.0, 3.0, 4.0]]), 1)
    changed, _ = change_columns(scene, ColumnSelection("species", ("mass", "wing"), frozenset(["mass"])))
    assert changed.names == ("auk", "gull") and len(changed.data) == 61
    assert changed.data.values[[4, -1]] == pytest.approx(np.array([[np.log(5), 6], [np.log(2), 3]]))


def test_logarithm_of_a_negative_value_is_refused(scene):
    with pytest.raises(InputError, match=r'"wing" has no logarithm in \d+ rows'):
        change_columns(scene, ColumnSelection("species", ("wing",), frozenset(["wing"])))


def test_second_table_follows_a_change_of_columns(scene, tmp_path):
    other = write_birds(tmp_path / "other.csv", seed=1)
    tested, _ = attach_test_table(scene, read_table(other.path))
    assert tested.data == scene.data and len(tested.test_data) == 84
    changed, _ = change_columns(tested, ColumnSelection("species", ("mass",), frozenset(["mass"])))
    assert changed.test_data.values == pytest.approx(np.log(other.values[:, :1]))


def test_scene_file_keeps_held_out_rows_and_no_other_column(scene, birds):
    assert json.loads(serialise_scene(scene))["format"] == 1
    scene = set_test_split(scene, ConditionSplit("year >= 2006"))
    scene = change_columns(scene, ColumnSelection("species", ("mass", "wing"), frozenset(["mass"])))[0]
    scene = edits.rename_feature(set_rows_excluded(scene, np.array([3, 80]), True), 0, "size")
    text = serialise_scene(scene).decode()
    keys = json.loads(text)
    assert (
        replace(parse_scene(text), view=scene.view) == scene
        and keys["format"] == 2
        and keys["logarithms"] == {"size": "mass"}
    )
    assert "secret" not in text and "north" not in text
    keys["held_out"]["flags"] = "AAAA"
    with pytest.raises(InputError, match="held-out rows do not match"):
        parse_scene(json.dumps(keys))


@pytest.mark.parametrize(
    "edit",
    [
        lambda scene: edits.remove_class(scene, 1),
        lambda scene: edits.remove_feature(scene, 1),
        lambda scene: edits.add_class(scene, [0, 0, 0]),
    ],
)
def test_structural_edits_apply_to_held_out_rows(scene, edit):
    edited = edit(set_rows_excluded(scene, np.array([0, 1]), True))
    assert edited.rows.get_dataset(edited.features) == edited.data
    assert parse_scene(serialise_scene(edited).decode()).rows == edited.rows


def test_condition_splits_the_rows_and_is_no_feature(run_fit, birds):
    result, is_test = run_fit("--test-where", "year>=2005"), birds.year >= 2005
    values = birds.values[:, :2]
    decisions = NAMES[
        compute_posteriors(values[~is_test], birds.species[~is_test], values[is_test]).argmax(1)
    ]
    assert result["features"] == ["mass", "wing"] and result["rows_used"] == 60
    assert result["test_confusion"] == confusion_matrix(birds.species[is_test], decisions).tolist()
    assert result["test_errors"] == np.count_nonzero(decisions != birds.species[is_test]) > 0


def test_seeded_split_is_stratified_and_repeatable(run_fit, tmp_path):
    lines = []
    for seed in (1, 1, 2):
        result = run_fit("--test-fraction", 0.2, "--seed", seed, "-o", tmp_path / "scene.json")
        assert np.sum(result["test_confusion"], axis=1).tolist() == [6, 6, 6]
        lines.append(load(tmp_path / "scene.json").rows.flags.tolist())
    assert lines[0] == lines[1] != lines[2]


def test_logarithm_applies_to_the_test_table_the_report_and_classify(run_fit, birds, tmp_path, capsys):
    other, path = write_birds(tmp_path / "other.csv", seed=1), tmp_path / "scene.json"
    training, points = (np.c_[np.log(item.values[:, 0]), item.values[:, 1]] for item in (birds, other))
    expected = compute_posteriors(training, birds.species, points)
    error_count = np.count_nonzero(NAMES[expected.argmax(axis=1)] != other.species)
    result = run_fit("--features", "mass,wing", "--log", "mass", "--test", other.path, "-o", path)
    assert result["features"] == ["ln(mass)", "wing"] and result["test_errors"] == error_count
    assert main(["report", str(path)]) == 0
    assert f"Test error {error_count / 90:.1%}" in capsys.readouterr().out
    run_fit("--features", "mass,wing", "--log", "mass", "--no-data", "-o", path)
    assert "data" not in json.loads(path.read_text()) and load(path).is_estimate
    other.path.write_text(other.path.read_text() + "\nlast,2001,north,-1,0,0,auk")
    assert main(["classify", str(path), str(other.path)]) == 0
    output = capsys.readouterr()
    *rows, last = csv.DictReader(output.out.splitlines())
    assert [float(row["P(auk)"]) for row in rows] == pytest.approx(expected[:, 0])
    assert [float(row["mass"]) for row in rows] == other.values[:, 0].tolist()
    assert last["decision"] == "" and "0 or less is read as missing in 1 row" in output.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--test-where", "year"], "not a condition"),
        (["--test-where", "year>3000"], "has 0 rows of 90"),
        (["--test-where", "site=east"], '"north", "south"'),
        (["--test-where", "species=auk"], 'Every row of class "auk"'),
        (["--test-fraction", "1"], "between 0 and 1"),
        (["--log", "site"], "Only a feature"),
    ],
)
def test_invalid_row_options_name_the_cause(run_fit, options, message):
    assert message in run_fit(*options, status=2)


def test_fit_says_that_the_scene_holds_the_rows(birds, tmp_path, capsys):
    assert main(["fit", str(birds.path), "--label", "species", "-o", str(tmp_path / "scene.json")]) == 0
    assert "holds 84 rows of data" in capsys.readouterr().err


def test_new_test_rows_do_not_influence_an_earlier_stepwise_selection():
    generator, labels = np.random.default_rng(0), (np.arange(120) % 2).astype(np.uint8)
    values, is_test = generator.normal(size=(120, 2)), np.arange(120) >= 60
    values[:, 0] += 3 * labels
    values[:60, 1] = np.repeat(values[:30, 1], 2)  # equal class means in the rows that stay in the fit
    values[is_test, 1] += 9 * labels[is_test]
    scene = build_scene_from_arrays(values, labels, features="xy", select="stepwise")
    assert scene.features == ("x", "y")
    tested = row_edits.apply_rows(scene, mark_test_rows(scene.rows, is_test, ConditionSplit("half = 2")))
    assert tested.features == ("x",) and tested.test_data.values.tolist() == values[60:, :1].tolist()


def test_renamed_feature_survives_a_change_of_columns(scene, birds):
    changed, _ = change_columns(edits.rename_feature(scene, 0, "size"), ColumnSelection("species", ("size",)))
    assert changed.data.values.tolist() == birds.values[6:, :1].tolist()


def test_row_errors_state_the_test_error_once(scene):
    tested = set_test_split(scene, RandomSplit(0.3, 0))
    assert format_text(describe_row_errors(Results(tested))).count("Test error") == 1
