from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from driver import LEFT, click_button, get_pixels
from oracles import build_scene, decide_by_scipy
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from quadrica.model.document import edits
from quadrica.model.document.sampling import sample_scene
from quadrica.model.plotting.projection import Projection
from quadrica.model.plotting.style import Style

NEAR = {"abs": 0.06}


def test_drag_previews_snaps_and_commits_one_undo_step(app):
    before, window = app.scene, app.store.view.limits
    app.drag((5.1, 4.1), (7.1, 6.1), release=False)
    mean = app.scene.classes[1].mean
    assert mean == approx((7, 6), **NEAR)  # no jump to the pointer
    assert mean == tuple(np.round(mean, 2))
    assert app.window.classes_panel.cards[1].mean.get_value(0, 0) == mean[0]
    QTest.mouseRelease(app.plot.viewport(), LEFT)
    assert (app.store.history.step_count, app.store.view.limits) == (1, window)
    app.press_keys("Ctrl+Z")
    assert app.scene == before
    app.press_keys("Ctrl+Shift+Z")
    assert app.scene.classes[1].mean == mean


def test_escape_cancels_a_drag_and_keeps_redo(app):
    app.click((8, 8))
    app.press_keys("Ctrl+Z")
    before = app.scene
    app.drag((5, 4), (7, 6), release=False)
    app.press_keys("Esc")
    QTest.mouseRelease(app.plot.viewport(), LEFT)
    assert (app.scene, app.store.history.can_redo) == (before, True)


def test_clicks_add_one_point_and_a_pan_adds_none(app):
    QTest.mouseClick(app.plot.viewport(), LEFT, pos=app.get_position((8, 8)))
    QTest.mouseDClick(app.plot.viewport(), LEFT, pos=app.get_position((8, 8)))
    assert app.scene.points[1:] == (approx((8, 8), **NEAR),)
    assert app.window.points_panel.table.get_text(1, 2, 9) == "ω2"
    was = app.get_position((0, 0))
    app.drag((8, 0), (6, 1))
    assert len(app.scene.points) == 2
    assert (app.get_position((2, -1)) - was).manhattanLength() <= 4


def test_points_are_dragged_nudged_and_deleted(app):
    app.drag((4, 3), (2, 7))
    assert app.window.points_panel.report_view.get_text().splitlines()[0].endswith("is ω3")
    x, y = app.scene.points[0]
    app.press_keys("Right")
    assert (app.scene.points[0][0] > x, app.scene.points[0][1]) == (True, y)
    app.press_keys("Del")
    assert app.scene.points == ()


def test_the_wheel_zooms_about_the_pointer_and_f_fits(app):
    window, position = app.plot.axes.viewport.limits, app.get_position((7, 6))
    app.turn_wheel(app.plot.viewport(), position, 3)
    assert app.plot.axes.viewport.limits.spans[0] < 0.6 * window.spans[0]
    assert (app.get_position((7, 6)) - position).manhattanLength() <= 3
    app.press_keys("F")
    assert app.plot.axes.viewport.limits == window


def test_zooming_stops_where_floating_point_does(app):
    for notches in (20, -40):
        for _ in range(30):
            app.turn_wheel(app.plot.viewport(), app.plot.rect().center(), notches)
            app.plot.viewport().repaint()
        assert "floating point" in app.window.status_bar.message


def test_place_puts_a_mean_with_one_click(app):
    app.store.select_class(2)
    app.plot.setFocus()
    app.press_keys("M")
    app.click((8, 0))
    assert (app.scene.classes[2].mean, len(app.scene.points)) == (approx((8, 0), **NEAR), 1)
    app.press_keys("M", "Esc")
    app.click((0, 0))
    assert len(app.scene.points) == 2


@pytest.mark.parametrize(
    ("case", "expected"),
    [("full", [[1.5, 0.5], [0.5, 1.5]]), ("diagonal", [[1, 0], [0, 1]]), ("spherical", [[2, 0], [0, 2]])],
)
def test_a_handle_reshapes_as_far_as_the_case_allows(app, case, expected):
    app.open_scene(build_scene([[0, 0], [5, 3]], case=case))
    app.click((0, 0))
    app.drag((2, 0), (2, 2))
    assert app.scene.classifier.covariances[0] == approx(np.array(expected), **NEAR)
    assert app.scene.classifier.covariances[1].tolist() == [[1, 0], [0, 1]]


def test_handles_do_not_jump_when_the_axes_become_equal(app):
    app.open_scene(build_scene([[0, 0], [5, 3]], [[[2.5, 1.5], [1.5, 2.5]], np.eye(2)]))
    app.click((0, 0))
    app.drag((8**0.5, 8**0.5), (2**0.5, 2**0.5))
    assert app.plot.class_tool.handles.locate("axis")[0] == approx([2**0.5, 2**0.5], abs=0.25)


