"""Drives the window with mouse and key events."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QProgressDialog,
)

from quadrica.gui.app import make_window
from quadrica.gui.plot.plot_view import PlotView
from quadrica.model.io.scenes.examples import load_example

LEFT, NO_MODIFIER = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def get_pixels(image):
    """Return the RGB values of `image`, with shape (height, width, 3)."""
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def click_button(parent, text):
    """Click the only visible button in `parent` with `text`."""
    (button,) = (
        child for child in parent.findChildren(QAbstractButton) if child.text() == text and child.isVisible()
    )
    QTest.mouseClick(button, LEFT)


class Driver:
    """Opens a window, and answers its modal dialogs. `messages` records the text of message boxes."""

    def __init__(self, scene=None, size=(1366, 740)):
        self.window = make_window(scene or load_example("case5"))
        self.store, self.plot = self.window.store, self.window.plot
        self.messages, self.answers, self.default_answer = [], [], None
        self._dialog_timer = QTimer(interval=10)
        self._dialog_timer.timeout.connect(self._detect_dialog)
        self._dialog_timer.start()
        self._open_dialogs = []
        self.window.resize(*size)
        self.window.show()
        self.activate_window()

    def activate_window(self):
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)
        QApplication.processEvents()

    def expect_dialogs(self, *answers):
        """Queue one answer for each of the next dialogs: a button's text, a path, or a function."""
        self.answers += answers

    def _detect_dialog(self):
        dialog = QApplication.activeModalWidget()
        if (
            dialog is not None
            and not isinstance(dialog, QProgressDialog)
            and dialog not in self._open_dialogs
        ):
            self._open_dialogs.append(dialog)
            dialog.finished.connect(
                lambda: self._open_dialogs.remove(dialog), Qt.ConnectionType.SingleShotConnection
            )
            QTimer.singleShot(0, lambda: self._answer_dialog(dialog))

    def _answer_dialog(self, dialog):
        if isinstance(dialog, QMessageBox):
            self.messages.append(dialog.text())
        try:
            assert self.answers or self.default_answer, (
                f"unexpected dialog: {dialog.windowTitle()} {self.messages[-1:]}"
            )
            answer = self.answers.pop(0) if self.answers else self.default_answer
            if callable(answer):
                answer(dialog)
            elif isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(answer))
                dialog.accept()
            else:
                click_button(dialog, answer)
        except BaseException:
            dialog.done(0)
            raise

    def delete_closed_dialogs(self):
        """Run deferred deletions, which `processEvents` omits."""
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def close(self):
        self.delete_closed_dialogs()
        self.store.set_problem(self, "Every remaining subscriber must handle this change.")
        self.store.set_problem(self, None)
        self.store.input_discarded.emit()
        self.store.commit_pending_edit()
        for window in (*self.window.recovery_windows, self.window):
            window.documents.confirm_discard = lambda: True
            window.close()
            for plot in window.findChildren(PlotView):
                plot.scene().clear()
            window.deleteLater()
        self._dialog_timer.stop()

    @property
    def scene(self):
        return self.store.scene

    def open_scene(self, scene):
        self.store.open_scene(load_example(scene) if isinstance(scene, str) else scene)
        QApplication.processEvents()

    def get_position(self, point):
        """Return the widget position of `point`, which is in data coordinates."""
        return self.plot.map_from_data(np.array(point, float)).toPoint()

    def click(self, point):
        QTest.mouseClick(self.plot.viewport(), LEFT, pos=self.get_position(point))
        self.plot.setFocus()
        QApplication.processEvents()

    def drag(self, start, stop, release=True):
        first, last, viewport = self.get_position(start), self.get_position(stop), self.plot.viewport()
        self.plot.setFocus()
        QTest.mousePress(viewport, LEFT, pos=first)
        for step in (1, 2, 3):
            QTest.mouseMove(viewport, first + (last - first) * (step / 3))
            QApplication.processEvents()
        if release:
            QTest.mouseRelease(viewport, LEFT, pos=last)

    def turn_wheel(self, widget, position, notches):
        event = QWheelEvent(
            QPointF(position),
            QPointF(widget.mapToGlobal(position)),
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            NO_MODIFIER,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, event)

    def get_focus_widget(self):
        if QApplication.focusWidget() is None:
            self.activate_window()
        return QApplication.focusWidget()

    def press_keys(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.get_focus_widget(), combination.key(), combination.keyboardModifiers())
            QApplication.processEvents()

    def type_text(self, text):
        for character in text:
            if character in "\t\n":
                self.press_keys("Tab" if character == "\t" else "Return")
            else:
                QTest.keyClicks(self.get_focus_widget(), character)
        QApplication.processEvents()

    def click_cell(self, table, row=0, column=0):
        self.get_focus_widget()
        QTest.mouseClick(
            table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, column)).center()
        )
        table.setFocus(Qt.FocusReason.MouseFocusReason)

    def paste_text(self, text):
        QApplication.clipboard().setText(text)
        self.press_keys("Ctrl+V")

    def drop_file(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        QApplication.sendEvent(
            self.window, QDragEnterEvent(QPointF(600, 300), Qt.DropAction.CopyAction, data, LEFT, NO_MODIFIER)
        )
        QApplication.sendEvent(
            self.window, QDropEvent(QPointF(600, 300), Qt.DropAction.CopyAction, data, LEFT, NO_MODIFIER)
        )
        QTest.qWait(30)

    def select_option(self, box, text):
        """Select `text` in the combo box `box` with the arrow keys."""
        steps = box.findText(text) - box.currentIndex()
        assert box.findText(text) >= 0
        for _ in range(abs(steps)):
            QTest.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)

    def trigger_menu(self, *path):
        """Trigger the menu item whose titles start with the texts in `path`."""
        menu, open_menus = self.window.menuBar(), []
        for text in path:
            (action, *_) = (
                child
                for child in menu.actions()
                if child.isVisible() and child.text().replace("&", "").startswith(text)
            )
            if menu := action.menu():
                menu.aboutToShow.emit()
                open_menus.append(menu)
        for menu in open_menus:
            menu.aboutToHide.emit()
        action.trigger()
        QApplication.processEvents()

    def read_report(self, report):
        """Show the tab of the LiveReport `report`, wait until it is final, and return its text."""
        self.window.answer_tabs.setCurrentWidget(report.parentWidget())
        self.wait_until(lambda: report.is_finished)
        return report.report_view.get_text()

    def wait_until(self, condition):
        """Process events until `condition()` is true. Raise TimeoutError after 3,000 polls."""
        for _ in range(3000):
            QApplication.processEvents()
            if condition():
                return
            time.sleep(0.005)
        raise TimeoutError

    def get_colour_at(self, point):
        QApplication.processEvents()
        image = self.plot.viewport().grab().toImage()
        return image.pixelColor(self.get_position(point) * image.devicePixelRatio()).name()
