from dataclasses import replace

import numpy as np
import pytest
from oracles import build_scene

import quadrica
from quadrica.main import main
from quadrica.model.analysis.results import Results
from quadrica.model.geometry.conics import compute_boundary
from quadrica.model.io.scenes.decks import load_deck
from quadrica.model.io.scenes.examples import EXAMPLES, load_example
from quadrica.model.variants.deck import save_variants


def list_kinds(scene):
    rule, indices = scene.classifier.get_pair_rule(), range(len(scene.names))
    pairs = [(first, second) for second in indices for first in range(second)]
    return rule.has_quadric_boundaries and [compute_boundary(rule.scores, *pair).kind for pair in pairs]


def get_structure(scene):
    rule = scene.rule
    missing = [[value is None for value in point] for point in scene.points]
    return scene.names, scene.features, scene.case, rule.name, rule.operating_point, rule.has_costs, missing


@pytest.mark.parametrize("name", EXAMPLES)
def test_variants_of_each_example_meet_the_definition(name):
    scene = load_example(name)
    variants = quadrica.make_variants(scene, 5, seed=3)
    assert [variant.title for variant in variants] == [f"Variant {number}" for number in range(1, 6)]
    assert len({(variant.classes, variant.rule) for variant in variants}) == 5
    for variant in variants:
        model = variant.classifier
        assert get_structure(variant) == get_structure(scene)
        assert list_kinds(variant) == list_kinds(scene)
        arrays = model.means, model.covariances, np.nan_to_num(variant.point_array), variant.rule.costs or 0
        values = np.concatenate(list(map(np.ravel, arrays)))
        assert not (2 * values % 1).any() and np.abs(values).max() <= 10
        assert 60 * model.priors == pytest.approx(np.round(60 * model.priors))
        assert 0.01 <= model.error().value <= 0.45
        assert all(len(result.actions) == 1 for result in Results(variant).points)
        assert (variant.note, variant.view.limits, variant.rows) == ("", None, None)


def test_no_point_is_midway_between_two_equal_classes():
    scene = build_scene([[0], [2]], points=[[3]])
    for variant in quadrica.make_variants(scene, 60):
        assert variant.points[0][0] != variant.classifier.means.mean()


def test_seed_determines_the_variants():
    first = quadrica.make_variants("case5", 3, seed=1)
    assert (
        first == quadrica.make_variants("case5", 4, seed=1)[:3] != quadrica.make_variants("case5", 3, seed=2)
    )


@pytest.mark.parametrize(
    ("question", "is_kept"),
    [
        ("Find g₁(x) for ω1, and x2 in terms of x1².", True),
        ("Classify (4, 3).", False),
        ("Take P(ω1) = ½.", False),
        ("ω1 is twice as likely.", False),
    ],
)
def test_question_survives_only_without_quantities(question, is_kept):
    (variant,) = quadrica.make_variants(replace(load_example("line"), question=question), 1)
    assert variant.question == (question if is_kept else "")


@pytest.mark.parametrize(
    ("means", "reason"), [([[0, 0], [0, 0]], "45%"), ([[index] for index in range(7)], "7 classes")]
)
def test_impossible_scene_is_refused_with_the_reason(means, reason):
    with pytest.raises(quadrica.InputError, match=reason):
        quadrica.make_variants(build_scene(means), 100)


def test_command_writes_a_deck_and_never_replaces_one(tmp_path, capfd):
    arguments = ["make-variants", "costs", "--count", "11", "-o", str(tmp_path / "deck")]
    assert main([*arguments, "--seed", "4"]) == 0
    assert main(arguments) == 2
    assert "already holds scenes" in capfd.readouterr().err
    scenes = [slide.scene for slide in load_deck(tmp_path / "deck").slides]
    assert scenes == quadrica.make_variants("costs", 11, seed=4)


def test_interrupted_save_leaves_no_file(tmp_path):
    def interrupt(fraction):
        if fraction > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save_variants(quadrica.make_variants("line", 4), tmp_path, interrupt)
    assert not list(tmp_path.iterdir())