def test_context_menu_adds_and_deletes_classes(app):
    def choose(point, text):
        next(
            item
            for item in app.plot.build_context_menu(QPointF(app.get_position(point))).actions()
            if item.text() == text
        ).trigger()

    choose((8, 8), "Add a class here")
    assert app.scene.classes[3].mean == approx((8, 8), **NEAR)
    choose((5, 4), "Delete class ω2")
    assert app.scene.names == ("ω1", "ω3", "ω4")


def test_the_screen_shows_the_decision_and_names_it(app):
    for point in [(-1.5, 8), (8, 8), (0, -1)]:
        decision = app.scene.classes[decide_by_scipy(app.scene.classifier, np.array([point, point]))[0]]
        assert app.get_colour_at(point) == Style(12).get_region_colour(decision.colour)
        QTest.mouseMove(app.plot.viewport(), app.get_position(point))
        assert app.window.status_bar.pointer.text().endswith(decision.name)


def test_the_window_says_when_a_class_wins_nowhere(app):
    app.open_scene(build_scene([[-1, 0], [0, 0], [1, 0]], priors=[0.45, 0.1, 0.45]))
    axes = app.plot.axes
    assert "Class ω2 wins nowhere in view" in [getattr(artist, "text", "") for artist in axes.build_content()]
    assert [entry.text for entry in axes.plot.build_legend()] == ["ω1", "ω2", "ω3"]


def test_one_feature_plot_supports_clicks_and_drags(app):
    app.open_scene("two-thresholds")
    assert "−1.9919, 1.4919" in app.plot.axes.caption
    app.click((6, 0.1))
    assert app.scene.points[-1] == approx((6,), **NEAR)
    app.drag(app.plot.axes.plot.mean_positions[0], (-1, 0.1))
    assert app.scene.classes[0].mean == approx((-1,), **NEAR)
    app.drag(app.plot.class_tool.handles.locate("axis")[0], (1, 0.1))
    assert app.scene.classifier.covariances[0, 0, 0] == approx(4, abs=0.3)


def test_a_slice_follows_its_point_and_keeps_hidden_coordinates(app):
    app.open_scene("numerical")
    app.store.set_view(plot="regions")
    coordinate = app.window.plot_panel.slice_bar.coordinates[0]
    app.click_cell(coordinate.cell)
    app.type_text("-0.5\n")
    assert app.scene.points == ((0.1, 0.7, -0.5),)
    assert app.get_colour_at((0.22, 0.58)) == Style(12).get_region_colour(app.scene.classes[0].colour)
    app.click((1.7, -0.5))
    assert app.scene.points[1] == approx((1.7, -0.5, -0.5), **NEAR)
    app.drag((1, 1), (1.5, 0.5))
    assert app.scene.classes[1].mean == approx((1.5, 0.5, 1), **NEAR)
    click_button(app.window, "Leave the point")
    before = app.scene
    coordinate.slider.setFocus()
    app.press_keys("End")
    assert (app.scene, app.store.projection.slice.through[2]) == (before, 2.5)


def test_marginal_click_and_fisher_drag_leave_the_scene_unchanged(app, qtbot):
    app.open_scene("numerical")
    app.store.set_view(plot="regions")
    before, bar = app.scene, app.window.plot_panel.slice_bar
    app.select_option(bar.projection, "Marginal")
    app.click((1.7, -0.5))
    qtbot.waitUntil(lambda: "3.87% with all" in app.plot.axes.caption)
    app.select_option(bar.projection, "Fisher plane")
    qtbot.waitUntil(lambda: "3.87% here, 3.87% with all" in app.plot.axes.caption)
    app.drag(app.store.projection.means[0], (1, 1))
    assert app.scene == before


def test_presenting_pages_without_touching_the_scene(app, qtbot):
    app.press_keys("P")
    app.drag((5, 4), (6, 5))
    item = app.scene
    assert item.pinned.classes[1].mean == (5, 4)
    app.press_keys("F5")
    show = app.window.presentation
    qtbot.waitUntil(show.isActiveWindow)
    assert show.slide.answer.text().startswith("A = (4, 3) is")
    app.press_keys("H")
    assert show.slide.answer.text() == "Where does each class win?"
    assert "regions" not in show.plot.axes.plot.visible_layers
    app.press_keys("PgDown", "PgDown")
    assert (show.slide.title.text(), show.plot.hides_answers) == ("Case 1: σ²I", True)
    app.press_keys("3")
    assert (show.slide.title.text(), show.plot.store.scene.case.number) == ("Classes in case 3 (shared Σ)", 3)
    app.press_keys("PgUp", "Esc")
    assert (show.isVisible(), app.scene) == (False, item)


