import numpy as np
import pytest
from driver import LEFT, get_pixels
from oracles import build_scene
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from quadrica.gui.store import Store
from quadrica.gui.widgets import report_view
from quadrica.gui.widgets.report_view import ReportView
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.reports.blocks import Paragraph, TableBlock

BLOCKS = [
    Paragraph("<b>x</b> &amp;  y + z", "strong", link="pair"),
    TableBlock([["", "<i>a</i>", "b"], ["first", "1", "2"], ["second", "3", "4"]], links=("first", "second")),
]
TEXT = "<b>x</b> &amp;  y + z\n\t<i>a</i>\tb\nfirst\t1\t2\nsecond\t3\t4"


@pytest.fixture
def view(qtbot):
    widget = ReportView(Store(load_example("case5")), "Report", lambda: BLOCKS)
    qtbot.addWidget(widget)
    widget.resize(400, 300)
    widget.show()
    QApplication.processEvents()
    return widget


def get_text_position(view, text):
    cursor = view.document().find(text)
    cursor.setPosition(cursor.selectionStart())
    return view.cursorRect(cursor).center()


def test_text_is_copied_literally_with_one_line_per_row(view):
    QTest.keySequence(view, "Ctrl+A")
    QTest.keySequence(view, "Ctrl+C")
    assert QApplication.clipboard().text() == TEXT


def test_screen_reader_receives_the_text(view):
    interface = QAccessible.queryAccessibleInterface(view)
    assert interface.text(QAccessible.Text.Name) == "Report"
    assert "second" in interface.text(QAccessible.Text.Value)


def test_whole_row_is_a_link_but_selecting_text_does_not_activate_it(view):
    links, start = [], get_text_position(view, "second")
    view.link_clicked.connect(links.append)
    for position in (start + QPoint(120, 0), QPoint(300, get_text_position(view, "x").y()), QPoint(200, 280)):
        QTest.mouseClick(view.viewport(), LEFT, pos=position)
    QTest.mousePress(view.viewport(), LEFT, pos=start)
    QTest.mouseMove(view.viewport(), start + QPoint(60, 0))
    QTest.mouseRelease(view.viewport(), LEFT, pos=start + QPoint(60, 0))
    view.refresh()
    QApplication.processEvents()
    assert (links, view.textCursor().selectedText()) == (["second", "pair"], "second")


def test_selected_link_is_highlighted_and_invalid_input_greys_the_text(view):
    def grab_pixels():
        QApplication.processEvents()
        return get_pixels(view.viewport().grab().toImage())

    plain = grab_pixels()
    view.set_selected_link("pair")
    assert (grab_pixels() != plain).any(axis=2).sum() > 5000
    view.store.set_problem(view, "Invalid")
    assert np.ptp(grab_pixels()) < 0.6 * np.ptp(plain)


def test_drag_renders_at_a_lower_rate_and_on_release(app, monkeypatch):
    monkeypatch.setattr(report_view, "PREVIEW_INTERVAL_SECONDS", 60)
    view = app.window.points_panel.report_view
    app.click((8, 8))
    text = view.toPlainText()
    app.drag((8, 8), (2, 7), release=False)
    assert view.toPlainText() == text
    QTest.mouseRelease(app.plot.viewport(), LEFT)
    QApplication.processEvents()
    assert view.toPlainText().splitlines()[0].endswith("is ω3")


def test_text_catches_up_during_a_paused_drag(app, qtbot):
    app.drag((4, 3), (2, 7), release=False)
    view = app.window.points_panel.report_view
    qtbot.waitUntil(lambda: view.toPlainText().splitlines()[0].endswith("is ω3"))
    QTest.mouseRelease(app.plot.viewport(), LEFT)


def test_refresh_keeps_the_scroll_position(app):
    view = app.window.points_panel.report_view
    view.verticalScrollBar().setValue(150)
    app.click((8, 8))
    assert (view.toPlainText()[:3], view.verticalScrollBar().value()) == ("B =", 150)


@pytest.mark.parametrize(("class_count", "feature_count"), [(3, 2), (3, 3), (3, 4), (6, 2)])
def test_tables_fit_the_panel_and_keep_every_class(app, class_count, feature_count):
    factors = np.random.default_rng(0).normal(size=(class_count, feature_count, 9))
    app.open_scene(build_scene(factors[..., 0], factors @ factors.mT / 9, points=[[0] * feature_count]))
    for report in (app.window.boundaries_panel.report, app.window.errors_panel.report):
        app.read_report(report)
        assert report.report_view.horizontalScrollBar().maximum() == 0
    app.window.show_tab(0)
    view = app.window.points_panel.report_view
    rows = [line.split("\t") for line in view.get_text().splitlines()]
    assert sum(len(row) - 1 for row in rows if row[0] == "ln P") == class_count
    assert view.horizontalScrollBar().maximum() == 0


def test_text_colour_follows_the_theme(app):
    view = app.window.errors_panel.report.report_view
    app.read_report(app.window.errors_panel.report)
    app.trigger_menu("View", "Theme", "Dark")
    assert view.document().find("Euclidean").charFormat().foreground().color().lightness() > 200


def test_outdated_text_stays_grey_until_it_is_replaced(view):
    view.set_stale(True)
    view.refresh()
    view.set_stale(False)
    assert view.is_stale
    QApplication.processEvents()
    assert not view.is_stale
