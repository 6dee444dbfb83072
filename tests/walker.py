"""Random use of every control, menu command, plot and dialog of the window."""

import numpy as np
from driver import LEFT, click_button
from oracles import build_scene
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QColorDialog,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QSlider,
    QToolButton,
    QTreeWidget,
)
from random_scenes import USER_TEXTS, draw_scene, draw_table_text, pick_item

from quadrica.gui.dialogs.animating import AnimationExportDialog
from quadrica.gui.menus import CommandAction, CommandBox
from quadrica.gui.panels.deck_strip import DeckStrip
from quadrica.gui.plot.play_bar import PlayBar
from quadrica.gui.plot.plot_view import PlotView
from quadrica.gui.widgets.number_table import NumberTable
from quadrica.model.io.scenes.examples import EXAMPLES

TEXTS = ["1", "2", "0", "-1", ".3", "1/3", "5", "1e-6", "1e9", "x", "", "?", "2I", "1,000", "[1 2; 2 1]"]
TEXTS += ["(1,2,3)", "diag(0.5,2)"]
OFFER_TEXTS = ["(1,2,3)", "(1,2,3,4,5)", "diag(0.5,2)", "[1 2; 2 1]", "[2 1; 0 2]", "[2 1; 1 3]"]
POINT_SETS = ["A = {(1,2),(3,1),(2,4)} B = {(5,5),(7,4),(6,8)}", "{1,2,3} {4,6}", "<b>{("]
PLOT_KEYS = [*"123456FZNMPRBLGHOJ+-", "Shift+O", "Shift+J", "Del", "Esc", "Left", "Up", "Shift+Down"]
PLOT_KEYS += ["Ctrl+Right"]
SHORTCUTS = [
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Y",
    "Ctrl+K",
    "Ctrl+D",
    "Ctrl+Shift+D",
    "Ctrl+E",
    "Ctrl+I",
    "Ctrl+R",
    "F5",
]
SHORTCUTS += [f"Ctrl+{number}" for number in range(1, 6)]
SLIDE_KEYS = [*"HAQESDDWWT35FBPG", *["Space"] * 6, "Shift+Space", "PgDown", "PgUp", "Ctrl+Z", "Left", "F1"]
SLIDE_KEYS += ["Ctrl+PgDown", "Ctrl+PgUp"]
DECK_KEYS = ["Left", "Right", "Return", "Insert", "Del", "Ctrl+Left", "Ctrl+Right"]
SKIPPED_COMMANDS = {"&Quit", "Classes panel", "Answers panel"}
MAX_DIALOGS_PER_ACTION = 4


