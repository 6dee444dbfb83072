"""Presentation mode: the current scene or a deck, on the full screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QPalette, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMenuBar, QStackedWidget, QWidget

from quadrica.model.document.view import SLIDE_PANELS
from quadrica.model.io.scenes.examples import EXAMPLES, load_example

from .controllers.fitting import retune_after_edits
from .controllers.recovery import RecoveryController
from .plot.plot_panel import SECOND_PLOT_TITLES
from .plot.plot_view import PlotView
from .slide_view import SlideView, set_font_size
from .state.slides import OpenSlide
from .store import Store
from .theme import CHECKED_BUTTON_STYLE, Role
from .widgets import key_names
from .widgets.controls import ComboBox, make_button, make_label, set_optional_text
from .widgets.layouts import make_column, make_row, wrap_layout

PANEL_KEYS = frozendict(zip(SLIDE_PANELS, "AQES"))
BLANK_KEYS = ("B", ".")
"""A clicker's blank button sends one of these."""


class BlankScreen(QWidget):
    """A black cover of its parent. Any key or click removes it, and does nothing else."""

    dismissed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setPalette(QPalette(Qt.GlobalColor.black, Qt.GlobalColor.black))
        self.setAutoFillBackground(True)
        self.setBackgroundRole(Role.Window)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.hide()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        elif event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonRelease):
            if not (isinstance(event, QKeyEvent) and event.isAutoRepeat()):
                self.dismissed.emit()
        else:
            return super().event(event)
        return True


