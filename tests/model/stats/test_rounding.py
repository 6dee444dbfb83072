"""A result that is 0 in exact arithmetic is shown as 0, and a small one is kept."""

import re

import numpy as np
import pytest
from oracles import build_classifier
from pytest import approx
from scene_builders import build_scene_from_arrays

from quadrica.model.document import edits
from quadrica.model.errors import InputError
from quadrica.model.reports.report import describe_boundaries, describe_working
from quadrica.model.reports.working.discriminants import describe_parameters
from quadrica.model.reports.working.solution import describe_solution
from quadrica.model.reports.writers.text import format_text


def test_fishers_direction_has_an_exact_zero():
    rows = np.array([[3, 7], [2, 4], [4, 7], [6, 9], [5, 7], [4, 8]], float)
    model = build_scene_from_arrays(rows, np.repeat([0, 1], 3)).classifier
    assert model.separation(0, 1).fisher_direction.tolist() == [1, 0]


def test_a_small_component_of_fishers_direction_is_kept():
    model = build_classifier([[0, 0], [1, 1e-12]])
    assert model.separation(0, 1).fisher_direction == approx([1, 1e-12], rel=1e-9, abs=0)


@pytest.mark.parametrize("case", [1, 3, 4, 5])
def test_the_working_of_small_exercises_has_no_residue(case):
    generator, residues = np.random.default_rng(case), []
    for _ in range(60):
        feature_count, row_count = generator.integers(1, 4), generator.integers(3, 6)
        rows = generator.integers(-3, 4, (2 * row_count, feature_count)) / generator.choice([1, 10])
        try:
            scene = build_scene_from_arrays(rows, np.repeat([0, 1], row_count), case)
        except InputError:  # a singular covariance
            continue
        scene = edits.add_points(scene, rows[:1])
        blocks = describe_parameters(scene) + describe_boundaries(scene) + describe_working(scene)
        text = format_text(blocks + describe_solution(scene, 0)).partition("5. Probabilities")[0]
        residues += re.findall(r".*\de−(?:1[3-9]|[23]\d)\b.*", text)
    assert [line for line in residues if "typicality" not in line] == []
