"""End-to-end workflows in both themes. CI also runs them at 2× scale."""

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from driver import LEFT, Driver, click_button
from PySide6.QtCore import QSettings
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.datasets import load_iris

from quadrica.model.io.scenes.examples import load_example


@pytest.fixture(params=["light", "dark"])
def app(request):
    QSettings().setValue("theme", request.param)
    driver = Driver()
    yield driver
    driver.close()


def test_zooming_and_switching_cases_is_reversible(app):
    limits = app.plot.axes.viewport.limits
    app.press_keys("Z", "1")
    assert app.plot.axes.viewport.limits.spans == pytest.approx(np.multiply(limits.spans, 8), rel=0.05)
    assert app.scene.case.number == 1
    app.press_keys("5", "Z")
    assert (app.scene, app.plot.axes.viewport.limits) == (load_example("case5"), limits)


def test_typed_textbook_parabola_is_copied_as_latex(app):
    app.press_keys("Ctrl+N")
    for card, typed in zip(app.window.classes_panel.cards, ("3\t6\tdiag(1/2, 2)\n", "3\t-2\t2I\n")):
        app.click_cell(card.mean)
        app.type_text(typed)
    assert (
        "parabola\nx₂ = (3/16)x₁² − (9/8)x₁ + 59/16 − (1/4) ln 2\nx2 = 3.514 − 1.125·x1 + 0.1875·x1²"
        in app.read_report(app.window.boundaries_panel.report)
    )
    app.trigger_menu("Edit", "Copy as", "Equations as LaTeX")
    assert r"x_{2} = 3.514 - 1.125x_{1} + 0.1875x_{1}^{2}" in QApplication.clipboard().text()


def test_lecture_example_can_be_entered_by_keyboard(app):
    app.press_keys("Ctrl+N", "Ctrl+D", "Ctrl+G", "1", "Ctrl+L")
    app.type_text("1/3\t\t0\t0\t0\t\t\t\t\t1\t1\t1\t1/4\n")
    app.press_keys("Ctrl+T")
    app.type_text("0.1, 0.7, 0.8\n")
    assert app.window.points_panel.report_view.get_text().startswith("A = (0.1, 0.7, 0.8) is ω2")
    assert app.window.points_panel.table.get_text(0, 5, 9) == "0.7490"
    app.press_keys("Ctrl+2")
    assert "x1 + x2 + x3 > 1.3267" in app.read_report(app.window.boundaries_panel.report)


def test_dropped_table_is_fitted_exported_saved_and_reopened(app, tmp_path):
    iris, table = load_iris(), tmp_path / "flowers.csv"
    frame = pd.DataFrame(iris.data, columns=iris.feature_names).assign(year=2008)
    frame.insert(0, "species", iris.target_names[iris.target])
    table.write_text(frame.to_csv(index=False) + "setosa,NA,NA,NA,NA,2009\n")
    app.expect_dialogs("Fit")
    app.drop_file(table)
    report = app.window.data_panel.report
    assert "Leave-one-out favours case 3" in app.read_report(report)
    view = report.report_view
    view.setTextCursor(view.document().find("3  shared"))
    view.moveCursor(QTextCursor.MoveOperation.Left)
    QTest.mouseClick(view.viewport(), LEFT, pos=view.cursorRect().center())
    app.window.classes_panel.decision_section.heading.click()
    QApplication.processEvents()
    app.click_cell(app.window.classes_panel.decision.costs.table, 2, 1)
    app.type_text("5\n")

    def choose_paper(dialog):
        app.select_option(dialog.preset_box, "Paper: 9 pt type")
        click_button(dialog, "Save…")

    app.expect_dialogs(choose_paper, tmp_path / "figure", tmp_path / "flowers")
    app.press_keys("Ctrl+E", "Ctrl+S")
    text = pypdfium2.PdfDocument(tmp_path / "figure.pdf")[0].get_textpage().get_text_range()
    assert all(words in text for words in ("virginica", "2 of 4 features", "least risk"))
    saved = app.store.scene_to_save
    assert (saved.case.number, saved.rule.costs[2][1], len(saved.data), app.window.close()) == (
        3,
        5,
        150,
        True,
    )
    table.unlink()
    reopened = Driver()
    reopened.drop_file(tmp_path / "flowers.json")
    assert reopened.store.scene_to_save == saved
    reopened.close()