class Presentation(QWidget):
    """A page is a slide, or None for the scene of `store`. Each slide keeps its edits and its undo history.

    `confirm_close` receives the slides when the presentation is about to close, and can prevent that.
    """

    def __init__(
        self, parent: QWidget, store: Store, confirm_close: Callable[[list[OpenSlide]], bool]
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self._main_window, self._confirm_close = parent, confirm_close
        self.setWindowTitle("Quadrica")
        if key_names.IS_MACOS:  # otherwise the main window's menus would take Cmd+Z for their own document
            QMenuBar(self)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(Role.Base)
        self.pages: list[OpenSlide | None] = [None]
        self.page_index, self._stack = 0, QStackedWidget()
        self._views = SlideView(store), SlideView(Store(load_example(EXAMPLES[0])))
        retune_after_edits(self, self._views[1].store)
        self.recovery = RecoveryController(self._views[1].store, is_deck=True)
        self.message = make_label(role=Role.BrightText, word_wrap=True)
        self.key_hint = make_label(role=Role.PlaceholderText)
        self.panel_buttons = {
            panel: make_button(
                panel.capitalize(), partial(self.toggle_panel, panel), f"Show the {panel} ({key})"
            )
            for panel, key in PANEL_KEYS.items()
        }
        for button in self.panel_buttons.values():
            button.setCheckable(True)
            button.setStyleSheet(CHECKED_BUTTON_STYLE)
        self.beside_box = ComboBox(
            "A second plot", SECOND_PLOT_TITLES.items(), lambda name: self.slide.store.set_view(beside=name)
        )
        self._footer = wrap_layout(
            make_row(*self.panel_buttons.values(), make_label("Beside"), self.beside_box, None, self.key_hint)
        )
        for view in self._views:
            self._stack.addWidget(view)
        for view in self._views:
            view.store.subscribe(
                self,
                lambda: (self.slide.store.view.panels, self.slide.store.view.beside),
                self._update_footer,
            )
            view.store.status_message_posted.connect(self._show_message)
        layout = make_column(self._stack, self.message, self._footer, margin=14, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.blank_screen = BlankScreen(self)
        self.blank_screen.dismissed.connect(self._hide_blank_screen)
        shortcuts: dict[str, Callable[[], object]] = {
            "PgDown": lambda: self.turn_pages(1),
            "PgUp": lambda: self.turn_pages(-1),
            "Space": lambda: self.turn_pages(1),
            "Shift+Space": lambda: self.turn_pages(-1),
            "H": self.toggle_answers,
            "F5": self.close,
            "Ctrl+Return": self.close,
            "Ctrl+Z": lambda: self.slide.store.undo(),
            "Ctrl+Shift+Z": lambda: self.slide.store.redo(),
        }
        shortcuts |= {key: partial(self.toggle_panel, panel) for panel, key in PANEL_KEYS.items()}
        for key, action in shortcuts.items():
            QShortcut(QKeySequence(key), self).activated.connect(action)
        for key in BLANK_KEYS:
            QShortcut(QKeySequence(key), self, autoRepeat=False).activated.connect(self._show_blank_screen)

    @property
    def slide(self) -> SlideView:
        return self._views[self.pages[self.page_index] is not None]

    @property
    def plot(self) -> PlotView:
        return self.slide.plots.main

    def start(self, pages: list[OpenSlide | None], page_index: int = 0, message: str = "") -> None:
        """Show `pages[page_index]` on the screen of the main window, with `message` under it."""
        if not self.close():  # the edits of a running presentation must be saved or discarded first
            return
        self.pages, self.page_index = pages, page_index
        self._views[0].store.set_painting(False)
        screen = self._main_window.screen()
        self._show_page()
        self.setScreen(screen)
        self.setGeometry(screen.geometry())
        self.showFullScreen()
        self.activateWindow()
        self.slide.update_text()
        self._show_message(message, True)

    def _leave_page(self) -> None:
        self.slide.store.commit_pending_edit()
        if page := self.pages[self.page_index]:
            page.view = self.slide.store.view_to_save

    def _show_page(self) -> None:
        if page := self.pages[self.page_index]:
            self.slide.store.open_document(page.document, page.view)
        self._stack.setCurrentWidget(self.slide)
        self.slide.update_text()
        self._hide_blank_screen()
        self._show_message("", True)
        self._update_footer()

    def _show_blank_screen(self) -> None:
        self.slide.store.commit_pending_edit()
        self.blank_screen.raise_()
        self.blank_screen.show()
        self.blank_screen.setFocus()

    def _hide_blank_screen(self) -> None:
        self.plot.setFocus()
        self.blank_screen.hide()

    def turn_pages(self, page_count: int) -> None:
        """Advance by `page_count` pages, wrapping around."""
        self._leave_page()
        self.page_index = (self.page_index + page_count) % len(self.pages)
        self._show_page()

    def toggle_answers(self) -> None:
        """Hide or show the answers, on every page."""
        for view in self._views:
            view.set_answers_hidden(not view.hides_answers)
        self._update_footer()

    def toggle_panel(self, panel: str) -> None:
        """Hide or show one of SLIDE_PANELS on this page."""
        self.slide.store.set_view(panels=self.slide.store.view.panels ^ {panel})

    def _show_message(self, text: str, is_error: bool) -> None:
        set_optional_text(self.message, text if is_error else "")

    def _update_footer(self) -> None:
        view, position = self.slide.store.view, f"{self.page_index + 1} of {len(self.pages)}"
        for panel, button in self.panel_buttons.items():
            button.setChecked(panel in view.panels)
        self.beside_box.set_value(view.beside)
        verb = "show" if self.slide.hides_answers else "hide"
        self.key_hint.setText(
            f"Space, PgUp, PgDn: {position}    H: {verb} the answers    B: blank    Esc: leave"
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible():
            self._leave_page()
            event.setAccepted(self._confirm_close([page for page in self.pages if page]))
            if event.isAccepted():
                self.recovery.delete_files()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.blank_screen.resize(self.size())
        size = min(self.height() / 36, self.width() / 60)
        for widget in (self._footer, self.message, *self.panel_buttons.values()):
            set_font_size(widget, 0.6 * size)
        for view in self._views:
            view.scale_fonts(size)
