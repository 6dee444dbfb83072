"""The action table: every command of the menus, the toolbar and the plot's keys, one entry each."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cache, partial
from typing import Any, Literal, Protocol

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QTabWidget, QWidget

from quadrica.model.document import edits
from quadrica.model.document.view import LAYERS
from quadrica.model.formatting import escape_control_characters
from quadrica.model.io.scenes.examples import EXAMPLE_GROUPS, load_example
from quadrica.model.rules.families import RULE_TITLES
from quadrica.model.stats.cases import CASES, Case

from .controllers import editing
from .controllers.documents import DocumentController
from .controllers.fitting import switch_case
from .controllers.lectures import LectureController
from .controllers.painting import toggle_painting
from .controllers.reports import save_solution, write_report
from .controllers.rows import choose_columns, choose_test_set, save_results
from .controllers.sampling import draw_new_sample, draw_next_sample
from .controllers.variants import make_variant_deck, open_new_variant
from .dialogs.files import get_recent_files
from .dialogs.help import show_about, show_help
from .dialogs.limits import edit_limits
from .panels.classes import ClassesPanel
from .plot.plot_panel import PLOT_TITLES, SECOND_PLOT_TITLES, SHADES, PlotPanel
from .plot.plot_view import PlotView
from .plot.title_bar import edit_title
from .plot.tools.direction import set_direction, turn_direction
from .plot.tools.rotate import toggle_translucency
from .store import Store
from .theme import THEMES, get_saved_theme, select_theme
from .widgets.controls import escape_mnemonics
from .widgets.copying import COPY_FORMATS, REPORT_PARTS, copy_report

MenuRole, StandardKey = QAction.MenuRole, QKeySequence.StandardKey
ANSWER_TAB_TITLES = ("Points", "Boundaries", "Error", "Data", "Rows")
type ToolbarGroup = Literal["cases", "history", "output"]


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
        toolbar: The group of the toolbar that shows the command, as `toolbar_text` if that is given.
    """

    text: str
    run: Callable[[T], object]
    keys: str | QKeySequence.StandardKey = ""
    _: KW_ONLY
    role: QAction.MenuRole = QAction.MenuRole.NoRole
    tooltip: str = ""
    is_checked: Callable[[T], bool] | None = None
    get_suffix: Callable[[T], str] | None = None
    toolbar: ToolbarGroup | None = None
    toolbar_text: str = ""


class WindowCommand(Command[CommandTarget]):
    """Its keys work anywhere in the main window."""


@dataclass(frozen=True, kw_only=True)
class PlotCommand(Command[PlotView]):
    """Its keys work while a plot has the focus, and in a presentation if `is_on_slides`."""

    is_on_slides: bool = True


@dataclass(frozen=True)
class Menu:
    """A submenu. If `entries` is a function, it is called each time the menu opens."""

    title: str
    entries: list[Entry] | Callable[[], Iterable[Entry]]
    _: KW_ONLY
    is_exclusive: bool = False
    is_enabled: Callable[[], bool] = lambda: True


type Entry = WindowCommand | PlotCommand | Menu | None
SEPARATOR = None


def _make_choice_menu(
    title: str,
    options: Mapping[Any, str],
    get_value: Callable[[Store], object],
    set_value: Callable[[Store, Any], object],
) -> Menu:
    def make_command(value: object, text: str) -> Entry:
        return WindowCommand(
            text,
            lambda window: set_value(window.store, value),
            is_checked=lambda window: get_value(window.store) == value,
        )

    return Menu(title, [make_command(*option) for option in options.items()], is_exclusive=True)


def _make_case_command(key: int, case: Case) -> Entry:
    return PlotCommand(
        f"{case.number or ''}  {case.formula}".strip(),
        lambda plot: switch_case(plot, plot.store, case),
        str(key),
        tooltip=f"{case.description}. Key: {key}",
        is_checked=lambda plot: plot.store.scene.case == case,
        toolbar="cases",
    )


def _make_layer_command(layer: str) -> Entry:
    return WindowCommand(
        layer.capitalize(),
        lambda window: window.store.set_view(layers=window.store.view.layers ^ {layer}),
        is_checked=lambda window: layer in window.store.view.layers,
    )


def _make_tab_command(index: int, title: str) -> Entry:
    return WindowCommand(title, lambda window: window.show_tab(index), f"Ctrl+{index + 1}")