def test_selecting_a_point_deselects_the_class(app):
    app.click((3, 2))
    app.click((8, 8))
    app.press_keys("Del")
    assert (len(app.scene.classes), len(app.scene.points), app.store.selected_class) == (3, 1, None)


def test_mean_of_a_clipped_curve_is_draggable(app):
    app.open_scene("threshold")
    app.store.apply_edit("Narrow", lambda scene: edits.set_covariance(scene, 0, [[1e-4]]))
    x, y = app.plot.axes.plot.mean_positions[0]
    assert y < app.plot.axes.viewport.limits.y1
    app.drag((x, y), (x + 1, y))
    assert app.scene.classes[0].mean[0] == pytest.approx(x + 1, abs=0.05)


def test_opening_a_scene_cancels_mean_placement(app):
    app.press_keys("M")
    app.trigger_menu("Examples", "The five cases", "Case 1")
    classes, point_count = app.scene.classes, len(app.scene.points)
    app.click((8, 8))
    assert (app.scene.classes, len(app.scene.points)) == (classes, point_count + 1)


def test_opening_a_scene_ends_a_drag(app):
    app.drag((5, 4), (7, 6), release=False)
    app.open_scene("case1")
    opened_scene = app.scene
    QTest.mouseMove(app.plot.viewport(), app.get_position((8, 8)))
    QTest.mouseRelease(app.plot.viewport(), LEFT)
    assert (app.scene, app.window.isWindowModified()) == (opened_scene, False)


def list_visible_items(view, item_type):
    QApplication.processEvents()
    return [item for item in view.scene().items() if isinstance(item, item_type) and item.isVisible()]


def test_pyqtgraph_items_draw_the_plot_and_are_updated_in_place(app):
    (image,) = list_visible_items(app.plot, pg.ImageItem)
    curves, markers = (
        list_visible_items(app.plot, item_type) for item_type in (pg.PlotCurveItem, pg.ScatterPlotItem)
    )
    assert (image.image.shape[::-1], len(np.unique(image.image))) == (app.plot.axes.area[2:], 3)
    assert len(curves) >= 7  # two ellipses for each class, and the boundary
    app.drag((5, 4), (7, 6))
    assert list_visible_items(app.plot, pg.ImageItem) == [image]
    assert set(curves) == set(list_visible_items(app.plot, pg.PlotCurveItem))
    positions = np.array(
        [np.ravel(item.getData()) for item in markers if item.isVisible() and len(item.data) == 1]
    )
    expected = app.plot.axes.viewport.to_pixels(app.scene.classes[1].mean)
    assert np.abs(positions - expected).max(axis=1).min() < 1e-6


def test_hidden_regions_leave_no_trail_behind_a_drag(app):
    app.store.set_view(layers=frozenset({"means"}))
    app.drag((5, 4), (8, 8), release=False)
    screen = get_pixels(app.window.windowHandle().screen().grabWindow(app.window.winId()).toImage())
    x, y = (
        app.plot.viewport().mapTo(app.window, app.get_position((5, 4))) * app.plot.devicePixelRatioF()
    ).toTuple()
    assert screen[y, x].tolist() == [255, 255, 255]


@pytest.mark.parametrize("class_count", [3, 16])
def test_frame_during_a_drag_looks_like_the_finished_one(app, class_count):
    means = np.random.default_rng(0).normal(size=(class_count, 2)) * 4
    app.open_scene(build_scene(means, [np.diag([1 + index % 3, 1]) for index in range(class_count)]))
    for shift in (0.1, 0.2, 0.3):
        app.store.preview_edit("Move", lambda scene, shift=shift: edits.set_mean(scene, 1, means[1] + shift))
        moving = get_pixels(app.plot.viewport().grab().toImage())
    app.store.commit_preview()
    differences = np.abs(moving - get_pixels(app.plot.viewport().grab().toImage())).max(axis=2)
    assert (differences > 110).mean() < 0.003


def test_panned_image_of_rows_stays_on_the_rows(app):
    scene = sample_scene(build_scene([[0, 0], [3, 1]]), 40_000, 0)
    app.open_scene(replace(scene, view=replace(scene.view, layers=frozenset({"data"}))))
    for _ in range(3):
        app.drag((6, -3), (5.2, -2.6))
    view = app.store.view
    assert view.limits != Projection(scene, scene.view).fit_view().limits
    panned = get_pixels(app.plot.viewport().grab().toImage())
    app.open_scene(sample_scene(scene, 10, 0))  # evicts the image
    app.open_scene(replace(scene, view=view))
    redrawn = get_pixels(app.plot.viewport().grab().toImage())
    assert (np.abs(panned - redrawn).max(axis=2) > 30).mean() < 0.002
