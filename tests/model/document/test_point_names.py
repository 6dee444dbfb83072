"""Test points and classes have distinct names."""

import numpy as np
import pytest

from quadrica import Classifier, make_scene
from quadrica.model.document.point_names import format_point_name
from quadrica.model.reports.slides import describe_handout_questions
from quadrica.model.reports.working.solution import format_verdict


def build_named_scene(names, point_count):
    model = Classifier(np.arange(len(names))[:, None], [[[1]]] * len(names), names=names)
    return make_scene(model, np.ones((point_count, 1)))


@pytest.mark.parametrize(
    ("names", "point_count", "expected"),
    [
        (["ω1", "ω2"], 27, "AA"),
        (["AD", "CN"], 2, "B"),
        (["AD", "CN"], 30, "P30"),
        (["A", "B"], 2, "P2"),
        (["A", "P1"], 1, "PP1"),
    ],
)
def test_last_point_name_avoids_the_class_names(names, point_count, expected):
    assert format_point_name(build_named_scene(names, point_count), point_count - 1) == expected


def test_verdict_and_givens_use_the_distinct_name():
    scene = build_named_scene(["A", "B"], 1)
    assert format_verdict(scene, 0) == "P1 = (1) is B"
    assert describe_handout_questions(scene)[-1].text.split() == ["Test", "point:", "P1", "=", "(1)"]