def _make_panel_command(text: str, get_panel: Callable[[CommandTarget], QWidget], key: str) -> Entry:
    return WindowCommand(
        text,
        lambda window: get_panel(window).setHidden(get_panel(window).isVisible()),
        key,
        is_checked=lambda window: get_panel(window).isVisible(),
    )


def _list_copy_commands(part: str) -> list[Entry]:
    def copy(format_name: str, window: CommandTarget) -> None:
        copy_report(window.window(), window.store, part, format_name)

    return [
        *(WindowCommand(f"{part.capitalize()} as {name}", partial(copy, name)) for name in COPY_FORMATS),
        SEPARATOR,
    ]


def _iterate_recent_file_commands() -> Iterator[Entry]:
    for path in get_recent_files():
        text = escape_mnemonics(escape_control_characters(str(path)))
        yield WindowCommand(text, partial(lambda path, window: window.documents.open_file(path), path))


@cache
def _list_example_commands() -> list[Entry]:
    def make_command(name: str) -> Entry:
        scene = load_example(name)
        return WindowCommand(
            scene.title, lambda window: window.documents.open_example(name), tooltip=scene.note
        )

    return [entry for names in EXAMPLE_GROUPS.values() for entry in (*map(make_command, names), SEPARATOR)]


def _get_undo_label(window: CommandTarget) -> str:
    return "typing" if window.store.problems.has_invalid_input else window.store.history.undo_label.lower()


def _practise_variant(window: CommandTarget) -> None:
    open_new_variant(window.window(), window.store)
    window.plot_panel.plot.setFocus()  # for the key that shows the answers


