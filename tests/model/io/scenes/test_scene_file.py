import json
import os
from dataclasses import replace

import numpy as np
import pytest
from data_files import DATA_DIRECTORY
from oracles import build_scene
from pytest import approx

from quadrica.model import InputError, load
from quadrica.model.document import edits
from quadrica.model.document.palette import COLOURS
from quadrica.model.document.view import View
from quadrica.model.io.scenes.examples import EXAMPLES, load_example
from quadrica.model.io.scenes.scene_file import parse_scene, save_scene, serialise_scene
from quadrica.model.plotting.style import Style
from quadrica.model.stats.cases import CASES, parse_case

CASE5 = load_example("case5")


@pytest.mark.parametrize(
    ("case", "first"),
    [
        (1, np.eye(2) * 29 / 12),
        (2, np.diag([5 / 6, 4])),
        (3, [[5 / 6, -0.5], [-0.5, 4]]),
        (4, np.eye(2) * 1.5),
        ("diagonal", np.diag([1, 2])),
    ],
)
def test_a_case_derives_its_matrices_and_loses_nothing(case, first):
    scene = edits.set_case(edits.set_priors(CASE5, [0.8, None, None]), parse_case(case))
    assert scene.classifier.covariances[0] == approx(np.array(first))
    assert edits.set_case(scene, CASE5.case).covariances == CASE5.covariances


def test_editing_a_shared_matrix_replaces_them_all():
    shared = edits.set_case(CASE5, parse_case(3))
    edited = edits.set_covariance(shared, 0, [[2, 1], [1, 2]])
    assert edits.has_overwritten_hidden_matrices(shared, edited)
    assert edits.set_case(edited, CASE5.case).classifier.covariances.tolist() == [[[2, 1], [1, 2]]] * 3
    assert not edits.has_overwritten_hidden_matrices(edited, edits.set_covariance(edited, 0, np.eye(2)))


def test_only_the_matrices_in_effect_must_be_definite():
    scene = build_scene([[0, 0], [1, 1]], [[[4, 3], [3, 1]], np.eye(2)], case="diagonal")
    with pytest.raises(InputError, match="indefinite"):
        _ = edits.set_case(scene, parse_case(5)).classifier


def test_blank_priors_share_the_remainder():
    assert edits.set_priors(CASE5, [0.5, None, None]).classifier.priors == approx([0.5, 0.25, 0.25])
    typed = edits.set_priors(CASE5, [0.5, 0.3, 0.2])
    assert edits.slide_prior(typed, 0, 0.75).classifier.priors == approx([0.75, 0.15, 0.1])
    assert edits.add_class(typed, [0, 0]).classifier.priors == approx([0.375, 0.225, 0.15, 0.25])
    with pytest.raises(InputError, match='leaves nothing for "ω3"'):
        build_scene([[0], [1], [2]], priors=[0.5, 0.5, None])


def test_removing_a_class_keeps_the_style_and_costs_of_the_others():
    scene = edits.remove_class(edits.set_costs(CASE5, [[0, 1, 2], [3, 0, 4], [5, 6, 0]]), 1)
    assert scene.classes == (CASE5.classes[0], CASE5.classes[2])
    assert scene.rule.costs == ((0, 2), (5, 0))
    assert len(set(edits.add_class(scene, [0, 0]).names)) == 3


def test_all_default_colours_tints_and_hatches_differ():
    style = Style(12)
    assert (
        len(set(COLOURS))
        == len(set(map(style.get_region_colour, COLOURS)))
        == len(set(map(style.get_hatch, range(64))))
        == 64
    )


def test_reshaping_two_features_leaves_the_others_alone():
    scene = build_scene([[0, 0, 0], [1, 1, 1]], [[[1, 0, 0.9], [0, 1, 0], [0.9, 0, 1]]] * 2)
    matrix = edits.set_marginal_covariance(scene, 0, (0, 1), np.diag([0.25, 1])).classifier.covariances[0]
    assert matrix == approx(np.array([[0.25, 0, 0.45], [0, 1, 0], [0.45, 0, 1]]))


