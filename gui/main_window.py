"""The main window, which assembles the store, the controllers and the panels."""

from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QScrollBar, QSplitter, QTabWidget

from quadrica.model.document import edits
from quadrica.model.document.scene import Scene

from .actions import ANSWER_TAB_TITLES
from .controllers.documents import DocumentController
from .controllers.fitting import retune_after_edits
from .controllers.lectures import LectureController
from .controllers.recovery import RecoveryController
from .menus import ToolBar, add_plot_shortcuts, fill_menu_bar
from .panels.boundaries import BoundariesPanel
from .panels.classes import ClassesPanel
from .panels.data import DataPanel
from .panels.errors import ErrorsPanel
from .panels.exercise import ExercisePanel
from .panels.points import PointsPanel
from .panels.rows import RowsPanel
from .panels.status import StatusBar
from .plot.plot_panel import PlotPanel
from .plot.title_bar import edit_title
from .store import Store
from .tasks.runner import cancel_all_tasks
from .theme import em_to_pixels
from .widgets.layouts import make_column, wrap_layout
lazy from .controllers.sampling import draw_new_sample
lazy from .dialogs.training_points import TrainingPointsDialog
lazy from .panels.deck_strip import DeckStrip
lazy from .presentation import Presentation


class MainWindow(QMainWindow):
    """The window of one document."""

    def __init__(self, scene: Scene, path: Path | None = None) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.store = store = Store(scene, path)
        self.documents = documents = DocumentController(self, store)
        self.lectures = LectureController(self, store, lambda: self.presentation)
        self.recovery = RecoveryController(store)
        self.recovery_windows: list[MainWindow] = []
        self.plot_panel = PlotPanel(store)
        self.plot = self.plot_panel.plot
        self.classes_panel = ClassesPanel(store)
        self.points_panel = PointsPanel(store)
        self.boundaries_panel = BoundariesPanel(store)
        self.errors_panel = ErrorsPanel(store)
        table_commands = {
            "Open…": documents.open_file,
            "Classify…": documents.tables.classify,
            "Type…": documents.tables.type_training_points,
            "Sample…": lambda: draw_new_sample(self, store),
            "Save CSV…": documents.tables.save_data,
        }
        self.data_panel = DataPanel(store, table_commands)
        self.answer_tabs = QTabWidget(documentMode=True)
        self.answer_tabs.setAccessibleName("Answers")
        self.answer_tabs.setMinimumWidth(em_to_pixels(self, 25))
        self.rows_panel = RowsPanel(store)
        panels = self.points_panel, self.boundaries_panel, self.errors_panel, self.data_panel, self.rows_panel
        for panel, title in zip(panels, ANSWER_TAB_TITLES, strict=True):
            self.answer_tabs.addTab(panel, title)
        self.status_bar = StatusBar(store)
        self.setStatusBar(self.status_bar)
        for view in self.plot_panel.plots.views:
            view.pointer_moved.connect(self.status_bar.show_pointer)
            view.copy_requested.connect(documents.copy_image)
        add_plot_shortcuts(self.plot_panel.plots.second)

        self._splitter = QSplitter()
        for index, widget in enumerate((self.classes_panel, self.plot_panel, self.answer_tabs)):
            self._splitter.addWidget(widget)
            self._splitter.setStretchFactor(index, int(widget is self.plot_panel))
        self._splitter.setCollapsible(1, False)
        self._has_user_widths = False
        self._splitter.splitterMoved.connect(self._keep_user_widths)
        self._central_layout = make_column(self._splitter, spacing=0)
        self.setCentralWidget(wrap_layout(self._central_layout))
        self.lectures.deck.changed.connect(self._add_deck_strip, Qt.ConnectionType.SingleShotConnection)
        fill_menu_bar(self.menuBar(), self)
        self.toolbar = ToolBar(self)
        self.addToolBar(self.toolbar)
        self.resize(
            self.screen().availableSize().boundedTo(QSize(em_to_pixels(self, 130), em_to_pixels(self, 76)))
        )
        store.subscribe(self, self.classes_panel.minimumWidth, self._distribute_width)
        store.subscribe(
            self, lambda: (store.document.display_name, store.document.is_dirty), self._update_title
        )
        store.subscribe(
            self, lambda: store.scene.rows and store.scene.rows.origin.name, self._select_tab_for_data
        )
        self.exercise_panel = ExercisePanel(store, self.answer_tabs)
        store.subscribe(self, lambda: store.hides_answers, self._update_answer_visibility)
        store.scene_opened.connect(self._reset_for_scene)
        retune_after_edits(self, store)
        store.post_message("" if path else scene.note)
        self.plot.setFocus()

    def _add_deck_strip(self) -> None:
        self.deck_strip = DeckStrip(
            self.lectures.deck, self.documents.open_file, lambda: edit_title(self, self.store)
        )
        self._central_layout.addWidget(self.deck_strip)
        self.deck_strip.subscribe_to_deck()

    def _reset_for_scene(self) -> None:
        for panel in (self.classes_panel, self.plot_panel.slice_bar, self.answer_tabs):
            for scroll_bar in panel.findChildren(QScrollBar):
                scroll_bar.setValue(0)
        for dialog in self.findChildren(TrainingPointsDialog):
            dialog.reset_for_scene(self.store.scene)

    def _distribute_width(self) -> None:
        left_width = self.classes_panel.minimumWidth()
        right_width = min(em_to_pixels(self, 33.5), (self.width() - left_width) // 2)
        self._splitter.setSizes([left_width, self.width() - left_width - right_width, right_width])

    def _keep_user_widths(self) -> None:
        self._has_user_widths = True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._has_user_widths:
            self._distribute_width()

    def _update_title(self) -> None:
        self.setWindowTitle(f"{self.store.document.display_name.replace('[*]', '[*][*]')}[*] – Quadrica")
        self.setWindowModified(self.store.document.is_dirty)

    def offer_recoveries(self) -> None:
        """Offer each scene that a crash left. None of them replaces unsaved work."""
        self.recovery.offer_recoveries(self, self._get_recovery_target)

    def _get_recovery_target(self) -> RecoveryController:
        if not self.store.document.is_dirty:
            return self.recovery
        window = MainWindow(edits.create_default_scene())
        self.recovery_windows.append(window)  # Qt does not own a top-level window
        window.show()
        return window.recovery

    def _select_tab_for_data(self) -> None:
        if self.store.hides_answers:
            return
        if self.store.scene.data:
            self.answer_tabs.setCurrentWidget(self.data_panel)
        elif self.answer_tabs.currentWidget() is self.data_panel and not self.store.history.step_count:
            self.answer_tabs.setCurrentWidget(self.points_panel)

    def _update_answer_visibility(self) -> None:
        for view in self.plot_panel.plots.views:
            if view.hides_answers != self.store.hides_answers:
                view.hides_answers = self.store.hides_answers
                view.refresh()
        self.status_bar.show_pointer("")
        self.status_bar.show_message("", False)

    def show_tab(self, index: int) -> None:
        """Show and focus answer tab `index`."""
        if self.store.hides_answers:
            self.store.post_message("The answers are hidden. Press H on the plot to show them.")
            return
        if not self.answer_tabs.isTabVisible(index):
            self.store.post_message("That tab needs rows. Open a table or draw a sample first.")
            return
        self.answer_tabs.show()
        self.answer_tabs.setCurrentIndex(index)
        self.answer_tabs.tabBar().setFocus()

    def focus_point_entry(self) -> None:
        """Focus the text box for a new test point."""
        self.show_tab(0)
        if not self.store.hides_answers:
            self.points_panel.entry.setFocus()

    def focus_classes(self) -> None:
        """Focus the prior of the selected class, or of the first."""
        self.classes_panel.show()
        self.classes_panel.cards[self.store.selected_class or 0].prior.setFocus(Qt.FocusReason.TabFocusReason)

    @cached_property
    def presentation(self) -> Presentation:
        return Presentation(
            self, self.store, lambda slides: self.lectures.confirm_close(self.presentation, slides)
        )

    def start_presentation(self) -> None:
        """Show the current scene on the full screen."""
        self.lectures.present_scene()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.store.detect_file_change()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        # Deferred, because a dialog during the drop would block the file manager.
        QTimer.singleShot(0, self, lambda: self.documents.open_files(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        is_presentation_closed = "presentation" not in vars(self) or self.presentation.close()
        if not (is_presentation_closed and self.documents.confirm_discard()):
            event.ignore()
            return
        cancel_all_tasks()
        self.recovery.close()
