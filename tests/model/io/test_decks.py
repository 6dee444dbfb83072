from dataclasses import replace

import pytest

from quadrica.model.errors import InputError
from quadrica.model.io.decks import append_scene, list_scene_paths, load_deck, reorder_scenes
from quadrica.model.io.examples import load_example
from quadrica.model.io.scene_file import parse_scene, save_scene, serialise_scene
from quadrica.model.plots.lecture import build_lecture


def write_scenes(directory, *names):
    for name in names:
        save_scene(replace(load_example("case1"), title=name), directory / f"{name}.json")


def list_titles(directory):
    return [slide.scene.title for slide in load_deck(directory).slides]


def test_deck_has_natural_order_and_skips_a_broken_file(tmp_path):
    write_scenes(tmp_path, "week10", "Week2", "week1")
    (tmp_path / "week3.json").write_text("{")
    assert list_titles(tmp_path) == ["week1", "Week2", "week10"]
    (problem,) = load_deck(tmp_path).problems
    assert problem.startswith("Skipped week3.json")


@pytest.mark.parametrize("names", [[], ["1-a", "9-b"], ["intro", "summary"]])
def test_added_scene_comes_last(tmp_path, names):
    write_scenes(tmp_path, *names)
    path, _ = append_scene(tmp_path, replace(load_example("case2"), title="../A"))
    assert (list_titles(tmp_path), list_scene_paths(tmp_path)[-1]) == ([*names, "../A"], path)


def test_reordering_swaps_files_whose_names_collide(tmp_path):
    write_scenes(tmp_path, "01-a", "02-a")
    reorder_scenes(list_scene_paths(tmp_path)[::-1])
    assert list_titles(tmp_path) == ["02-a", "01-a"]


def test_failed_reordering_restores_every_name(tmp_path):
    write_scenes(tmp_path, "a", "b")
    (tmp_path / "02-a.json").mkdir()
    paths = list_scene_paths(tmp_path)
    with pytest.raises(InputError, match="order is unchanged"):
        reorder_scenes(paths[::-1])
    assert list_scene_paths(tmp_path) == paths


def test_empty_and_oversized_decks_are_rejected(tmp_path):
    with pytest.raises(InputError, match="no valid scene"):
        load_deck(tmp_path)
    for index in range(201):
        (tmp_path / f"{index}.json").touch()
    with pytest.raises(InputError, match="limit of 200"):
        load_deck(tmp_path)


def test_every_slide_of_the_lecture_has_a_question_and_survives_saving():
    scenes = [slide.scene for slide in build_lecture().slides]
    assert [scene.case.number for scene in scenes if scene.view.plot == "surface"] == [1, 2, 3, 4, 5]
    for scene in scenes:
        loaded = parse_scene(serialise_scene(scene).decode())
        assert (loaded.question[-1], loaded.view.panels) == ("?", scene.view.panels)
