"""Using the window as a person does: with mouse and key events."""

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
from quadrica.model.io.examples import load_example

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def get_pixels(image):
    """(height, width, 3)."""
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def click_button(parent, text):
    (found,) = (own for own in parent.findChildren(QAbstractButton) if own.text() == text and own.isVisible())
    QTest.mouseClick(found, LEFT)


class Driver:
    def __init__(self, scene=None, size=(1366, 740)):
        self.window = make_window(scene or load_example("case5"))
        self.store, self.plot = self.window.store, self.window.plot
        self.messages, self.answers, self.answer_any = [], [], None
        self._watcher = QTimer(interval=10)
        self._watcher.timeout.connect(self._notice_dialog)
        self._watcher.start()
        self._seen = []
        self.window.resize(*size)
        self.window.show()
        self.activate_window()

    def activate_window(self):
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)
        QApplication.processEvents()

    def expect_dialogs(self, *answers):
        """What to do in the next dialogs: the text of a button, a path to choose, or a function."""
        self.answers += answers

    def _notice_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is not None and not isinstance(dialog, QProgressDialog) and dialog not in self._seen:
            self._seen.append(dialog)
            dialog.finished.connect(lambda: self._seen.remove(dialog), Qt.ConnectionType.SingleShotConnection)
            QTimer.singleShot(0, lambda: self._answer(dialog))

    def _answer(self, dialog):
        if isinstance(dialog, QMessageBox):
            self.messages.append(dialog.text())
        try:
            assert self.answers or self.answer_any, (
                f"unexpected dialog: {dialog.windowTitle()} {self.messages[-1:]}"
            )
            answer = self.answers.pop(0) if self.answers else self.answer_any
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
        """As the real event loop does at once, and processEvents never."""
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def close(self):
        self.delete_closed_dialogs()
        self.store.set_problem(self, "Whatever still watches the store must survive this change.")
        self.store.set_problem(self, None)
        self.store.input_discarded.emit()
        self.store.commit_pending_edit()
        for window in (*self.window.recovery_windows, self.window):
            window.documents.confirm_discard = lambda: True
            window.close()
            for plot in window.findChildren(PlotView):
                plot.scene().clear()
            window.deleteLater()
        self._watcher.stop()

    @property
    def scene(self):
        return self.store.scene

    def open_scene(self, scene):
        self.store.open_scene(load_example(scene) if isinstance(scene, str) else scene)
        QApplication.processEvents()

    def get_position(self, point):
        return self.plot.map_from_data(np.array(point, float)).toPoint()

    def click(self, point):
        QTest.mouseClick(self.plot.viewport(), LEFT, pos=self.get_position(point))
        self.plot.setFocus()
        QApplication.processEvents()

    def drag(self, start, stop, release=True):
        first, last, surface = self.get_position(start), self.get_position(stop), self.plot.viewport()
        self.plot.setFocus()
        QTest.mousePress(surface, LEFT, pos=first)
        for step in (1, 2, 3):
            QTest.mouseMove(surface, first + (last - first) * (step / 3))
            QApplication.processEvents()
        if release:
            QTest.mouseRelease(surface, LEFT, pos=last)

    def turn_wheel(self, widget, position, notches):
        event = QWheelEvent(
            QPointF(position),
            QPointF(widget.mapToGlobal(position)),
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            PLAIN,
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
            self.window, QDragEnterEvent(QPointF(600, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        )
        QApplication.sendEvent(
            self.window, QDropEvent(QPointF(600, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        )
        QTest.qWait(30)

    def select_option(self, box, text):
        """Step through a drop-down list with the arrow keys."""
        steps = box.findText(text) - box.currentIndex()
        assert box.findText(text) >= 0
        for _ in range(abs(steps)):
            QTest.keyClick(box, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)

    def trigger_menu(self, *path):
        menu = self.window.menuBar()
        for text in path:
            action = next(own for own in menu.actions() if own.text().replace("&", "").startswith(text))
            if menu := action.menu():
                menu.aboutToShow.emit()
        action.trigger()
        QApplication.processEvents()

    def read_report(self, page):
        """The text of a tab's live sheet, once it is up to date."""
        self.window.answer_tabs.setCurrentWidget(page.parentWidget())
        for _ in range(3000):
            QApplication.processEvents()
            if page.is_finished:
                return page.report_view.get_text()
            time.sleep(0.005)
        raise TimeoutError

    def get_colour_at(self, point):
        QApplication.processEvents()
        image = self.plot.viewport().grab().toImage()
        return image.pixelColor(self.get_position(point) * image.devicePixelRatio()).name()
