"""A typed prior holds, and the others share the remainder."""

import numpy as np
import pytest
from pytest import approx
from scene_builders import build_scene_from_arrays

from quadrica.model.document import edits
from quadrica.model.io.scenes.examples import load_example


def type_prior(app, index, text):
    app.click_cell(app.window.classes_panel.cards[index].prior)
    app.type_text(text + "\n")


def open_priors(app, priors):
    app.open_scene(edits.set_priors(load_example("case5"), priors))


def test_fitted_priors_share_the_remainder_in_proportion(app):
    values = np.random.default_rng(0).normal(size=(60, 2))
    app.open_scene(build_scene_from_arrays(values, np.repeat([0, 1, 2], [20, 30, 10])))
    type_prior(app, 0, "0.8")
    assert (app.scene.classifier.priors, app.scene.fit.state) == (approx([0.8, 0.15, 0.05]), "yes")
    app.press_keys("Ctrl+Z")
    assert app.scene.classifier.priors == approx([1 / 3, 1 / 2, 1 / 6])


@pytest.mark.parametrize(
    ("opened", "typed", "expected"),
    [
        ([0.5, 0.3, 0.2], ["0.8", "0.15"], [0.8, 0.15, 0.05]),
        ([0.5, 0.3, 0.2], ["0.5", "0.4"], [0.5, 0.4, 0.1]),
        ([0.5, 0.3, 0.2], ["1", "2", "5"], [1 / 8, 2 / 8, 5 / 8]),
        ([1, 1, 3], ["0.6"], [0.6, 0.1, 0.3]),
        ([1, 0, 0], ["0.6"], [0.6, 0.2, 0.2]),
        ([None, 0.5, None], ["0.7"], [0.7, 0.2, 0.1]),
        ([None, 0.5, None], ["0.2"], [0.2, 0.5, 0.3]),
    ],
)
def test_typed_priors_hold_in_an_opened_scene(app, opened, typed, expected):
    open_priors(app, opened)
    for index, text in enumerate(typed):
        type_prior(app, index, text)
    assert app.scene.classifier.priors == approx(expected)


def test_a_reopened_scene_has_no_typed_priors(app):
    open_priors(app, [0.5, 0.3, 0.2])
    type_prior(app, 0, "0.8")
    app.open_scene(app.scene)
    type_prior(app, 1, "0.56")
    assert app.scene.classifier.priors == approx([0.4, 0.56, 0.04])
