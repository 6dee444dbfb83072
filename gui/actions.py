"""The action table: the entries of the menu bar and of the toolbar, with their keys."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from quadrica.model.document import edits
from quadrica.model.formatting import escape_control_characters
from quadrica.model.io.scenes.examples import EXAMPLE_GROUPS, load_example

from .commands import SEPARATOR, CommandTarget, Entry, Menu, PlotCommand, WindowCommand
from .controllers import editing
from .controllers.painting import toggle_painting
from .plot.title_bar import edit_title
from .plot_actions import (
    BESIDE_MENU,
    CASE_MENU,
    CONTEXT_ENTRIES,
    PLOT_MENU,
    RESET_VIEW,
    RULE_MENU,
    count_features,
    make_choice_menu,
)
from .store import Store
from .theme import THEMES, get_saved_theme, select_theme
from .widgets.controls import escape_mnemonics
from .widgets.copying import COPY_FORMATS, REPORT_PARTS, copy_report
lazy from .controllers.reports import save_solution, write_report
lazy from .controllers.rows import choose_columns, choose_test_set, save_results
lazy from .controllers.sampling import draw_new_sample, draw_next_sample
lazy from .controllers.variants import make_variant_deck, open_new_variant
lazy from .dialogs.files import get_recent_files
lazy from .dialogs.help import show_about, show_help

MenuRole, StandardKey = QAction.MenuRole, QKeySequence.StandardKey
ANSWER_TAB_TITLES = ("Points", "Boundaries", "Error", "Data", "Rows")


def _has_rows(window: CommandTarget) -> bool:
    return bool(window.store.scene.rows)


def _make_tab_command(index: int, title: str) -> Entry:
    return WindowCommand(
        f"{title} tab",
        lambda window: window.show_tab(index),
        f"Ctrl+{index + 1}",
        is_applicable=lambda window: window.answer_tabs.isTabVisible(index),
    )


def _make_panel_command(text: str, get_panel: Callable[[CommandTarget], QWidget], key: str) -> Entry:
    return WindowCommand(
        text,
        lambda window: get_panel(window).setHidden(get_panel(window).isVisible()),
        key,
        is_checked=lambda window: get_panel(window).isVisible(),
    )


def _list_copy_commands(part: str) -> list[Entry]:
    def make_command(format_name: str) -> Entry:
        return WindowCommand(
            f"{part.capitalize()} as {format_name}",
            lambda window: copy_report(window.window(), window.store, part, format_name),
            is_applicable=lambda window: part != "analysis" or _has_rows(window),
        )

    return [*map(make_command, COPY_FORMATS), SEPARATOR]


def _iterate_recent_file_commands() -> Iterator[Entry]:
    for path in get_recent_files():
        text = escape_mnemonics(escape_control_characters(str(path)))
        yield WindowCommand(text, partial(lambda path, window: window.documents.open_file(path), path))


@cache
def _list_example_commands(group: str) -> list[Entry]:
    def make_command(name: str) -> Entry:
        scene = load_example(name)
        return WindowCommand(
            scene.title, lambda window: window.documents.open_example(name), tooltip=scene.note
        )

    return [make_command(name) for name in EXAMPLE_GROUPS[group]]


def _get_undo_label(window: CommandTarget) -> str:
    return "typing" if window.store.problems.has_invalid_input else window.store.history.undo_label.lower()


def _practise_variant(window: CommandTarget) -> None:
    open_new_variant(window.window(), window.store)
    window.plot_panel.plot.setFocus()  # for the key that shows the answers


_UNDO = WindowCommand(
    "&Undo", lambda window: window.store.undo(), StandardKey.Undo, get_suffix=_get_undo_label
)
_REDO = WindowCommand(
    "&Redo",
    lambda window: window.store.redo(),
    "Ctrl+Shift+Z Ctrl+Y",
    get_suffix=lambda window: window.store.history.redo_label.lower(),
)
_EXPORT = WindowCommand(
    "&Export the figure…", lambda window: window.documents.export_figure(), "Ctrl+E", toolbar_text="Export…"
)
_FILE_ENTRIES: list[Entry] = [
    WindowCommand("&New", lambda window: window.documents.open_default_scene(), StandardKey.New),
    WindowCommand("&Open a scene or table…", lambda window: window.documents.open_file(), StandardKey.Open),
    Menu("Open &recent", _iterate_recent_file_commands, is_applicable=lambda _: bool(get_recent_files())),
    SEPARATOR,
    WindowCommand("&Save", lambda window: window.documents.save(), StandardKey.Save),
    WindowCommand("Save &as…", lambda window: window.documents.save(choose_path=True), "Ctrl+Shift+S"),
    WindowCommand(
        "Save a &copy without the rows…",
        lambda window: window.documents.save_without_rows(),
        is_applicable=_has_rows,
    ),
    SEPARATOR,
    _EXPORT,
    WindowCommand("Save a so&lution…", lambda window: save_solution(window.window(), window.store)),
    Menu(
        "&Write a report",
        [
            WindowCommand("As &HTML…", lambda window: write_report(window.window(), window.store, "html")),
            WindowCommand("As &PDF…", lambda window: write_report(window.window(), window.store, "pdf")),
        ],
    ),
    SEPARATOR,
    WindowCommand("&Quit", lambda window: window.window().close(), "Ctrl+Q", role=MenuRole.QuitRole),
]
_SELECTION_ENTRIES: list[Entry] = [
    PlotCommand("Select the next mean or point", lambda plot: editing.select_next(plot.store), "N"),
    PlotCommand("Place the selected mean", lambda plot: plot.start_placing_mean(), "M"),
    PlotCommand("Delete the selection", lambda plot: editing.delete_selected(plot.store), "Del Backspace"),
]
_EDIT_ENTRIES: list[Entry] = [
    _UNDO,
    _REDO,
    SEPARATOR,
    WindowCommand("Copy &image", lambda window: window.documents.copy_image(), "Ctrl+Shift+C"),
    Menu("&Copy as text or LaTeX", [entry for part in REPORT_PARTS for entry in _list_copy_commands(part)]),
    SEPARATOR,
    CASE_MENU,
    RULE_MENU,
    WindowCommand("&Equal priors", lambda window: window.classes_panel.set_equal_priors()),
    SEPARATOR,
    WindowCommand("Type a test &point", lambda window: window.focus_point_entry(), "Ctrl+T"),
    WindowCommand("&Add a class", lambda window: editing.add_class(window.store), "Ctrl+K"),
    WindowCommand(
        "Add a &feature",
        lambda window: window.store.try_edit("Add feature", edits.add_features),
        "Ctrl+D",
        is_applicable=lambda window: not window.store.scene.data,
    ),
    WindowCommand(
        "Re&move a feature",
        lambda window: window.classes_panel.features.remove_feature(),
        "Ctrl+Shift+D",
        is_applicable=lambda window: count_features(window) > 1,
    ),
    Menu("Selectio&n", _SELECTION_ENTRIES),
]
_FOCUS_ENTRIES: list[Entry] = [
    WindowCommand("Plot", lambda window: window.plot_panel.plot.setFocus(), "Ctrl+G"),
    WindowCommand("Classes", lambda window: window.focus_classes(), "Ctrl+L"),
    *(_make_tab_command(*pair) for pair in enumerate(ANSWER_TAB_TITLES)),
]
_VIEW_ENTRIES: list[Entry] = [
    PLOT_MENU,
    BESIDE_MENU,
    SEPARATOR,
    *CONTEXT_ENTRIES,
    SEPARATOR,
    Menu("&Go to", _FOCUS_ENTRIES),
    Menu(
        "Sid&e panels",
        [
            _make_panel_command("Classes panel", lambda window: window.classes_panel, "F9 Ctrl+9"),
            _make_panel_command("Answers panel", lambda window: window.answer_tabs, "F10 Ctrl+0"),
        ],
    ),
    make_choice_menu(
        "&Digits",
        {None: "Automatic"} | {count: str(count) for count in (2, 3, 4, 5, 6, 8, 10, 12)},
        lambda store: store.digit_count,
        Store.set_digit_count,
    ),
    make_choice_menu(
        "&Theme",
        {theme: theme.capitalize() for theme in THEMES},
        lambda _: get_saved_theme(),
        lambda _, theme: select_theme(theme),
    ),
]
_TABLE_ENTRIES: list[Entry] = [
    WindowCommand("&Paste a table", lambda window: window.documents.tables.paste_table(), "Ctrl+Shift+V"),
    WindowCommand(
        "&Type training points…",
        lambda window: window.documents.tables.type_training_points(),
        "Ctrl+Shift+T",
    ),
    WindowCommand("Sa&mple from the classes…", lambda window: draw_new_sample(window.window(), window.store)),
    PlotCommand(
        "Sample &again",
        lambda plot: draw_next_sample(plot, plot.store),
        "R",
        is_applicable=lambda plot: plot.store.scene.has_sample,
    ),
    PlotCommand(
        "Pa&int rows",
        lambda plot: toggle_painting(plot.store),
        "B",
        is_checked=lambda plot: plot.store.is_painting,
        is_on_slides=False,
    ),
    SEPARATOR,
    WindowCommand(
        "C&olumns…", lambda window: choose_columns(window.window(), window.store), is_applicable=_has_rows
    ),
    WindowCommand(
        "Test &set…", lambda window: choose_test_set(window.window(), window.store), is_applicable=_has_rows
    ),
    SEPARATOR,
    WindowCommand("&Classify a table…", lambda window: window.documents.tables.classify()),
    WindowCommand(
        "Save the &data as CSV…", lambda window: window.documents.tables.save_data(), is_applicable=_has_rows
    ),
    WindowCommand(
        "Save the &results of the rows…",
        lambda window: save_results(window.window(), window.store),
        is_applicable=_has_rows,
    ),
]
_DECK_EXPORT_ENTRIES: list[Entry] = [
    WindowCommand("Hand-out with &answers…", lambda window: window.lectures.export_handout(has_answers=True)),
    WindowCommand(
        "Hand-out &without answers…", lambda window: window.lectures.export_handout(has_answers=False)
    ),
    WindowCommand("Exercise &sheets…", lambda window: window.lectures.export_exercises(has_answers=False)),
    WindowCommand("Exercise &keys…", lambda window: window.lectures.export_exercises(has_answers=True)),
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
    Menu("&Export the deck", _DECK_EXPORT_ENTRIES),
]
_HELP_ENTRIES: list[Entry] = [
    WindowCommand("Gestures and keys", lambda window: show_help(window.window(), "gestures"), "F1 Ctrl+/"),
    WindowCommand("Theory", lambda window: show_help(window.window(), "theory"), "Shift+F1"),
    WindowCommand("&About", lambda window: show_about(window.window()), role=MenuRole.AboutRole),
]
ACTION_TABLE = [
    Menu("&File", _FILE_ENTRIES),
    Menu("&Edit", _EDIT_ENTRIES),
    Menu("&View", _VIEW_ENTRIES),
    Menu("&Table", _TABLE_ENTRIES),
    Menu("E&xamples", [Menu(group, partial(_list_example_commands, group)) for group in EXAMPLE_GROUPS]),
    Menu("&Lecture", _LECTURE_ENTRIES),
    Menu("&Help", _HELP_ENTRIES),
]
TOOLBAR_CHOICES = (CASE_MENU, RULE_MENU, PLOT_MENU, BESIDE_MENU)
TOOLBAR_COMMANDS = (RESET_VIEW, _UNDO, _REDO, _EXPORT)
