"""The open deck as a strip of thumbnails."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QIcon, QImage, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QSizePolicy, QWidget

from quadrica.model.errors import InputError
from quadrica.model.formatting import escape_control_characters, truncate_text
from quadrica.model.io.files import get_file_signature
from quadrica.model.io.scenes.decks import list_scene_paths
from quadrica.model.io.scenes.scene_file import load
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.plotting.page import build_page
from quadrica.model.progress import Progress
from quadrica.model.reports.blocks import Paragraph
from quadrica.model.reports.slides import get_slide_title
from quadrica.model.reports.user_text import parse_user_text, split_paragraphs

from ..controllers.deck import DeckController
from ..rendering.export import build_figure, render_image
from ..tasks.runner import Task, TaskRunner
from ..theme import Role, em_to_pixels
from ..widgets.controls import make_button
from ..widgets.layouts import make_column, make_row
from ..widgets.typeset_text import TextFrame, get_text_frame, render_text

PATH_ROLE = Qt.ItemDataRole.UserRole
type FileKey = tuple[Path, str | None]
"""A path and its signature."""


def _render_thumbnail(path: Path, frame: TextFrame, progress: Progress) -> tuple[QImage, str]:
    """Return an image of the scene file `path` that fills `frame`, and its title or error message."""
    assert frame.height
    image = QImage(frame.width, frame.height, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    title_height, body = round(3 * frame.font_size), None
    try:
        scene = load(path)
        title = " ".join(truncate_text(get_slide_title(scene), 300).split())
        if scene.view.is_text_page:
            small = replace(frame, font_size=0.45 * frame.font_size, height=None)
            body = render_text([split_paragraphs(scene.note[:500]) or [Paragraph("")]], small)
        else:
            page = replace(build_page("slide", (frame.width, frame.height - title_height)), is_bare=True)
            plots = create_view_plots(scene, page.get_style(is_vector=False), progress)
            body = render_image(build_figure(plots, page), progress)
    except InputError as error:
        title = str(error)
    with QPainter(image) as painter:
        painter.drawImage(
            0, 0, render_text([[Paragraph(parse_user_text(title))]], replace(frame, height=None))
        )
        if body:
            painter.fillRect(0, title_height, frame.width, frame.height, Qt.GlobalColor.white)
            painter.drawImage(0, title_height, body)
    return image, title


class DeckStrip(QWidget):
    """It is shown while `deck` has a directory. `open_page` opens a scene file in the window."""

    def __init__(
        self, deck: DeckController, open_page: Callable[[Path], object], edit_text: Callable[[], object]
    ) -> None:
        super().__init__()
        self.deck, self._open_page, self._edit_text = deck, open_page, edit_text
        self._thumbnails: dict[FileKey, tuple[QIcon, str]] = {}
        self._runner = TaskRunner(self)
        self._runner.result_ready.connect(self._store_thumbnail)
        self._runner.finished.connect(Task.raise_failure)
        self.page_list = pages = QListWidget()
        pages.setFlow(QListWidget.Flow.LeftToRight)
        pages.setSpacing(3)
        pages.viewport().setBackgroundRole(Role.Window)
        pages.setAccessibleName("Pages of the deck")
        pages.setIconSize(QSize(em_to_pixels(self, 11.5), em_to_pixels(self, 7.5)))
        pages.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        pages.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        pages.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        pages.setFixedHeight(pages.iconSize().height() + pages.horizontalScrollBar().sizeHint().height() + 14)
        pages.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        pages.itemActivated.connect(lambda item: open_page(item.data(PATH_ROLE)))
        pages.model().rowsMoved.connect(lambda: QTimer.singleShot(0, self, self._save_order))
        for text, key, run in (
            ("Open", "", open_page),
            ("Replace with the current scene", "", deck.replace_scene),
            ("Duplicate", "Insert", deck.duplicate_scene),
            ("Remove", "Del", deck.remove_scene),
            ("Move left", "Ctrl+Left", lambda _: self._move_page(-1)),
            ("Move right", "Ctrl+Right", lambda _: self._move_page(1)),
        ):
            action = QAction(text, pages, shortcut=QKeySequence(key))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(partial(self._run_on_page, run))
            pages.addAction(action)
        page_button = make_button(
            "Page ", lambda: None, "Open, replace, duplicate, remove or move the selected page"
        )
        page_button.setMenu(QMenu(page_button))
        page_button.menu().addActions(pages.actions())
        page_button.setPopupMode(page_button.ToolButtonPopupMode.InstantPopup)
        buttons = (
            make_button("+ Scene", deck.add_scene, "Add the current scene to the deck"),
            make_button("+ Text", self._add_text_page, "Add a page of text alone"),
            page_button,
            make_button("Close", lambda: deck.set_directory(None), "Close the deck"),
        )
        for button in buttons:
            button.setMinimumWidth(em_to_pixels(self, 5.5))
        self.setLayout(make_row(pages, make_column(*buttons, None, spacing=2), margin=4))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def subscribe_to_deck(self) -> None:
        """Start updating. The strip must have a parent, or showing it would open a window."""
        self.deck.changed.connect(self._list_pages)
        store = self.deck.store
        store.subscribe(
            self,
            lambda: (store.document.path, store.document.file_signature),
            lambda: self._list_pages(store.document.path),
        )

    @property
    def paths(self) -> list[Path]:
        """The scene files, in the order shown."""
        return [self.page_list.item(row).data(PATH_ROLE) for row in range(self.page_list.count())]

    def _run_on_page(self, run: Callable[[Path], object]) -> None:
        if self.page_list.currentRow() >= 0:
            run(self.paths[self.page_list.currentRow()])

    def _add_text_page(self) -> None:
        if path := self.deck.add_text_page():
            self._open_page(path)
            if self.deck.store.document.path == path:
                self._edit_text()

    def _save_order(self) -> None:
        self.deck.save_order(self.paths)

    def _move_page(self, offset: int) -> None:
        paths, row = self.paths, self.page_list.currentRow()
        if 0 <= row + offset < len(paths):
            paths.insert(row + offset, paths.pop(row))
            self.deck.save_order(paths)

    def _list_pages(self, selected_path: Path | None) -> None:
        """Show the deck's files, select `selected_path` if there is one, and draw missing thumbnails."""
        pages, paths, row = self.page_list, list[Path](), self.page_list.currentRow()
        with suppress(InputError):  # the directory is gone, which the next command reports
            paths = list_scene_paths(self.deck.directory) if self.deck.directory else []
        if selected_path not in paths:
            selected_path = self.paths[row] if row >= 0 else None
        if paths != self.paths:
            scroll_position = pages.horizontalScrollBar().value()
            pages.clear()
            for path in paths:
                item = QListWidgetItem(pages)
                item.setData(PATH_ROLE, path)
                item.setSizeHint(pages.iconSize() + QSize(8, 4))
            pages.horizontalScrollBar().setValue(scroll_position)
        pages.setCurrentRow(
            paths.index(selected_path) if selected_path in paths else min(row, len(paths) - 1)
        )
        self.setHidden(self.deck.directory is None)
        keys = [(path, get_file_signature(path)) for path in paths]
        self._thumbnails = {key: self._thumbnails[key] for key in keys if key in self._thumbnails}
        for key in self._thumbnails:
            self._show_thumbnail(key)
        if missing_keys := [key for key in keys if key not in self._thumbnails]:
            self._draw_thumbnails(missing_keys)

    def _draw_thumbnails(self, keys: list[FileKey]) -> None:
        frame = get_text_frame(self, has_height=True)
        size = (
            self.page_list.iconSize() * frame.pixel_ratio * 2
        )  # oversampled, since lines have a least width
        frame = TextFrame(frame.font, 1.6 * frame.font_size, False, "#000000", "#505050", *size.toTuple(), 1)

        def render_thumbnails(progress: Progress) -> Iterator[tuple[FileKey, QImage, str]]:
            return ((key, *_render_thumbnail(key[0], frame, progress)) for key in keys)

        self._runner.submit(render_thumbnails)

    def _store_thumbnail(self, _: object, result: tuple[FileKey, QImage, str]) -> None:
        key, image, title = result
        icon = QIcon(pixmap := QPixmap.fromImage(image))
        icon.addPixmap(pixmap, QIcon.Mode.Selected)  # untinted
        self._thumbnails[key] = icon, title
        self._show_thumbnail(key)

    def _show_thumbnail(self, key: FileKey) -> None:
        if key[0] in (paths := self.paths):
            item, (icon, title) = self.page_list.item(paths.index(key[0])), self._thumbnails[key]
            item.setIcon(icon)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, title)
            item.setToolTip(f"<p>{escape(escape_control_characters(key[0].name))}</p>")
