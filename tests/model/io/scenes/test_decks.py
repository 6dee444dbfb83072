from dataclasses import replace

import pytest

from quadrica.model.errors import InputError
from quadrica.model.io.scenes.decks import append_scene, list_scene_paths, load_deck, save_order
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import parse_scene, save_scene, serialise_scene
from quadrica.model.plots.lecture import build_lecture
from quadrica.model.reports.blocks import Latex
from quadrica.model.reports.user_text import split_paragraphs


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
    path = append_scene(tmp_path, replace(load_example("case2"), title="../A"))
    assert (list_titles(tmp_path), list_scene_paths(tmp_path)[-1]) == ([*names, "../A"], path)


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.glob("*.json")}


def test_adding_and_reordering_change_no_existing_file(tmp_path):
    write_scenes(tmp_path, "3-class problem", "2027-01-08 quiz")
    (tmp_path / "package.json").write_text('{"name": "site"}')
    original = read_files(tmp_path)
    for title in ("first", "second"):
        append_scene(tmp_path, replace(load_example("case2"), title=title))
    assert list_titles(tmp_path) == ["3-class problem", "2027-01-08 quiz", "first", "second"]
    save_order(tmp_path, list_scene_paths(tmp_path)[::-1])
    assert list_titles(tmp_path) == ["second", "first", "2027-01-08 quiz", "3-class problem"]
    assert original.items() < read_files(tmp_path).items()


def test_order_ignores_deleted_files_and_puts_new_ones_last(tmp_path):
    write_scenes(tmp_path, "a10", "a2", "b", "é")
    (tmp_path / "quadrica-deck.txt").write_bytes("\ufeffe\u0301.json\r\ngone.json\r\nb.json\r\n".encode())
    assert list_titles(tmp_path) == ["é", "b", "a2", "a10"]


def test_interrupted_reordering_keeps_the_previous_order(tmp_path):
    write_scenes(tmp_path, "a", "b", "c")
    save_order(tmp_path, list_scene_paths(tmp_path)[::-1])

    def iterate_paths():
        yield tmp_path / "b.json"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save_order(tmp_path, iterate_paths())
    assert list_titles(tmp_path) == ["c", "b", "a"]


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
        assert loaded.view.panels == scene.view.panels
        assert loaded.view.is_text_page or loaded.question.endswith("?")
        for paragraph in split_paragraphs(f"{scene.title}\n{scene.question}\n{scene.note}"):
            parts = [paragraph.text] if isinstance(paragraph.text, str) else paragraph.text
            assert all(isinstance(part, Latex) for part in parts if "$" in part)
