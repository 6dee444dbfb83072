"""Seeded random use of the window. `--walk N` sets the number of actions."""

from dataclasses import replace

import numpy as np
import pytest
from walker import Walker

from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene
from quadrica.model.plots.feature_space import FeatureSpacePlot

ACTIONS_PER_SCENE = 50


def assert_widgets_match_scene(app):
    if app.store.frame and app.store.frame.is_moving:  # tables and answers skip frames during Play
        return
    scene, window, axes = app.scene, app.window, app.plot.axes
    assert axes.plot.scene == scene
    for k, (spec, card) in enumerate(zip(scene.classes, window.classes_panel.cards)):
        assert (card.isVisible(), card.name.text()) == (True, spec.name)
        assert card.mean.edit_buffer.problem or tuple(card.mean.edit_buffer.values.ravel()) == spec.mean
        table = window.classes_panel.shared.table if scene.case.shared else card.covariance.table
        assert table.edit_buffer.problem or (table.edit_buffer.values == scene.covariances[k].matrix).all()
    assert window.points_panel.table.shape[0] == len(scene.points)
    if (index := app.store.view.point) is not None:
        present = [column for column, value in enumerate(scene.points[index]) if value is not None]
        model = scene.classifier.select_features(present)
        name = model.action_names[model.predict_indices(scene.point_array[index, present])[0]]
        table = window.points_panel.table
        assert table.get_text(index, [item.kind for item in table.columns].index("decision"), 99).startswith(
            name
        )
        assert f") is {name}" in window.points_panel.report_view.get_text()
    if not isinstance(axes.plot, FeatureSpacePlot):
        return
    projection, viewport = axes.plot.projection, axes.viewport
    raster = axes.plot.compute_regions(viewport).rasterise(np.arange(65, dtype=np.uint8))
    x, y = viewport.width // 3, viewport.height // 4
    around = [projection.slice.lift_point(viewport.to_data((x + 0.5 + dx, y + 0.5))) for dx in (-0.5, 0, 0.5)]
    allowed = [
        k
        for tied in projection.projected_classifier.get_rule().list_optimal_actions(np.array(around))
        for k in tied
    ]
    assert raster[y, x] in allowed, f"{viewport} {serialise_scene(app.store.scene_to_save).decode()}"


def assert_scene_reopens_equal(scene):
    reopened = parse_scene(serialise_scene(scene).decode())
    if scene.view.projection == "fisher":  # the file holds these limits uncentred, which rounds them
        assert reopened.view.limits == pytest.approx(scene.view.limits, rel=1e-9, abs=1e-5)
        reopened = replace(reopened, view=replace(reopened.view, limits=scene.view.limits))
    assert reopened == scene


@pytest.fixture
def slot_exceptions(qtbot):
    """The exceptions raised in Qt slots so far, so that the walk stops at the action that raised one."""
    with qtbot.captureExceptions() as exceptions:
        yield exceptions
    assert not exceptions


def test_random_walk_keeps_widgets_consistent_and_undoes_to_the_start(
    slot_exceptions, app, request, tmp_path
):
    walker, starts = Walker(app, request.config.getoption("--walk-seed"), tmp_path), []
    app.store.scene_opened.connect(lambda: starts.append(app.scene))
    request.addfinalizer(lambda: app.store.set_digit_count(None))
    for _ in range(request.config.getoption("--walk") // ACTIONS_PER_SCENE):
        walker.open_scene()
        for _ in range(ACTIONS_PER_SCENE):
            walker.run_action()
            assert not slot_exceptions
            assert_widgets_match_scene(app)
        walker.close_other_windows()
        app.store.commit_pending_edit()
        assert_scene_reopens_equal(app.store.scene_to_save)
        while app.store.history.can_undo or app.store.problems:
            app.press_keys("Ctrl+Z")
        assert app.scene == starts[-1]
    print("Dialogs:", *sorted(walker.dialog_types))
