from driver import click_button
from PySide6.QtWidgets import QMenu, QToolBar

from quadrica.gui.actions import ACTION_TABLE, WindowCommand
from quadrica.gui.menus import CommandAction


def get_toolbar_actions(app):
    return {action.iconText(): action for action in app.window.findChild(QToolBar).actions()}


def test_one_entry_gives_a_menu_item_a_shortcut_and_a_toolbar_button(request, monkeypatch):
    calls = []
    menu = ACTION_TABLE[0]
    command = WindowCommand("Example", calls.append, "Ctrl+J", toolbar="output")
    monkeypatch.setitem(vars(menu), "entries", [*menu.entries, command])
    app = request.getfixturevalue("app")
    app.trigger_menu("File", "Example")
    app.press_keys("Ctrl+J")
    click_button(app.window, "Example")
    assert calls == [app.window] * 3


def test_shortcuts_are_unique(app):
    actions = [*app.window.menuBar().findChildren(CommandAction), *app.plot.actions()]
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 40


def test_toolbar_shows_the_case_and_the_history(app):
    actions = get_toolbar_actions(app)
    app.press_keys("3", "1", "Ctrl+Z", "Ctrl+Z")
    assert [text[0] for text, action in actions.items() if action.isChecked()] == ["5"]
    assert (actions["Undo"].isEnabled(), actions["Redo"].text()) == (False, "&Redo change case")


def test_rejected_case_is_not_left_checked(app, tmp_path):
    (tmp_path / "line.csv").write_text("x,y,class\n0,0,A\n1,1,A\n2,2,A\n4,0,B\n6,0,B\n4,2,B\n")
    app.expect_dialogs("Fit", "Cancel")
    app.drop_file(tmp_path / "line.csv")
    app.trigger_menu("Edit", "Case", "5")
    assert [text[0] for text, action in get_toolbar_actions(app).items() if action.isChecked()] == ["3"]


def test_plot_keys_do_not_apply_in_other_widgets(app):
    app.window.points_panel.report_view.setFocus()
    app.press_keys("Del", "1")
    assert app.store.history.step_count == 0


def test_menu_shows_the_current_state_when_it_opens(app):
    app.store.set_view(shade="density")
    (menu,) = (menu for menu in app.window.findChildren(QMenu) if menu.title() == "&Shade")
    menu.aboutToShow.emit()
    assert [action.text() for action in menu.actions() if action.isChecked()] == ["Density"]
