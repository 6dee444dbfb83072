"""Builds the menu bar, the toolbar and the plot's shortcuts from the action table."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QSizePolicy, QToolBar, QToolButton, QWidget

from .actions import ACTION_TABLE, Command, CommandTarget, Entry, Menu, PlotCommand, ToolbarGroup
from .plot.plot_view import PlotView
from .theme import CHECKED_BUTTON_STYLE
from .widgets import key_names
from .widgets.controls import make_label


def _list_shortcuts(command: Command[Any]) -> list[QKeySequence]:
    """Return the shortcuts of `command`. Menus show the first, which on a Mac should not need the Fn key."""
    if not isinstance(command.keys, str):
        return [QKeySequence(command.keys)]
    keys = command.keys.split()
    if key_names.IS_MACOS:
        keys.sort(key=lambda key: re.search(r"\b(F[0-9]+|Del)$", key) is not None)
    return [QKeySequence(key) for key in keys]


class CommandAction(QAction):
    """The Qt action that runs `command` on `target`."""

    def __init__(self, command: Command[Any], target: object, parent: QObject) -> None:
        super().__init__(command.text, parent)
        self.command, self._target = command, target
        self.setShortcuts(_list_shortcuts(command))
        self.setMenuRole(command.role)
        self.setCheckable(command.is_checked is not None)
        self.setToolTip(command.tooltip)
        self.setIconText(command.toolbar_text)
        self.triggered.connect(self._run_command)

    def _run_command(self) -> None:
        group = self.actionGroup()
        self.command.run(self._target)
        if group:  # a rejected choice must not stay checked
            _update_actions(group.actions())

    def get_state(self) -> tuple[bool, str | None]:
        """Return whether the command is checked, and the suffix of its text."""
        is_checked, get_suffix = self.command.is_checked, self.command.get_suffix
        return bool(is_checked and is_checked(self._target)), get_suffix(self._target) if get_suffix else None

    def update_state(self) -> None:
        """Show the result of `get_state`."""
        is_checked, suffix = self.get_state()
        self.setChecked(is_checked)
        if suffix is not None:
            self.setText(f"{self.command.text} {suffix}")
            self.setEnabled(bool(suffix))


def _update_actions(actions: Iterable[QAction]) -> None:
    for action in actions:
        if isinstance(action, CommandAction):
            action.update_state()


def _add_plot_action(command: PlotCommand, plot: PlotView) -> CommandAction:
    action = CommandAction(command, plot, plot)
    action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    plot.addAction(action)
    return action


def _create_plot_menu_action(command: PlotCommand, plot: PlotView, menu: QWidget) -> CommandAction:
    """Give `plot` the keys of `command`, and return the action for `menu`."""
    action = _add_plot_action(command, plot)
    if not key_names.IS_MACOS:
        return action
    # The native menu bar ignores a shortcut's context, so it would take the digits typed into a table.
    key_name = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    text, toolbar_text = f"{command.text}  [{key_name}]", command.toolbar_text or command.text
    return CommandAction(replace(command, text=text, keys="", toolbar_text=toolbar_text), plot, menu)


def add_plot_shortcuts(plot: PlotView, entries: Iterable[Entry] = ACTION_TABLE) -> None:
    """Give `plot`, which has no menu, the keys of each PlotCommand in `entries` that applies to it."""
    for entry in entries:
        if isinstance(entry, PlotCommand) and (entry.is_on_slides or not plot.is_slide):
            _add_plot_action(entry, plot)
        elif isinstance(entry, Menu) and not callable(entry.entries):
            add_plot_shortcuts(plot, entry.entries)


def fill_menu(menu: QMenu | QMenuBar, entries: Iterable[Entry], window: CommandTarget) -> list[CommandAction]:
    """Append `entries` to `menu`. Return their actions, including those of static submenus."""
    actions = []
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, Menu):
            actions += _add_submenu(menu, entry, window)
        else:
            if isinstance(entry, PlotCommand):
                actions.append(_create_plot_menu_action(entry, window.plot_panel.plot, menu))
            else:
                actions.append(CommandAction(entry, window, menu))
            menu.addAction(actions[-1])
    return actions


def _add_submenu(parent: QMenu | QMenuBar, entry: Menu, window: CommandTarget) -> list[CommandAction]:
    menu = parent.addMenu(entry.title)
    menu.menuAction().setMenuRole(QAction.MenuRole.NoRole)

    def refill_menu(list_entries: Callable[[], Iterable[Entry]]) -> None:
        menu.clear()
        menu.setToolTipsVisible(
            any(action.command.tooltip for action in fill_menu(menu, list_entries(), window))
        )

    if isinstance(parent, QMenu):
        parent.aboutToShow.connect(lambda: menu.setEnabled(entry.is_enabled()))
    if callable(entry.entries):
        menu.addAction("…")  # macOS hides an empty menu, which could then never be filled
        menu.aboutToShow.connect(partial(refill_menu, entry.entries))
        return []
    actions = fill_menu(menu, entry.entries, window)
    menu.aboutToShow.connect(partial(_update_actions, actions))
    if entry.is_exclusive:
        group = QActionGroup(menu)
        for action in actions:
            group.addAction(action)
    return actions


def make_toolbar(window: CommandTarget, actions: list[CommandAction], rule_box: QWidget) -> QToolBar:
    """Return a toolbar with `rule_box` and those `actions` whose command names a toolbar group."""
    toolbar = QToolBar("Case and rule", movable=False)
    toolbar.toggleViewAction().setVisible(False)
    toolbar.setStyleSheet(CHECKED_BUTTON_STYLE)
    actions = [action for action in actions if action.command.toolbar]

    def add_group(group: ToolbarGroup) -> None:
        for action in actions:
            if action.command.toolbar == group:
                toolbar.addAction(action)
                button = toolbar.widgetForAction(action)
                assert isinstance(button, QToolButton)
                button.setAutoRaise(not action.isCheckable())

    spacer = QWidget()
    spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    toolbar.addWidget(make_label(" Case "))
    add_group("cases")
    for widget in (make_label("    Rule "), rule_box, spacer):
        toolbar.addWidget(widget)
    add_group("history")
    add_group("output")
    window.store.subscribe(
        toolbar, lambda: [action.get_state() for action in actions], partial(_update_actions, actions)
    )
    return toolbar
