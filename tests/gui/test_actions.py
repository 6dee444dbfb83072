import re

import pytest
from driver import click_button
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QAbstractButton, QComboBox, QMenu

from quadrica.gui.actions import ACTION_TABLE
from quadrica.gui.commands import WindowCommand
from quadrica.gui.menus import CommandAction
from quadrica.model.errors import InputError
from quadrica.model.io.scenes.examples import EXAMPLES
from quadrica.model.plots.registry import PLOT_TYPES, create_plot
from quadrica.model.plotting.style import Style


def list_options(app, label):
    box = app.window.toolbar.boxes[label]
    return [box.itemText(index) for index in range(box.count())]


def list_shown_actions(menu):
    menu.popup(QPoint())
    actions = [action for action in menu.actions() if action.isVisible() and not action.isSeparator()]
    menu.close()
    return actions


def list_shown_texts(app, title):
    (menu,) = (menu for menu in app.window.findChildren(QMenu) if menu.title().replace("&", "") == title)
    texts = [action.text().replace("&", "") for action in list_shown_actions(menu)]
    app.activate_window()
    return texts


def test_one_entry_gives_a_menu_item_and_a_shortcut(request, monkeypatch):
    calls = []
    menu = ACTION_TABLE[0]
    command = WindowCommand("Example", calls.append, "Ctrl+J")
    monkeypatch.setitem(vars(menu), "entries", [*menu.entries, command])
    app = request.getfixturevalue("app")
    app.trigger_menu("File", "Example")
    app.press_keys("Ctrl+J")
    assert calls == [app.window] * 2


def test_shortcuts_are_unique(app):
    actions = {*app.window.menuBar().findChildren(CommandAction), *app.plot.actions()}
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 40


@pytest.mark.parametrize("example", ["case5", "threshold", "heights", "numerical"])
def test_eight_controls_are_above_the_plot(app, example):
    app.open_scene(example)
    controls = [
        widget
        for parent in (app.window.toolbar, app.window.plot_panel)
        for kind in (QAbstractButton, QComboBox)
        for widget in parent.findChildren(kind)
        if widget.isVisible() and widget.mapToGlobal(QPoint()).y() < app.plot.mapToGlobal(QPoint()).y()
    ]
    assert len(controls) == 8


def test_menus_are_short_and_have_unique_mnemonics(app):
    app.open_scene("heights")
    for menu in app.window.menuBar().findChildren(QMenu):
        texts = [action.text() for action in list_shown_actions(menu)]
        mnemonics = re.findall("&(.)", " ".join(texts).lower())
        assert len(texts) <= 13 and len(mnemonics) == len(set(mnemonics)), menu.title()


def test_examples_menu_has_every_example(app):
    groups = list_shown_texts(app, "Examples")
    assert sum(len(list_shown_texts(app, group)) for group in groups) == len(EXAMPLES)


def test_toolbar_shows_the_case_and_the_history(app):
    box, (*_, undo, redo, _) = app.window.toolbar.boxes["Case"], app.window.toolbar.actions()
    texts = []
    for key in "635":
        app.press_keys(key)
        texts.append(box.currentText())
    assert texts == ["6  own diag (naive Bayes)", "3  shared Σ (LDA)", "5  own Σᵢ (QDA)"]
    click_button(app.window.toolbar, "Undo")
    assert box.currentText() == texts[1]
    app.press_keys("Ctrl+Z", "Ctrl+Z")
    assert (undo.isEnabled(), redo.text()) == (False, "&Redo change case")


def test_one_feature_has_two_cases(app):
    app.open_scene("two-thresholds")
    box, expected = app.window.toolbar.boxes["Case"], ["3  shared σ² (LDA)", "5  own σᵢ² (QDA)"]
    assert list_options(app, "Case") == list_shown_texts(app, "Case") == expected
    app.plot.setFocus()
    app.press_keys("1")
    assert box.currentText() == expected[0]
    app.select_option(box, expected[1])
    assert not app.scene.case.shared


def test_rejected_case_is_not_left_selected(app, tmp_path):
    (tmp_path / "line.csv").write_text("x,y,class\n0,0,A\n1,1,A\n2,2,A\n4,0,B\n6,0,B\n4,2,B\n")
    app.expect_dialogs("Fit", "Cancel")
    app.drop_file(tmp_path / "line.csv")
    box = app.window.toolbar.boxes["Case"]
    box.setCurrentIndex(4)
    box.activated.emit(4)
    assert box.currentText() == "3  shared Σ (LDA)"


@pytest.mark.parametrize("example", ["case5", "threshold", "heights", "numerical"])
def test_chooser_offers_the_plots_that_can_be_drawn(app, example):
    app.open_scene(example)
    expected = []
    for name, plot_type in PLOT_TYPES.items():
        try:
            create_plot(name, app.scene, app.store.view, Style(12))
        except InputError:
            continue
        if (name, example) != ("projection", "threshold"):  # with one feature it repeats the regions
            expected.append(plot_type.title)
    assert list_options(app, "Plot") == expected


def test_chooser_keeps_the_current_plot_when_it_no_longer_applies(app):
    app.open_scene("line")
    app.select_option(app.window.toolbar.boxes["Beside"], "Scores")
    app.press_keys("Ctrl+K")
    assert app.window.toolbar.boxes["Beside"].currentText() == "Scores"
    assert "Scores" not in list_options(app, "Plot")


def test_hidden_command_keeps_its_key(app):
    assert "Sample again" not in list_shown_texts(app, "Table")
    assert "Direction" not in list_shown_texts(app, "View")
    app.plot.setFocus()
    for key, expected in (("R", "no sample"), ("J", "Projection plot")):
        app.press_keys(key)
        assert expected in app.window.status_bar.message


def test_context_menu_has_the_view_commands_of_its_plot(app):
    app.store.set_view(beside="roc")
    menus = [view.build_context_menu(QPointF(200, 200)) for view in app.window.plot_panel.plots.views]
    main, second = ({action.text(): action for action in menu.actions()} for menu in menus)
    assert ("&Reset the view" in main, "&Reset the view" in second) == (True, False)
    second["&Pin the boundary"].trigger()
    assert app.scene.pinned


def test_plot_keys_do_not_apply_in_other_widgets(app):
    app.window.points_panel.report_view.setFocus()
    app.press_keys("Del", "1")
    assert app.store.history.step_count == 0


def test_menu_shows_the_current_state_when_it_opens(app):
    app.store.set_view(shade="density")
    (menu,) = (menu for menu in app.window.findChildren(QMenu) if menu.title() == "&Shade")
    assert [action.text() for action in list_shown_actions(menu) if action.isChecked()] == ["Density"]
