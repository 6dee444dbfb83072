"""Operating points, rejection, missing features and samples in the window."""

from dataclasses import replace

import numpy as np
import pytest
from driver import LEFT, click_button
from oracles import build_scene
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx
from scipy import stats

from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene
from quadrica.model.plotting.style import REJECT_COLOUR, Style

SYMMETRIC = build_scene([[-1], [1]], points=[[0.3]])


def show_beside(app, title):
    app.select_option(app.window.toolbar.boxes["Beside"], title)
    QApplication.processEvents()
    return app.window.plot_panel.plots.second


def drag_on(view, start, stop):
    first, last = (view.map_from_data(np.array(point, float)).toPoint() for point in (start, stop))
    QTest.mousePress(view.viewport(), LEFT, pos=first)
    QTest.mouseMove(view.viewport(), last)
    QTest.mouseRelease(view.viewport(), LEFT, pos=last)


def get_decision_panel(app):
    app.window.classes_panel.decision_section.set_expanded(True)
    QApplication.processEvents()
    return app.window.classes_panel.decision


def test_dragging_on_the_roc_moves_the_boundary_in_one_undo_step(app):
    app.open_scene(SYMMETRIC)
    roc = show_beside(app, "ROC")
    drag_on(roc, (0.16, 0.84), (0.05, 0.6))
    alpha = app.scene.rule.operating_point.value
    assert (alpha, app.store.history.step_count) == (approx(0.05, abs=0.006), 1)
    assert f"Threshold: {stats.norm.isf(alpha) - 1:.5g}." in app.plot.axes.caption
    assert app.window.points_panel.report_view.get_text().startswith("A = (0.3) is ω1")
    roc.setFocus()
    app.press_keys("Right")
    assert app.scene.rule.operating_point.value > alpha + 0.005


def test_dragging_a_mean_reshapes_the_roc(app):
    app.open_scene(build_scene([[0, 0], [2, 0]]))
    roc = show_beside(app, "ROC")
    app.drag((2, 0), (3, 0), release=False)
    distance = np.hypot(*app.scene.classes[1].mean)
    assert distance > 2.5
    assert roc.axes.plot.build_legend()[0].text == f"Bayes: AUC {stats.norm.cdf(distance / np.sqrt(2)):.4f}"


def test_the_scores_and_risk_plots_are_draggable(app):
    app.open_scene(SYMMETRIC)
    drag_on(show_beside(app, "Scores"), (0, 0.1), (2, 0.1))
    assert app.scene.rule.operating_point.value == approx(stats.logistic.cdf(2), abs=0.01)
    drag_on(show_beside(app, "Risk against prior"), (0.5, 0.1), (0.8, 0.1))
    assert app.scene.classifier.priors == approx([0.2, 0.8], abs=0.011)


def test_a_plot_that_does_not_apply_says_why(app):
    app.store.set_view(beside="scores")
    texts = [artist.text for artist in show_beside(app, "Scores").axes.build_content()]
    assert "applies to 2 classes only, and the scene has 3" in " ".join(texts)


def test_the_learning_curve_arrives_from_the_background(app, qtbot):
    app.open_scene(build_scene([[0, 0], [2, 0]], [np.eye(2), np.diag([4, 0.3])]))
    view = show_beside(app, "Learning curve")
    qtbot.waitUntil(lambda: "Mean of 200 samples. QDA beats LDA" in view.axes.caption, timeout=60_000)


def test_a_typed_false_positive_rate_is_met_and_an_invalid_one_refused(app):
    app.open_scene(SYMMETRIC)
    panel = get_decision_panel(app)
    app.select_option(panel.criterion_box, "Neyman–Pearson")
    assert "Threshold: 0.64485." in app.plot.axes.caption
    app.click_cell(panel.value_cell)
    app.type_text("1.5\n")
    assert (app.scene.rule.operating_point.value, "is 1.5" in app.window.status_bar.message) == (0.05, True)
    QTest.mouseClick(panel.reject_box, LEFT)
    assert (panel.reject_box.isChecked(), "does not combine" in app.window.status_bar.message) == (
        False,
        True,
    )


