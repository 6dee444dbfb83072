"""The types of the action table's entries."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Protocol

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QTabWidget, QWidget

from .controllers.documents import DocumentController
from .controllers.lectures import LectureController
from .panels.classes import ClassesPanel
from .plot.plot_panel import PlotPanel
from .plot.plot_view import PlotView
from .store import Store


class CommandTarget(Protocol):
    """The part of the main window that commands use."""

    store: Store
    documents: DocumentController
    lectures: LectureController
    plot_panel: PlotPanel
    classes_panel: ClassesPanel
    answer_tabs: QTabWidget

    def window(self) -> QWidget: ...
    def show_tab(self, index: int) -> None: ...
    def focus_point_entry(self) -> None: ...
    def focus_classes(self) -> None: ...
    def start_presentation(self) -> None: ...


@dataclass(frozen=True)
class Command[T]:
    """One command. Its functions receive a target of type T.

    Attributes:
        keys: A standard key, or shortcuts separated by spaces. A laptop may lack the function keys.
        role: Moves the command to the application menu of macOS. Without it, Qt would guess from `text`.
        is_checked: Makes the command checkable.
        get_suffix: Returns words to append to `text`. The command is disabled while there are none.
        is_applicable: Whether menus show the command. Its keys always work, so that it can explain itself.
        toolbar_text: Replaces `text` on the toolbar.
    """

    text: str
    run: Callable[[T], object]
    keys: str | QKeySequence.StandardKey = ""
    _: KW_ONLY
    role: QAction.MenuRole = QAction.MenuRole.NoRole
    tooltip: str = ""
    is_checked: Callable[[T], bool] | None = None
    get_suffix: Callable[[T], str] | None = None
    is_applicable: Callable[[T], bool] = lambda target: True
    toolbar_text: str = ""


class WindowCommand(Command[CommandTarget]):
    """Its keys work anywhere in the main window."""


@dataclass(frozen=True, kw_only=True)
class PlotCommand(Command[PlotView]):
    """Its keys work while a plot has the focus, and in a presentation if `is_on_slides`."""

    is_on_slides: bool = True


@dataclass(frozen=True)
class Menu:
    """A submenu, shown if `is_applicable` is true of it and of some entry.

    If `entries` is a function, it is called each time the menu opens.
    """

    title: str
    entries: list[Entry] | Callable[[], Iterable[Entry]]
    _: KW_ONLY
    is_exclusive: bool = False
    is_applicable: Callable[[Store], bool] = lambda store: True


type Entry = WindowCommand | PlotCommand | Menu | None
SEPARATOR = None