_FILE_ENTRIES: list[Entry] = [
    WindowCommand("&New", lambda window: window.documents.open_default_scene(), StandardKey.New),
    WindowCommand("&Open a scene or table…", lambda window: window.documents.open_file(), StandardKey.Open),
    Menu("Open &recent", _iterate_recent_file_commands, is_enabled=lambda: bool(get_recent_files())),
    WindowCommand("&Paste a table", lambda window: window.documents.tables.paste_table(), "Ctrl+Shift+V"),
    WindowCommand(
        "&Type training points…",
        lambda window: window.documents.tables.type_training_points(),
        "Ctrl+Shift+T",
    ),
    SEPARATOR,
    WindowCommand("&Save", lambda window: window.documents.save(), StandardKey.Save),
    WindowCommand("Save &as…", lambda window: window.documents.save(choose_path=True), "Ctrl+Shift+S"),
    WindowCommand("Save a copy &without the rows…", lambda window: window.documents.save_without_rows()),
    WindowCommand(
        "&Export the figure…",
        lambda window: window.documents.export_figure(),
        "Ctrl+E",
        toolbar="output",
        toolbar_text="Export…",
    ),
    WindowCommand("Save a so&lution…", lambda window: save_solution(window.window(), window.store)),
    Menu(
        "&Write a report",
        [
            WindowCommand("As &HTML…", lambda window: write_report(window.window(), window.store, "html")),
            WindowCommand("As &PDF…", lambda window: write_report(window.window(), window.store, "pdf")),
        ],
    ),
    SEPARATOR,
    WindowCommand("&Classify a table…", lambda window: window.documents.tables.classify()),
    WindowCommand("Sa&mple from the classes…", lambda window: draw_new_sample(window.window(), window.store)),
    PlotCommand("Sample again", lambda plot: draw_next_sample(plot, plot.store), "R"),
    WindowCommand("Save the &data as CSV…", lambda window: window.documents.tables.save_data()),
    WindowCommand(
        "Save the results of the rows…", lambda window: save_results(window.window(), window.store)
    ),
    SEPARATOR,
    WindowCommand("&Quit", lambda window: window.window().close(), "Ctrl+Q", role=MenuRole.QuitRole),
]
_EDIT_ENTRIES: list[Entry] = [
    WindowCommand(
        "&Undo",
        lambda window: window.store.undo(),
        StandardKey.Undo,
        get_suffix=_get_undo_label,
        toolbar="history",
        toolbar_text="Undo",
    ),
    WindowCommand(
        "&Redo",
        lambda window: window.store.redo(),
        "Ctrl+Shift+Z Ctrl+Y",
        get_suffix=lambda window: window.store.history.redo_label.lower(),
        toolbar="history",
        toolbar_text="Redo",
    ),
    SEPARATOR,
    WindowCommand("Copy &image", lambda window: window.documents.copy_image(), "Ctrl+Shift+C"),
    Menu("&Copy as text or LaTeX", [entry for part in REPORT_PARTS for entry in _list_copy_commands(part)]),
    SEPARATOR,
    Menu("Ca&se", [_make_case_command(*pair) for pair in enumerate(CASES, start=1)], is_exclusive=True),
    _make_choice_menu("Ru&le", RULE_TITLES, lambda store: store.scene.rule.name, editing.set_rule),
    WindowCommand("Add a c&lass", lambda window: editing.add_class(window.store), "Ctrl+K"),
    WindowCommand(
        "Add a &feature", lambda window: window.store.try_edit("Add feature", edits.add_features), "Ctrl+D"
    ),
    WindowCommand(
        "Remove a feature", lambda window: window.classes_panel.features.remove_feature(), "Ctrl+Shift+D"
    ),
    WindowCommand("&Equal priors", lambda window: window.classes_panel.set_equal_priors()),
    Menu(
        "R&ows",
        [
            PlotCommand(
                "Paint rows",
                lambda plot: toggle_painting(plot.store),
                "B",
                is_checked=lambda plot: plot.store.is_painting,
                is_on_slides=False,
            ),
            WindowCommand("Columns…", lambda window: choose_columns(window.window(), window.store)),
            WindowCommand("Test set…", lambda window: choose_test_set(window.window(), window.store)),
        ],
    ),
    SEPARATOR,
    WindowCommand("Type a test &point", lambda window: window.focus_point_entry(), "Ctrl+T"),
    WindowCommand("Go to the classes", lambda window: window.focus_classes(), "Ctrl+L"),
    WindowCommand("Go to the plot", lambda window: window.plot_panel.plot.setFocus(), "Ctrl+G"),
    PlotCommand("Select the next mean or point", lambda plot: editing.select_next(plot.store), "N"),
    PlotCommand("Place the selected mean", lambda plot: plot.start_placing_mean(), "M"),
    PlotCommand("Delete the selection", lambda plot: editing.delete_selected(plot.store), "Del Backspace"),
]
_VIEW_ENTRIES: list[Entry] = [
    _make_choice_menu(
        "Pl&ot", PLOT_TITLES, lambda store: store.view.plot, lambda store, name: store.set_view(plot=name)
    ),
    _make_choice_menu(
        "&Beside",
        SECOND_PLOT_TITLES,
        lambda store: store.view.beside,
        lambda store, name: store.set_view(beside=name),
    ),
    PlotCommand("Fit", lambda plot: plot.tool.fit_view(), "F"),
    PlotCommand("Zoom out ×8 and back", lambda plot: plot.tool.toggle_zoom_out(), "Z"),
    PlotCommand("Zoom in one step", lambda plot: plot.tool.zoom(1 / 1.5), "+ ="),
    PlotCommand("Zoom out one step", lambda plot: plot.tool.zoom(1.5), "-"),
    PlotCommand("Axis limits…", lambda plot: edit_limits(plot, plot.store, plot.get_feature_limits()), "L"),
    WindowCommand(
        "&Equal axes (1:1)",
        lambda window: window.plot_panel.toggle_equal_axes(),
        is_checked=lambda window: bool(window.store.view.equal_axes),
    ),
    SEPARATOR,
    _make_choice_menu(
        "&Shade", SHADES, lambda store: store.view.shade, lambda store, shade: store.set_view(shade=shade)
    ),
    WindowCommand(
        "Translucent densities",
        lambda window: toggle_translucency(window.store),
        is_checked=lambda window: window.store.view.translucent,
    ),
    Menu(
        "&Direction of the projection",
        [
            PlotCommand("Fisher's direction", lambda plot: set_direction(plot.store, "fisher"), "J"),
            PlotCommand("Line of the means", lambda plot: set_direction(plot.store, "means"), "Shift+J"),
            PlotCommand("Turn anticlockwise", lambda plot: turn_direction(plot.store, 5), "O"),
            PlotCommand("Turn clockwise", lambda plot: turn_direction(plot.store, -5), "Shift+O"),
        ],
    ),
    Menu(
        "&Layers",
        [
            *map(_make_layer_command, LAYERS),
            SEPARATOR,
            WindowCommand(
                "Learning curves of all cases",
                lambda window: window.store.set_view(all_cases=not window.store.view.all_cases),
                is_checked=lambda window: window.store.view.all_cases,
            ),
        ],
    ),
    _make_choice_menu(
        "&Compare with",
        dict([(None, "No other rule"), *RULE_TITLES.items()]),
        lambda store: store.view.compare,
        editing.set_comparison,
    ),
    PlotCommand(
        "Pin the boundary",
        lambda plot: editing.toggle_pin(plot.store),
        "P",
        is_checked=lambda plot: bool(plot.store.scene.pinned),
    ),
    PlotCommand("Play from the pinned scene", lambda plot: plot.play_requested.emit(), "G"),
    SEPARATOR,
    *(_make_tab_command(*pair) for pair in enumerate(ANSWER_TAB_TITLES)),
    _make_panel_command("Classes panel", lambda window: window.classes_panel, "F9 Ctrl+9"),
    _make_panel_command("Answers panel", lambda window: window.answer_tabs, "F10 Ctrl+0"),
    _make_choice_menu(
        "&Digits",
        {None: "Automatic"} | {count: str(count) for count in (2, 3, 4, 5, 6, 8, 10, 12)},
        lambda store: store.digit_count,
        Store.set_digit_count,
    ),
    _make_choice_menu(
        "&Theme",
        {theme: theme.capitalize() for theme in THEMES},
        lambda _: get_saved_theme(),
        lambda _, theme: select_theme(theme),
    ),
]
_LECTURE_ENTRIES: list[Entry] = [
    WindowCommand("&Present this scene", lambda window: window.start_presentation(), "F5 Ctrl+Return"),
    WindowCommand("Present the &built-in lecture", lambda window: window.lectures.present_lecture()),
    WindowCommand(
        "Present the &deck", lambda window: window.lectures.present_deck(), "Shift+F5 Ctrl+Shift+Return"
    ),
    SEPARATOR,
    WindowCommand("&Title and note…", lambda window: edit_title(window.window(), window.store), "Ctrl+I"),
    SEPARATOR,
    WindowCommand("&New variant", _practise_variant, "Ctrl+R"),
    PlotCommand(
        "&Hide the answers",
        lambda plot: plot.store.toggle_answers(),
        "H",
        is_checked=lambda plot: plot.store.hides_answers,
        is_on_slides=False,
    ),
    WindowCommand(
        "&Make variants…", lambda window: make_variant_deck(window.window(), window.store, window.lectures)
    ),
    SEPARATOR,
    WindowCommand("&Open or start a deck…", lambda window: window.lectures.deck.choose_directory()),
    WindowCommand("&Copy the built-in lecture…", lambda window: window.lectures.deck.copy_lecture()),
    WindowCommand("&Add this scene to the deck", lambda window: window.lectures.deck.add_scene()),
    WindowCommand(
        "&Export a hand-out with answers…", lambda window: window.lectures.export_handout(has_answers=True)
    ),
    WindowCommand(
        "Export a hand-out &without answers…",
        lambda window: window.lectures.export_handout(has_answers=False),
    ),
    WindowCommand(
        "Export exercise &sheets…", lambda window: window.lectures.export_exercises(has_answers=False)
    ),
    WindowCommand(
        "Export exercise &keys…", lambda window: window.lectures.export_exercises(has_answers=True)
    ),
]
_HELP_ENTRIES: list[Entry] = [
    WindowCommand("Gestures and keys", lambda window: show_help(window.window(), "gestures"), "F1 Ctrl+/"),
    WindowCommand("Theory", lambda window: show_help(window.window(), "theory"), "Shift+F1"),
    WindowCommand("&About", lambda window: show_about(window.window()), role=MenuRole.AboutRole),
]
ACTION_TABLE: list[Entry] = [
    Menu("&File", _FILE_ENTRIES),
    Menu("&Edit", _EDIT_ENTRIES),
    Menu("&View", _VIEW_ENTRIES),
    Menu("E&xamples", _list_example_commands),
    Menu("&Lecture", _LECTURE_ENTRIES),
    Menu("&Help", _HELP_ENTRIES),
]
