from driver import click_button
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QTableView,
    QTextBrowser,
)

from quadrica.gui.dialogs.help import HelpDialog


def test_three_cards_fit_and_controls_have_accessible_names(app):
    assert not app.window.classes_panel.scroll_area.verticalScrollBar().isVisible()
    assert not app.window.points_panel.report_view.horizontalScrollBar().isVisible()
    for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QTableView):
        for widget in app.window.findChildren(kind):
            if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                assert widget.accessibleName() or widget.text()


def test_help_shows_both_pages(app):
    app.press_keys("F1")
    assert [
        "Place the selected mean" in (text := report.toPlainText()) or "five cases" in text
        for report in app.window.findChild(HelpDialog).findChildren(QTextBrowser)
    ] == [True] * 2


def test_undo_shortcut_works_in_a_text_box(app):
    start = app.scene
    app.press_keys("Ctrl+T")
    app.type_text("1,2\n")
    app.press_keys("Ctrl+Z")
    assert (app.scene, app.window.points_panel.entry.text()) == (start, "")
    click_button(app.window, "Features (2)")
    app.window.classes_panel.features.count.setFocus()
    app.press_keys("Ctrl+A")
    app.type_text("4\n")
    assert len(app.scene.features) == 4
    app.press_keys("Ctrl+Z")
    assert app.scene == start


def test_theme_change_updates_the_toolbar(app):
    app.trigger_menu("View", "Theme", "Dark")
    lightness = app.window.toolbar.boxes["Rule"].palette().button().color().lightness()
    app.trigger_menu("View", "Theme", "Light")
    assert lightness < 128 < app.window.toolbar.boxes["Rule"].palette().button().color().lightness()


def test_export_shortcut_works_in_the_point_entry(app):
    app.press_keys("Ctrl+T")
    app.expect_dialogs("Cancel")
    app.press_keys("Ctrl+E")
    assert not app.answers
