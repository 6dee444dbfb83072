"""Turning the direction of the projection plot with the mouse and the keyboard."""

import numpy as np
import pytest
from oracles import build_scene
from pytest import approx

from quadrica.model.document import edits

COVARIANCE = [[1, 0], [0, 4]]
FISHER_DEGREES = np.degrees(np.arctan(1 / 4))


def locate_angle(degrees):
    return 2.6 * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


@pytest.fixture
def projection_app(app):
    app.open_scene(build_scene([[-1, -1], [1, 1]], [COVARIANCE] * 2, view={"beside": "projection"}))
    return app


@pytest.mark.parametrize("axes", [(0, 1), (1, 0)])
def test_dragging_the_arrow_turns_it_and_snaps_to_the_line_of_the_means(projection_app, axes):
    app, order = projection_app, list(axes)
    app.store.set_view(axes=axes, limits=None)
    app.drag(locate_angle(FISHER_DEGREES)[order], locate_angle(100)[order])
    assert app.store.view.direction == approx(100, abs=2)
    app.drag(locate_angle(100)[order], locate_angle(45)[order])
    assert app.store.view.direction == "means"
    assert app.scene.points == ()


def test_escape_restores_the_direction(projection_app):
    projection_app.drag(locate_angle(FISHER_DEGREES), locate_angle(100), release=False)
    projection_app.press_keys("Esc")
    assert projection_app.store.view.direction == "fisher"


def test_a_mean_on_the_arrow_is_still_dragged(projection_app):
    projection_app.store.set_view(direction="means")
    projection_app.drag((1, 1), (2, 0))
    assert projection_app.scene.classes[1].mean == approx((2, 0), abs=0.1)


def test_keys_turn_and_reset_the_direction(projection_app):
    app = projection_app
    app.plot.setFocus()
    for keys, expected in ((["Shift+J"], "means"), (["O", "O", "Shift+O"], 50), (["J"], "fisher")):
        app.press_keys(*keys)
        assert app.store.view.direction == expected
    app.window.plot_panel.plots.second.setFocus()
    app.press_keys("Shift+J", "Left", "Shift+Left")
    assert app.store.view.direction == 56


def test_a_third_class_replaces_the_projection_with_the_regions(projection_app):
    store = projection_app.store
    store.set_view(plot="projection", beside=None)
    store.try_edit("Add class", lambda scene: edits.add_class(scene, (3, 0)))
    assert store.view.plot == "regions"
