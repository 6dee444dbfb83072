"""Builds the menu bar, the toolbar and the plot's shortcuts and context menu from the action table."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QSizePolicy, QToolBar, QWidget

from .actions import ACTION_TABLE, TOOLBAR_CHOICES, TOOLBAR_COMMANDS
from .commands import Command, CommandTarget, Entry, Menu, PlotCommand, WindowCommand
from .plot.plot_view import PlotView
from .plot_actions import CONTEXT_ENTRIES
from .store import Store
from .widgets import key_names
from .widgets.controls import ComboBox, make_label

type ActionFactory = Callable[[WindowCommand | PlotCommand, QWidget], CommandAction]
"""Returns the action of a command, for the given menu."""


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
        self.setIconText(command.toolbar_text or command.text.replace("&", ""))
        self.triggered.connect(self._run_command)

    def _run_command(self) -> None:
        group = self.actionGroup()
        self.command.run(self._target)
        if group:  # a rejected choice must not stay checked
            _update_actions(group.actions())

    @property
    def is_applicable(self) -> bool:
        return self.command.is_applicable(self._target)

    def update_state(self) -> None:
        """Update the check mark and the suffix of the text."""
        if self.command.is_checked:
            self.setChecked(self.command.is_checked(self._target))
        if self.command.get_suffix:
            suffix = self.command.get_suffix(self._target)
            self.setText(f"{self.command.text} {suffix}")
            self.setEnabled(bool(suffix))


class CommandMenu(QMenu):
    """The Qt menu of `entry`. While it is open, it hides the entries that do not apply."""

    def __init__(self, entry: Menu, store: Store, create_action: ActionFactory, parent: QWidget) -> None:
        super().__init__(entry.title, parent)
        self._entry, self._store, self._create_action = entry, store, create_action
        self._items: list[CommandAction | CommandMenu] = []
        self.menuAction().setMenuRole(QAction.MenuRole.NoRole)
        if callable(entry.entries):
            self.addAction("…")  # macOS hides an empty menu, which could then never be filled
        else:
            self._add_entries(entry.entries)
        self.aboutToShow.connect(self._update_items)
        self.aboutToHide.connect(self._restore_items)

    @property
    def is_applicable(self) -> bool:
        has_items = callable(self._entry.entries) or any(item.is_applicable for item in self._items)
        return has_items and self._entry.is_applicable(self._store)

    def _add_entries(self, entries: Iterable[Entry]) -> None:
        group = QActionGroup(self) if self._entry.is_exclusive else None
        for entry in entries:
            if entry is None:
                self.addSeparator()
            elif isinstance(entry, Menu):
                self._items.append(submenu := CommandMenu(entry, self._store, self._create_action, self))
                self.addMenu(submenu)
            else:
                self._items.append(action := self._create_action(entry, self))
                self.addAction(action)
                if group:
                    group.addAction(action)

    def _update_items(self) -> None:
        if callable(self._entry.entries):
            self.clear()
            self._items.clear()
            self._add_entries(self._entry.entries())
            self.setToolTipsVisible(
                any(isinstance(item, CommandAction) and item.command.tooltip for item in self._items)
            )
        _update_actions(self.actions())
        for item in self._items:
            (item.menuAction() if isinstance(item, QMenu) else item).setVisible(item.is_applicable)

    def _restore_items(self) -> None:
        for action in self.actions():  # the shortcut of a hidden action does not work
            action.setVisible(True)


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
    if not command.keys:
        return CommandAction(command, plot, menu)
    action = _add_plot_action(command, plot)
    if not key_names.IS_MACOS:
        return action
    # The native menu bar ignores a shortcut's context, so it would take the digits typed into a table.
    key_name = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    return CommandAction(replace(command, text=f"{command.text}  [{key_name}]", keys=""), plot, menu)


def _add_plot_shortcuts(plot: PlotView, entries: Iterable[Entry]) -> None:
    for entry in entries:
        if isinstance(entry, PlotCommand) and entry.keys and (entry.is_on_slides or not plot.is_slide):
            _add_plot_action(entry, plot)
        elif isinstance(entry, Menu) and not callable(entry.entries):
            _add_plot_shortcuts(plot, entry.entries)


def _extend_context_menu(plot: PlotView, menu: QMenu) -> None:
    def create_action(command: Command[Any], parent: QWidget) -> CommandAction:
        action = CommandAction(command, plot, parent)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # the plot has the same key already
        action.setShortcutVisibleInContextMenu(True)
        return action

    choices = [*TOOLBAR_CHOICES, None] if plot.is_slide else []  # a slide has no toolbar
    source = CommandMenu(Menu("", [*choices, *CONTEXT_ENTRIES]), plot.store, create_action, menu)
    source.aboutToShow.emit()
    menu.addActions([action for action in source.actions() if action.isVisible()])


def add_plot_shortcuts(plot: PlotView) -> None:
    """Give `plot`, which the menu bar does not serve, the keys and the context menu of a plot."""
    _add_plot_shortcuts(plot, ACTION_TABLE)
    plot.context_menu_created.connect(partial(_extend_context_menu, plot))


def fill_menu_bar(menu_bar: QMenuBar, window: CommandTarget) -> None:
    """Append the menus of ACTION_TABLE, and give the main plot its keys and its context menu."""
    plot = window.plot_panel.plot

    def create_action(command: WindowCommand | PlotCommand, menu: QWidget) -> CommandAction:
        if isinstance(command, PlotCommand):
            return _create_plot_menu_action(command, plot, menu)
        return CommandAction(command, window, menu)

    for entry in ACTION_TABLE:
        menu_bar.addMenu(CommandMenu(entry, window.store, create_action, menu_bar))
    plot.context_menu_created.connect(partial(_extend_context_menu, plot))


class CommandBox(ComboBox):
    """A drop-down list of the applicable commands of the exclusive `menu`."""

    def __init__(self, menu: Menu, plot: PlotView) -> None:
        super().__init__(menu.title.replace("&", ""), [], self._run_command)
        assert not callable(menu.entries)
        self._plot, self._shown_commands = plot, list[PlotCommand]()
        self._commands = [entry for entry in menu.entries if isinstance(entry, PlotCommand)]
        self.make_expanding().setMaxVisibleItems(len(self._commands))
        text_width = max(self.fontMetrics().horizontalAdvance(command.text) for command in self._commands)
        self.setMaximumWidth(text_width + 36)
        self.view().setMinimumWidth(self.maximumWidth())

    def _run_command(self, command: PlotCommand) -> None:
        command.run(self._plot)
        self.update_state()  # a rejected choice must not stay selected

    def update_state(self) -> None:
        """List the applicable commands, and select the checked one."""
        commands = [command for command in self._commands if command.is_applicable(self._plot)]
        if commands != self._shown_commands:
            self._shown_commands = commands
            self.set_options((command, command.text) for command in commands)
            for index, command in enumerate(commands):
                self.setItemData(index, command.tooltip, Qt.ItemDataRole.ToolTipRole)
        checked = (item for item in commands if item.is_checked and item.is_checked(self._plot))
        self.set_value(next(checked, None))  # a file can name a plot that does not exist


class ToolBar(QToolBar):
    """All controls above the plot. `boxes` has the drop-down lists by their labels."""

    def __init__(self, window: CommandTarget) -> None:
        super().__init__("Toolbar", movable=False)
        self.toggleViewAction().setVisible(False)
        store, plot = window.store, window.plot_panel.plot
        boxes = (CommandBox(menu, plot) for menu in TOOLBAR_CHOICES)
        self.boxes = {box.accessibleName(): box for box in boxes}
        for label, box in self.boxes.items():
            self.addWidget(make_label(f"  {label} "))
            self.addWidget(box)
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(spacer)
        self._command_actions = [
            CommandAction(
                replace(command, keys=""), plot if isinstance(command, PlotCommand) else window, self
            )
            for command in TOOLBAR_COMMANDS
        ]
        self.addActions(self._command_actions)
        store.subscribe(
            self,
            lambda: (
                (store.committed_scene, store.view.plot, store.view.beside),
                (store.history.undo_label, store.history.redo_label, store.problems.has_invalid_input),
            ),
            self._update_controls,
        )

    def _update_controls(self) -> None:
        for box in self.boxes.values():
            box.update_state()
        for action in self._command_actions:
            action.setEnabled(action.is_applicable)
            action.update_state()
