"""Presentation mode: the current scene or a deck, on the full screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QKeyEvent, QKeySequence, QPalette, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMenu, QMenuBar, QStackedWidget, QWidget

from quadrica.model.document.view import SLIDE_PANELS
from quadrica.model.io.scenes.examples import EXAMPLES, load_example

from .controllers.fitting import retune_after_edits
from .controllers.recovery import RecoveryController
from .plot.plot_view import PlotView
from .slide_view import STEP_PANELS, SlideView, set_font_size
from .state.slides import OpenSlide
from .store import Store
from .theme import Role
from .widgets import key_names
from .widgets.controls import make_button, make_label, set_optional_text
from .widgets.layouts import make_column

PANEL_KEYS = frozendict(zip(SLIDE_PANELS, "AQESDWT", strict=True))
PANEL_TITLES = frozendict(solution="Worked solution", text="Text alone")
BLANK_KEYS = "B ."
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
        self._hides_all_answers = False
        self.menu = self._create_menu()
        self.menu_button = make_button("", self._show_menu, "The commands of a presentation (F1)")
        self.menu_button.setAutoRaise(True)
        self.menu_button.setParent(self)
        for view in self._views:
            self._stack.addWidget(view)
            view.store.status_message_posted.connect(self._show_message)
        layout = make_column(self._stack, self.message, margin=14, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.blank_screen = BlankScreen(self)
        self.blank_screen.dismissed.connect(self._hide_blank_screen)

    def _create_menu(self) -> QMenu:
        """Return the menu of all commands, whose keys work while it is closed."""
        menu = QMenu(self)

        def add_command(text: str, run: Callable[[], object], keys: str) -> QAction:
            action = menu.addAction(text, lambda: run())
            action.setShortcuts([QKeySequence(key) for key in keys.split()])
            self.addAction(action)
            return action

        add_command("Forward", self.step_forward, "Space PgDown Right")
        add_command("Back", self.step_backward, "Shift+Space PgUp Left")
        add_command("Next page", lambda: self.turn_pages(1), "Ctrl+PgDown")
        add_command("Previous page", lambda: self.turn_pages(-1), "Ctrl+PgUp")
        add_command("Show or hide the answers", self.toggle_answers, "H")
        menu.addSeparator()
        panel_actions = {
            panel: add_command(
                PANEL_TITLES.get(panel, panel.capitalize()), partial(self.toggle_panel, panel), key
            )
            for panel, key in PANEL_KEYS.items()
        }
        menu.addSeparator()
        add_command("Undo", lambda: self.slide.store.undo(), "Ctrl+Z")
        add_command("Redo", lambda: self.slide.store.redo(), "Ctrl+Shift+Z")
        add_command("Blank the screen", self._show_blank_screen, BLANK_KEYS).setAutoRepeat(False)
        add_command("Leave", self.close, "F5 Ctrl+Return")
        QShortcut(QKeySequence("F1"), self).activated.connect(self._show_menu)

        def update_checks() -> None:
            for panel, action in panel_actions.items():
                action.setCheckable(True)
                action.setChecked(panel in self.slide.store.view.panels)

        menu.aboutToShow.connect(update_checks)
        return menu

    def _show_menu(self) -> None:
        self.menu.popup(self.menu_button.mapToGlobal(self.menu_button.rect().topRight()))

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
        self._hides_all_answers = self._views[0].store.hides_answers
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
        self.slide.show_start(self._hides_all_answers)
        self._hide_blank_screen()
        self._show_message("", True)
        self.menu_button.setText(f"{self.page_index + 1} / {len(self.pages)}  ☰")
        self._position_menu_button()

    def _show_blank_screen(self) -> None:
        self.slide.store.commit_pending_edit()
        self.blank_screen.raise_()
        self.blank_screen.show()
        self.blank_screen.setFocus()

    def _hide_blank_screen(self) -> None:
        (self.slide if self.slide.store.view.is_text_page else self.plot).setFocus()
        self.blank_screen.hide()

    def turn_pages(self, page_count: int) -> bool:
        """Advance by `page_count` pages, unless that is beyond the deck. Return whether the page changed."""
        if is_in_deck := 0 <= self.page_index + page_count < len(self.pages):
            self._leave_page()
            self.page_index += page_count
            self._show_page()
        return is_in_deck

    def step_forward(self) -> None:
        """Reveal the next step, or else turn the page."""
        if not self.slide.step_forward():
            self.turn_pages(1)

    def step_backward(self) -> None:
        """Hide the latest step, or else show the previous page in full."""
        if not self.slide.step_backward() and self.turn_pages(-1):
            self.slide.show_end()

    def toggle_answers(self) -> None:
        """Go to the end of this page, or from there hide its answers and open every later page hidden."""
        self._hides_all_answers = self.slide.is_at_end
        if self._hides_all_answers:
            self.slide.show_start(hides_answers=True)
        else:
            self.slide.show_end()

    def toggle_panel(self, panel: str) -> None:
        """Hide or show one of SLIDE_PANELS on this page. One of STEP_PANELS replaces the other."""
        slide = self.slide
        replaced_panels = STEP_PANELS - {panel} if panel in STEP_PANELS else frozenset()
        slide.store.set_view(panels=(slide.store.view.panels ^ {panel}) - replaced_panels)
        if panel in STEP_PANELS:
            slide.show_stage(1, slide.hides_answers)
        if panel == "text":
            self._hide_blank_screen()

    def _show_message(self, text: str, is_error: bool) -> None:
        set_optional_text(self.message, text if is_error else "")

    def _position_menu_button(self) -> None:
        self.menu_button.adjustSize()
        self.menu_button.move(self.rect().bottomRight() - self.menu_button.rect().bottomRight())
        self.menu_button.raise_()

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
        for widget in (self.menu_button, self.message):
            set_font_size(widget, 0.6 * size)
        self._position_menu_button()
        for view in self._views:
            view.scale_fonts(size)