@pytest.mark.parametrize("seed", range(5))
def test_random_edits_survive_saving_exactly(seed, tmp_path):
    generator, scene = np.random.default_rng(seed), load_example("heights" if seed == 0 else "case5")
    for _ in range(40):
        k, size = generator.integers(len(scene.classes)), len(scene.features)
        root = generator.normal(size=(size, size))
        edit, *arguments = [
            (edits.set_mean, k, generator.normal(size=size)),
            (edits.set_covariance, k, root @ root.T + np.eye(size)),
            (edits.set_case, CASES[generator.integers(6)]),
            (edits.slide_prior, k, generator.random()),
            (edits.add_class, generator.normal(size=size)),
            (edits.remove_class, k),
            (edits.add_features,),
            (edits.remove_feature, generator.integers(size)),
            (edits.add_points, generator.normal(size=(2, size))),
            (edits.set_costs, generator.random((len(scene.classes),) * 2)),
            (edits.pin_boundary,),
        ][generator.integers(11)]
        try:
            scene = edit(scene, *arguments)
        except InputError:
            continue
        save_scene(scene, tmp_path / "scene.json")
        assert replace(load(tmp_path / "scene.json"), view=scene.view) == scene


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_has_a_note_and_survives_saving(name):
    assert load_example(name).note
    assert parse_scene(serialise_scene(load_example(name)).decode()) == load_example(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_minimal_scene_gets_defaults(encoding, tmp_path):
    text = '{"classes": [{"name": "Größe", "mean": [0], "covariance": [[1]], "prior": 0.25},\r\n'
    text += '{"mean": [1], "covariance": [[2]]}]}'
    (tmp_path / "hand.json").write_bytes(text.encode(encoding))
    scene = load(tmp_path / "hand.json")
    assert (scene.names, scene.features, scene.classifier.priors.tolist()) == (
        ("Größe", "ω2"),
        ("x1",),
        [0.25, 0.75],
    )


@pytest.mark.parametrize(
    ("top", "second", "message"),
    [
        ({"format": 99, "new": 1}, {}, "format 99.*Update"),
        ({"colors": 1}, {}, '"colors"'),
        ({}, {"sigma": 1}, 'Class "b".*"sigma"'),
        ({}, {"mean": [1, "x"]}, 'Class "b".*mean'),
        ({}, {"mean": [1]}, '"b" has 1 number.*2 features'),
        ({}, {"mean": [1, float("nan")]}, '"b".*not finite'),
        ({}, {"covariance": [[1, 2], [2, 1]]}, '"b" is indefinite'),
        ({}, {"prior": -1}, '"b".*negative'),
        ({}, {"name": "ω1"}, "already a class"),
        ({"costs": [[0]]}, {}, "1×1.*2×2"),
        ({"points": [[1, 2, 3]]}, {}, "3 numbers.*2 features"),
        ({"points": [[0, 0]] * 10_001}, {}, "limit of 10,000"),
        ({"case": "7"}, {}, "shared-full"),
    ],
)
def test_a_bad_scene_names_the_class_and_the_cause(top, second, message):
    plain = {"mean": [0, 0], "covariance": [[1, 0], [0, 1]]}
    with pytest.raises(InputError, match=message):
        parse_scene(json.dumps({"classes": [plain, {**plain, "name": "b", **second}], **top}))


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_whole(fault, tmp_path, monkeypatch):
    def fail(_):
        raise fault

    (path := tmp_path / "scene.json").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((InputError, KeyboardInterrupt)):
        save_scene(CASE5, path)
    assert [item.read_text() for item in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX file modes, and the right to create symbolic links")
def test_a_save_keeps_a_files_permissions_and_links(tmp_path):
    (real := tmp_path / "real.json").touch(0o600)
    (link := tmp_path / "link.json").symlink_to(real)
    save_scene(CASE5, link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, load(real)) == (True, 0o600, CASE5)


def test_the_format_1_fixture_opens_whole():
    """This file stands for every scene that users have saved. Never regenerate it."""
    scene = load(DATA_DIRECTORY / "format-1.json")
    assert (scene.title, scene.features, scene.names) == (
        "Every key",
        ("a", "R&D", "c"),
        ("<=50K", "ω2", "third"),
    )
    assert (scene.case.name, scene.rule.name, scene.rule.costs[2], scene.points[1]) == (
        "diagonal",
        "linear",
        (4, 1, 0),
        (0.1, 1 / 3, -2),
    )
    assert [(spec.prior, spec.weight) for spec in scene.classes] == [(0.5, 4), (None, 4), (None, 4)]
    assert (scene.classes[0].colour, scene.classes[1].marker, scene.classes[2].mean) == (
        "#123456",
        "square",
        (9, 9, 9),
    )
    assert scene.data.values[:2].tolist() == [[0, 0, 0], [1, 1, 1]]
    assert (scene.data.labels.tolist(), scene.rows.lines[-1], scene.rows.origin.skipped_count) == (
        [0, 1, 2] * 4,
        13,
        1,
    )
    assert (
        scene.fit.state,
        scene.fit.estimator.divisor,
        scene.fit.estimator.shrinkage,
        scene.pinned.case.name,
    ) == (
        "modified",
        "n",
        0.25,
        "full",
    )
    assert vars(scene.view) == vars(View()) | {
        "limits": (-1, 12, -2, 13),
        "equal_axes": False,
        "layers": {"regions", "data", "rings"},
        "shade": "posterior",
        "projection": "marginal",
        "axes": (2, 0),
        "through": (1, 2, 3),
        "point": 1,
        "compare": "euclidean",
        "distances": True,
    }