def test_the_reject_region_is_drawn_explained_and_integrated(app):
    panel = get_decision_panel(app)
    QTest.mouseClick(panel.reject_box, LEFT)
    assert app.window.points_panel.report_view.get_text().startswith("A = (4, 3) is rejected")
    assert app.get_colour_at((3.55, 5.6)) == Style(12).get_region_colour(REJECT_COLOUR)
    assert "rejects 0.3175, risk 0.10039" in app.read_report(app.window.errors_panel.report)


def test_transpose_rereads_the_typed_costs_in_one_undo_step(app):
    panel = get_decision_panel(app)
    app.click_cell(panel.costs.table, 0, 1)
    app.type_text("7\n")
    click_button(panel, "Transpose")
    assert (app.scene.rule.costs[1][0], app.scene.rule.costs[0][1]) == (7, 1)
    assert panel.costs.table.get_value(1, 0) == 7
    app.press_keys("Ctrl+Z")
    assert (app.scene.rule.costs[1][0], app.scene.rule.costs[0][1]) == (1, 7)


def test_a_question_mark_is_a_missing_feature(app):
    table = app.window.points_panel.table
    app.click_cell(table, 0, 1)
    app.type_text("?\n")
    assert [table.get_text(0, column, 9) for column in range(6)] == [
        "4",
        "?",
        "ω1 tie",
        "0.4895",
        "0.4895",
        "0.0209",
    ]
    app.drag(app.plot.class_tool.handles.locate("point")[0], (6, 5))
    assert app.scene.points == ((approx(6, abs=0.06), None),)


def test_a_sample_keeps_the_truth_and_r_draws_another(app, qtbot):
    truth = app.scene.classes
    app.expect_dialogs("Sample")
    app.trigger_menu("Table", "Sample from")
    captions = set()
    for _ in range(2):
        qtbot.waitUntil(lambda: "True error of the estimate" in app.plot.axes.caption)
        captions.add(app.plot.axes.caption)
        app.plot.setFocus()
        app.press_keys("R")
    assert (len(captions), app.scene.classes, app.scene.rows.origin.seed) == (2, truth, 2)
    line_count = len(app.plot.axes.plot.build_artists(app.plot.axes.viewport))
    click_button(app.window.data_panel, "Fan of 20")
    assert len(app.plot.axes.plot.build_artists(app.plot.axes.viewport)) >= line_count + 20


def test_typed_training_points_are_fitted_and_worked_out(app):
    def type_points(dialog):
        dialog.editor.setPlainText("{(4,1),(2,4),(2,3),(3,6),(4,4)} {(9,10),(6,8),(9,5),(8,7),(10,8)}")
        app.select_option(dialog.divisor_box, "n (maximum likelihood)")
        click_button(dialog, "Fit")

    app.expect_dialogs(type_points)
    app.press_keys("Ctrl+Shift+T")
    assert "(3, 3.6)" in app.read_report(app.window.data_panel.report)
    app.window.show_tab(1)
    click_button(app.window.boundaries_panel, "Working")
    text = app.read_report(app.window.boundaries_panel.report)
    assert ("0.919559" in text, "15.6569" in text, "g₁ − g₂" in text) == (True, True, True)


@pytest.mark.parametrize("point", [(1, None, 2), (None, None, 2), (1, 2, None)])
def test_a_slice_follows_a_point_with_missing_features(app, point):
    app.open_scene(replace(load_example("numerical"), points=(point,)))
    app.store.set_view(plot="regions")
    assert app.store.projection.slice.through[2] == (point[2] or 0.5)
    click_button(app.window, "Leave the point")
    assert parse_scene(serialise_scene(app.store.scene_to_save).decode()).view.through[2] == (point[2] or 0.5)
