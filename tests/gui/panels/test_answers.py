from driver import LEFT, click_button
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from quadrica.model.document import edits


def test_points_are_typed_pasted_and_edited(app, card):
    app.press_keys("Ctrl+T")
    app.type_text("1,2,3\n")
    assert "3 coordinates" in app.window.points_panel.error_label.text()
    app.press_keys("Ctrl+A")
    app.type_text("1.5,1\n")
    app.paste_text("0\t0\n3\t2\n")
    table = app.window.points_panel.table
    assert [table.get_text(row, 2, 9) for row in range(4)] == ["ω1", "ω1 tie", "ω1", "ω2"]
    app.click_cell(table, 2, 0)
    app.type_text("9\n")
    assert (table.get_text(2, 2, 9), app.store.view.point) == ("ω2", 2)
    app.press_keys("Del")
    assert app.scene.points == ((1, 1), (1.5, 1), (3, 2))


def test_stale_error_report_is_greyed(app):
    report = app.window.errors_panel.report
    assert "True error 0.144224" in app.read_report(report)
    app.drag((5, 4), (8, 4), release=False)
    QTest.mouseMove(app.plot.viewport(), app.get_position((9, 4)))
    assert report.report_view.is_stale
    assert f"True error {app.scene.classifier.error().value:.6f}" in app.read_report(
        report
    )  # still in the drag
    assert not report.report_view.is_stale
    QTest.mouseRelease(app.plot.viewport(), LEFT)


def test_costs_rule_and_selected_pair_update_the_plot(app):
    click_button(app.window, "Decision")
    app.click_cell(app.window.classes_panel.decision.costs.table, 0, 1)
    app.type_text("9\n")
    assert "least risk" in app.plot.axes.caption
    assert "ω1 | ω2: curve" in app.read_report(app.window.boundaries_panel.report)
    before = app.plot.grab().toImage()
    QTest.mouseClick(app.window.boundaries_panel.report.report_view.viewport(), LEFT, pos=QPoint(40, 20))
    assert (app.store.selected_pair, app.plot.grab().toImage() != before) == ((0, 1), True)
    app.select_option(app.window.toolbar.boxes["Rule"], "Euclidean (nearest mean)")
    assert "ω1 | ω2: line" in app.read_report(app.window.boundaries_panel.report)
    app.select_option(app.window.errors_panel.comparison_box, "Bayes")
    assert "they disagree" in [entry.text for entry in app.plot.axes.plot.build_legend()]


def test_data_report_fills_the_remaining_height(app):
    app.open_scene("heights")
    app.read_report(report := app.window.data_panel.report)
    assert report.height() > 0.7 * app.window.data_panel.height()


def test_unit_determinant_shows_no_rounding_error(app, card):
    app.click_cell(card.covariance.table)
    app.type_text("diag(2, 1/2)\n")
    assert "e−1" not in app.window.points_panel.report_view.get_text()


def test_class_without_rows_is_named_in_the_data_report(app):
    app.open_scene("heights")
    app.press_keys("Ctrl+K")
    assert 'No rows belong to "ω3"' in app.read_report(app.window.data_panel.report)


def test_case_comparison_is_recomputed_for_new_priors(app):
    app.open_scene("heights")
    report = app.window.data_panel.report
    app.read_report(report)
    app.store.apply_edit("Edit prior", lambda scene: edits.set_priors(scene, [1, 0]))
    assert "5  own Σᵢ (QDA)\t106\t0\t106" in app.read_report(report)  # every row of the second class


def test_clicking_a_rule_toggles_the_comparison_unless_it_is_the_current_rule(app):
    comparisons = []
    for rule in ("euclidean", "euclidean", "bayes"):
        app.window.errors_panel.report.report_view.link_clicked.emit(rule)
        comparisons.append(app.store.view.compare)
    assert comparisons == ["euclidean", None, None]