class Walker:
    """Each method in `actions` is one user action. Files go to `directory`."""

    def __init__(self, app, seed, directory):
        self.app, self.random, self.directory = app, np.random.default_rng(seed), directory
        self.root, self.dialog_count, self.dialog_types = app.window, 0, set()
        (directory / "deck").mkdir()
        self.write_table()
        self.plot_actions = [self.drag, self.drag, self.click, self.zoom, self.press_plot_key]
        self.plot_actions += [self.use_context_menu, self.play_motion]
        self.control_actions = [self.select_option, self.press_button, self.move_slider]
        self.actions = [
            *self.plot_actions,
            *self.control_actions * 2,
            *[self.edit_cell, self.press_shortcut] * 2,
            self.press_plot_key,
            self.select_rows,
            self.run_command,
            self.run_command,
            self.select_toolbar_option,
            self.edit_deck,
            self.accept_offer,
        ]
        app.default_answer = self.answer_dialog

    def run_action(self):
        """Perform one action: in the presentation while that is open, and else in the main window."""
        presentation, self.dialog_count = vars(self.app.window).get("presentation"), 0
        self.root = presentation if presentation and presentation.isVisible() else self.app.window
        self.root.activateWindow()
        QApplication.processEvents()
        if self.root is not presentation:
            actions = self.actions
        elif self.pick_widget(PlotView):
            actions = [
                *self.plot_actions,
                *self.control_actions,
                *[self.press_slide_keys] * 6,
                self.root.close,
            ]
        else:
            actions = [self.press_slide_keys]
        self.pick_item(actions)()
        QApplication.processEvents()
        self.app.delete_closed_dialogs()

    def pick_item(self, options):
        return pick_item(self.random, options)

    def pick_widget(self, kind, root=None, is_eligible=lambda widget: True):
        root = root or self.root
        return self.pick_item(
            widget
            for widget in root.findChildren(kind)
            if widget.isVisible() and widget.isEnabled() and widget.window() is root and is_eligible(widget)
        )

    def draw_position(self, plot):
        area = plot.get_logical_area()
        x, y = self.random.random(2)
        return QPoint(int(area.x() + x * area.width()), int(area.y() + y * area.height()))

    def drag(self):
        plot = self.pick_widget(PlotView)
        starts, stop = [self.draw_position(plot)], self.draw_position(plot)
        for kind in ("mean", "point", "axis") if plot.axes.plot.tool == "classes" else ():
            positions = map(plot.map_from_data, plot.class_tool.handles.locate(kind))
            starts += [item.toPoint() for item in positions if plot.get_logical_area().contains(item)]
        start = self.pick_item(starts)
        plot.setFocus()
        QTest.mousePress(plot.viewport(), LEFT, pos=start)
        for position in ((start + stop) / 2, stop):
            QTest.mouseMove(plot.viewport(), position)
            QApplication.processEvents()
        if self.random.random() < 0.2:
            self.app.press_keys(self.pick_item(["Esc", "Ctrl+Z", "Del", "3"]))
        QTest.mouseRelease(plot.viewport(), LEFT, pos=stop)

    def click(self):
        plot = self.pick_widget(PlotView)
        QTest.mouseClick(plot.viewport(), LEFT, pos=self.draw_position(plot))

    def trigger_menu_item(self, menu):
        """Trigger a random visible, enabled item of `menu`, or of one of its submenus."""
        menu.aboutToShow.emit()
        action = self.pick_item(
            item
            for item in menu.actions()
            if item.isVisible() and item.isEnabled() and not item.isSeparator()
        )
        menu.aboutToHide.emit()
        if action and action.menu():
            self.trigger_menu_item(action.menu())
        elif action:
            action.trigger()

    def use_context_menu(self):
        plot = self.pick_widget(PlotView)
        menu = plot.build_context_menu(self.draw_position(plot).toPointF())
        self.trigger_menu_item(menu)
        menu.deleteLater()

    def play_motion(self):
        """Click Play or drag the scrubber. Without a pinned scene, pin the current one."""
        if not (bar := self.pick_widget(PlayBar)):
            self.pick_widget(PlotView).setFocus()
            self.app.press_keys("P")
        elif self.random.random() < 0.3:
            QTest.mouseClick(bar.button, LEFT)
        else:
            width, y = bar.slider.width(), bar.slider.height() // 2
            stop = QPoint(int(self.random.integers(width)), y)
            QTest.mousePress(bar.slider, LEFT, pos=QPoint(width - 6, y))
            QTest.mouseMove(bar.slider, stop)
            QApplication.processEvents()
            QTest.mouseRelease(bar.slider, LEFT, pos=stop)

    def edit_deck(self):
        """Press keys in the deck strip. Without a page, add the current scene."""
        if strip := self.pick_widget(DeckStrip, is_eligible=lambda item: item.paths):
            strip.page_list.setFocus()
            self.app.press_keys(self.pick_item(DECK_KEYS))
            if self.random.random() < 0.3:
                self.trigger_menu_item(strip.findChild(QMenu))
        else:
            self.app.trigger_menu("Lecture", "Add this scene")

    def accept_offer(self):
        """Type a value that a class card rejects, and click a button that appears in response."""
        panel = self.app.window.classes_panel
        hidden_buttons = [item for item in panel.findChildren(QAbstractButton) if not item.isVisible()]
        if table := self.pick_widget(NumberTable, is_eligible=panel.isAncestorOf):
            self.app.click_cell(table)
            self.app.type_text(self.pick_item(OFFER_TEXTS) + "\n")
        if button := self.pick_widget(QAbstractButton, is_eligible=hidden_buttons.__contains__):
            QTest.mouseClick(button, LEFT)

    def zoom(self):
        plot = self.pick_widget(PlotView)
        self.app.turn_wheel(plot.viewport(), self.draw_position(plot), self.pick_item([-9, -1, 1, 9]))

    def press_plot_key(self):
        self.pick_widget(PlotView).setFocus()
        self.app.press_keys(self.pick_item(PLOT_KEYS))

    def press_slide_keys(self):
        """Press three keys. After F1, trigger an item of the menu that it opens."""
        for _ in range(3):
            self.app.press_keys(self.pick_item(SLIDE_KEYS))
            if menu := QApplication.activePopupWidget():
                menu.close()
                self.trigger_menu_item(menu)
            if not self.root.isVisible():
                return

    def press_shortcut(self):
        self.app.press_keys(self.pick_item(SHORTCUTS))

    def edit_cell(self, root=None):
        if table := self.pick_widget(NumberTable, root, lambda item: item.shape[0]):
            self.app.click_cell(table, *(self.random.integers(min(size, 2)) for size in table.shape))
            self.app.type_text(self.pick_item(TEXTS))
            keys = ["Return"] if root else [*["Return"] * 3, "Esc", "Ctrl+Z", "Ctrl+K", "Ctrl+Shift+D"]
            self.app.press_keys(self.pick_item(keys))

    def select_toolbar_option(self):
        self.select_option(kind=CommandBox)

    def select_option(self, root=None, kind=QComboBox):
        if box := self.pick_widget(kind, root, QComboBox.count):
            index = int(self.random.integers(box.count()))
            box.setCurrentIndex(index)
            box.activated.emit(index)

    def press_button(self, root=None):
        def is_eligible(button):
            opens_menu = isinstance(button, QToolButton) and button.menu()
            return (
                button.text()
                and not opens_menu
                and not (isinstance(button, QPushButton) and button.isDefault())
            )

        if button := self.pick_widget(QAbstractButton, root, is_eligible):
            QTest.mouseClick(button, LEFT, pos=QPoint(8, 8))

    def move_slider(self):
        if slider := self.pick_widget(QSlider):
            QTest.keyClick(slider, self.pick_item([Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_Right]))

    def select_rows(self):
        self.app.press_keys("Ctrl+5")
        if (table := self.app.window.rows_panel.table).isVisible():
            table.setFocus()
            self.app.press_keys(
                *(self.pick_item(["Down", "Shift+Down", "End", "Right", "Del"]) for _ in range(3))
            )

    def run_command(self):
        """Trigger a command of the menu bar, or of the plot's keys."""
        self.pick_item(
            action
            for action in self.app.window.findChildren(CommandAction)
            if action.isEnabled() and action.command.text not in SKIPPED_COMMANDS
        ).trigger()

    def write_table(self):
        """Put a random table into a file and on the clipboard."""
        text = draw_table_text(self.random)
        (self.directory / "table.txt").write_text(text, "utf-8")
        QApplication.clipboard().setText(text)

    def open_scene(self):
        """Start from a random scene, an example, a scene far from the origin, or an imported table."""
        scenes = [*EXAMPLES, build_scene([[1e9, 1e9], [1e9 + 4, 1e9]])]
        self.app.open_scene(draw_scene(self.random) if self.random.random() < 0.7 else self.pick_item(scenes))
        self.dialog_count = 0
        if self.random.random() < 0.3:
            self.write_table()
            self.app.trigger_menu("Table", "Paste a table")
        if self.random.random() < 0.5:
            self.app.trigger_menu("Lecture", "Present this scene")

    def answer_dialog(self, dialog):
        """Change some controls of `dialog`, and try to accept it."""
        self.dialog_count += 1
        self.dialog_types.add(type(dialog).__name__)
        if isinstance(dialog, QMessageBox):
            is_last = self.dialog_count > MAX_DIALOGS_PER_ACTION
            (dialog.escapeButton() if is_last else self.pick_item(dialog.buttons())).click()
        elif isinstance(dialog, QFileDialog):
            name = "deck" if dialog.fileMode() == dialog.FileMode.Directory else "table.txt"
            is_output = dialog.acceptMode() == dialog.AcceptMode.AcceptSave
            dialog.findChild(QLineEdit, "fileNameEdit").setText(
                str(self.directory / ("out" if is_output else name))
            )
            dialog.accept()
        elif isinstance(dialog, QColorDialog):
            dialog.setCurrentColor(QColor(*self.random.integers(256, size=3).tolist()))
            dialog.accept()
        else:
            self._fill_dialog(dialog)

    def _edit_field(self, dialog):
        if editor := self.pick_widget(QPlainTextEdit, dialog):
            editor.setPlainText(self.pick_item(self.pick_item([POINT_SETS, USER_TEXTS])))
        if tree := self.pick_widget(QTreeWidget, dialog):
            item = tree.topLevelItem(int(self.random.integers(tree.topLevelItemCount())))
            item.setCheckState(
                self.pick_item([0, 0, 1]), self.pick_item([Qt.CheckState.Checked, Qt.CheckState.Unchecked])
            )
        if field := self.pick_widget(QLineEdit, dialog):
            field.selectAll()
            is_number = isinstance(field.parent(), QAbstractSpinBox)
            texts = ["1", "40"] if is_number else [*TEXTS, *(text for text in USER_TEXTS if "\n" not in text)]
            QTest.keyClicks(field.parent() if is_number else field, self.pick_item(texts)[:90])

    def _fill_dialog(self, dialog):
        dialog.activateWindow()
        QApplication.processEvents()
        for _ in range(self.random.integers(4)):
            self.pick_item([self._edit_field, self.select_option, self.press_button, self.edit_cell])(dialog)
            QApplication.processEvents()
        if isinstance(dialog, AnimationExportDialog):
            if self.random.random() < 0.5:
                dialog.format_box.setCurrentIndex(dialog.format_box.findText("GIF (animation)"))
            dialog.frame_count.setValue(3)
        if button := self.pick_widget(QPushButton, dialog, QPushButton.isDefault):
            click_button(dialog, button.text())
        if table := self.pick_widget(NumberTable, dialog):
            QTest.keyClick(table, Qt.Key.Key_Escape)
        if dialog.isVisible():
            dialog.reject()

    def close_other_windows(self):
        """Leave the presentation and the help."""
        self.app.default_answer = "Discard"
        if presentation := vars(self.app.window).get("presentation"):
            presentation.close()
        self.app.default_answer = self.answer_dialog
        for dialog in self.app.window.findChildren(QDialog):
            dialog.close()
        self.app.activate_window()
