"""The menus, keys and fonts that macOS needs, simulated on any platform."""

import re

import pytest
from PySide6.QtGui import QAction, QFont
from PySide6.QtWidgets import QMenu, QTextBrowser, QToolButton

from quadrica.gui.dialogs.help import HelpDialog
from quadrica.gui.menus import CommandAction
from quadrica.gui.rendering.fonts import select_figure_family
from quadrica.gui.theme import scale_font
from quadrica.gui.widgets import key_names

RESERVED_KEYS = {"Ctrl+H", "Ctrl+M", "Ctrl+Space", "Ctrl+Tab", "Ctrl+`", "Ctrl+,", "Ctrl+Shift+Q"} | {
    f"Ctrl+Shift+{digit}" for digit in "345"
}
"""From Apple's list of Mac keyboard shortcuts. Qt's Ctrl is the Command key."""


@pytest.fixture
def mac_app(monkeypatch, request):
    monkeypatch.setattr(key_names, "IS_MACOS", True)
    return request.getfixturevalue("app")


def list_menu_actions(app):
    menus = app.window.menuBar().findChildren(QMenu)
    return [action for menu in menus for action in menu.actions() if isinstance(action, CommandAction)]


def test_only_quit_and_about_move_to_the_application_menu(mac_app):
    roles = {action.text(): action.menuRole() for action in list_menu_actions(mac_app)}
    assert {text: role for text, role in roles.items() if role != QAction.MenuRole.NoRole} == {
        "&Quit": QAction.MenuRole.QuitRole,
        "&About": QAction.MenuRole.AboutRole,
    }


def test_no_menu_is_empty_before_it_opens(mac_app):
    assert all(action.menu().actions() for action in mac_app.window.menuBar().actions())


def test_menu_shortcuts_use_the_command_key_and_are_not_reserved(mac_app):
    keys = {action.shortcut().toString() for action in list_menu_actions(mac_app)} - {""}
    assert ({key for key in keys if not key.startswith("Ctrl+")}, keys & RESERVED_KEYS) == (
        {"Shift+F1"},
        set(),
    )


def test_plot_command_works_by_key_and_by_menu(mac_app):
    mac_app.press_keys("3")
    assert mac_app.window.toolbar.boxes["Case"].currentText() == "3  shared Σ (LDA)"
    mac_app.trigger_menu("Edit", "Case", "1")
    assert mac_app.store.scene.case.number == 1


def test_commands_work_without_function_keys(app):
    app.press_keys("Ctrl+9", "Ctrl+0")
    assert (app.window.classes_panel.isVisible(), app.window.answer_tabs.isVisible()) == (False, False)
    app.press_keys("Ctrl+Return")
    assert app.window.presentation.isVisible()


def test_help_and_tooltips_name_the_command_key(mac_app):
    texts = [
        HelpDialog(mac_app.window, "gestures").findChildren(QTextBrowser),
        mac_app.window.findChildren(QToolButton),
    ]
    for text in (
        " ".join(page.toPlainText() for page in texts[0]),
        " ".join(button.toolTip() for button in texts[1]),
    ):
        assert set(re.findall("Ctrl|Cmd", text)) == {"Cmd"}


def test_figures_do_not_use_the_private_system_font():
    assert list(map(select_figure_family, [".AppleSystemUIFont", "Segoe UI"])) == [
        "Helvetica Neue",
        "Segoe UI",
    ]


def test_font_in_pixels_or_points_is_scaled():
    pixel_font = QFont()
    pixel_font.setPixelSize(20)
    assert (scale_font(pixel_font, 1.5).pixelSize(), scale_font(QFont("Arial", 13), 1.5).pointSizeF()) == (
        30,
        19.5,
    )
