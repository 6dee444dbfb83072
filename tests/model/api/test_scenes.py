import numpy as np
import pandas as pd
import pytest

from quadrica import Classifier, InputError, fit, load_scene, make_scene, save_scene
from quadrica.model.document.scene_display import format_scene_html, format_scene_repr

MEANS, IDENTITY, TILTED = [[0, 0], [3, 1]], np.eye(2), np.array([[2, 1], [1, 3]])
MODEL = Classifier(MEANS, [IDENTITY, TILTED], [0.3, 0.7], [[0, 4], [1, 0]], names="ab", features="uv")


@pytest.mark.parametrize(
    "model",
    [
        MODEL.replace(reject_cost=0.4),
        MODEL.replace(rule="linear", is_estimate=True),
        MODEL.with_operating_point(alpha=0.1, positive="a"),
        fit(np.random.default_rng(0).normal(size=(30, 2)) ** 3, ["p"] * 8 + ["q"] * 22, rule="linear"),
    ],
)
def test_saved_scene_keeps_the_whole_classifier(model, tmp_path):
    save_scene(model, str(tmp_path / "scene.json"))
    actual, points = (
        load_scene(tmp_path / "scene.json").classifier,
        np.mgrid[-5:5:0.2, -5:5:0.2].reshape(2, -1).T,
    )
    for name in ("spec", "names", "features", "is_estimate"):
        assert getattr(actual, name) == getattr(model, name)
    assert actual.priors == pytest.approx(model.priors)
    assert (actual.predict_indices(points) == model.predict_indices(points)).all()


@pytest.mark.parametrize(
    ("covariances", "expected"),
    [([IDENTITY] * 2, 1), ([np.diag([1, 2])] * 2, 2), ([TILTED] * 2, 3), ([IDENTITY, 2 * IDENTITY], 4)],
)
def test_case_is_the_simplest_that_the_matrices_satisfy(covariances, expected):
    assert make_scene(Classifier(MEANS, covariances)).case.number == expected


def test_points_are_accepted_in_every_form():
    for points in ([[1, 2]], [1, 2], np.array([[1, 2]]), "1,2", pd.DataFrame({"v": [2], "u": [1]})):
        assert make_scene(MODEL, points).points == ((1, 2),)
    assert make_scene(MODEL, [[1, None]]).points == ((1, None),)
    assert make_scene(MODEL.select_features([0]), [1, 2]).points == ((1,), (2,))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"points": [[1, 2, 3]]}, "Point 1 has 3 numbers"),
        ({"points": [[1, 2], [3]]}, "Point 2 has 1 number"),
        ({"names": ["a"]}, "list of 2 names"),
        ({"features": ["x", "x"]}, "already a feature"),
    ],
)
def test_invalid_argument_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        make_scene(MODEL, **arguments)


def test_repr_is_one_short_line():
    assert repr(MODEL) == "<Classifier: 2 classes, 2 features, rule bayes>"
    scene = make_scene(MODEL, [[1, 2]], title="Two\nlines")
    assert format_scene_repr(scene) == '<Scene "Two lines": 2 classes, 2 features, case full, 1 test point>'


def test_html_shows_the_parameters_and_keeps_text_literal():
    html = format_scene_html(make_scene(MODEL, names=["<i>", "$x$"], title="<script>", note="<img>"))
    assert "<td>0.7</td><td>u<br>v</td><td>3<br>1</td><td>2<br>1</td><td>1<br>3</td>" in html
    assert "(0, 4), (1, 0)" in html
    assert not any(text in html for text in ("<i>", "<script>", "<img>", "$x$"))


def test_html_of_a_large_classifier_is_truncated():
    html = Classifier(np.eye(20, 50), [np.eye(50)] * 20)._repr_html_()
    assert "12 of 20 classes and 6 of 50 features" in html
    assert len(html) < 10_000
