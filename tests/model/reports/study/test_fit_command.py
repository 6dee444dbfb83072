"""Excluding rows on the command line, and the command that a report gives to repeat a fit."""

import shlex

import numpy as np
import pytest
from row_builders import write_birds
from scene_builders import set_rows_excluded

from quadrica.main import main
from quadrica.model import load
from quadrica.model.document import edits, row_edits
from quadrica.model.document.fitting import refit_scene
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene
from quadrica.model.reports.study.fit_command import format_fit_command
from quadrica.model.reports.study.methods import format_methods

FIT = "fit birds.csv --label species --features mass,wing"


@pytest.fixture
def birds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_birds(tmp_path / "birds.csv")


def fit_scene(command):
    assert main([*shlex.split(command.removeprefix("quadrica ")), "-o", "scene.json"]) == 0
    return load("scene.json")


def test_excluded_lines_take_no_part_in_the_fit(birds):
    scene = fit_scene(f"{FIT} --exclude-rows 12,15")
    is_gull = birds.species == "gull"
    is_gull[[10, 13]] = False
    assert scene.classifier.means[1] == pytest.approx(birds.values[is_gull, :2].mean(axis=0))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("1,92", "No usable row to exclude is on line 1, 92"),
        (",".join(map(str, range(2, 92, 3))), '"auk" is excluded'),
    ],
)
def test_invalid_exclusion_is_refused(birds, capfd, lines, message):
    assert main([*FIT.split(), "--exclude-rows", lines]) == 2
    assert message in capfd.readouterr().err


@pytest.mark.parametrize(
    "options", ["", "--test-where 'year>=2005'", "--test-fraction 0.07 --seed 4", "--test other.csv"]
)
def test_fit_command_repeats_the_test_set_and_later_exclusions(birds, options):
    write_birds(birds.path.with_name("other.csv"), seed=1)
    scene = set_rows_excluded(fit_scene(f"{FIT} {options}"), np.array([10, 80]), True)
    repeated = fit_scene(format_fit_command(scene))
    assert repeated.rows == scene.rows
    assert repeated.classifier.means == pytest.approx(scene.classifier.means)


def test_painted_rows_have_no_fit_command(birds):
    assert format_fit_command(row_edits.add_rows(fit_scene(FIT), np.ones((1, 2)), 0)) is None


@pytest.mark.parametrize(
    ("edit", "phrase"),
    [
        (lambda scene: row_edits.move_row(scene, 3, (0,), np.array([9.0])), "moved by hand"),
        (lambda scene: edits.remove_class(scene, 2), "class was removed"),
        (lambda scene: edits.rename_feature(scene, 0, "weight"), "renamed"),
    ],
)
@pytest.mark.parametrize("options", ["", "--test-fraction 0.2"])
def test_manual_edits_are_saved_and_stated_and_have_no_fit_command(birds, options, edit, phrase):
    scene = fit_scene(f"{FIT} {options}")
    assert phrase not in format_methods(scene)
    edited = refit_scene(edit(scene))
    reopened = parse_scene(serialise_scene(edited).decode())
    assert (reopened == edited, phrase in format_methods(reopened)) == (True, True)
    assert format_fit_command(reopened) is None


def test_fit_command_repeats_the_choice_of_label_case(birds):
    birds.path.write_text("v,k\n1,a\n2,a\n3,A\n5,A\n8,b\n9,b")
    assert fit_scene(format_fit_command(fit_scene("fit birds.csv --label-case keep"))).names == (
        "A",
        "a",
        "b",
    )


@pytest.mark.parametrize("name", ["birds, 2020.csv", "field notes/birds.csv", "birds", "-birds.csv"])
def test_fit_command_names_any_file_after_saving(birds, name):
    path = birds.path.parent / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(birds.path.read_text().replace("species", "filetype"))
    scene = fit_scene(f"fit {shlex.quote(f'./{name}')} --label filetype")
    assert fit_scene(format_fit_command(scene)).rows == scene.rows
    assert scene.rows.origin.name == path.name
