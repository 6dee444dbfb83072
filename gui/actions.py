"""The action table: every command of the menus, the toolbar and the plot's keys, one entry each."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from quadrica.model.document import edits
from quadrica.model.document.view import LAYERS
from quadrica.model.formatting import escape_control_characters
from quadrica.model.io.scenes.examples import EXAMPLE_GROUPS, load_example
from quadrica.model.plots.registry import PLOT_TYPES
from quadrica.model.reports.notation import format_case_name
from quadrica.model.rules.families import RULE_TITLES, list_rule_names
from quadrica.model.stats.cases import CASES, Case, get_case

from .commands import SEPARATOR, CommandTarget, Entry, Menu, PlotCommand, WindowCommand
from .controllers import editing
from .controllers.fitting import switch_case
from .controllers.painting import toggle_painting
from .plot.plot_view import PlotView
from .plot.title_bar import edit_title
from .plot.tools.direction import set_direction, turn_direction
from .plot.tools.rotate import toggle_translucency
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
lazy from .dialogs.limits import edit_limits

MenuRole, StandardKey = QAction.MenuRole, QKeySequence.StandardKey
ANSWER_TAB_TITLES = ("Points", "Boundaries", "Error", "Data", "Rows")
PLOT_TITLES = frozendict({name: plot_type.title for name, plot_type in PLOT_TYPES.items()})
SHADE_TITLES = frozendict(regions="Flat", posterior="Posterior", density="Density")
ZOOMABLE_PLOTS = ("regions", "surface", "space", "likelihood", "likelihood-ratio")


def _count_features(target: CommandTarget | PlotView) -> int:
    return len(target.store.scene.features)


def _has_rows(window: CommandTarget) -> bool:
    return bool(window.store.scene.rows)


def _is_zoomable(plot: PlotView) -> bool:
    return getattr(plot.store.view, plot.slot) in ZOOMABLE_PLOTS


def _is_plot_offered(store: Store, name: str | None) -> bool:
    return name is None or PLOT_TYPES[name].is_applicable(store.scene)


def _is_rule_offered(store: Store, name: str | None) -> bool:
    if name == "naive-bayes":  # with one feature it equals the Bayes rule
        return len(store.scene.features) > 1
    return name is None or name in list_rule_names(len(store.scene.classes))


def _make_choice_menu(
    title: str,
    options: Mapping[Any, str],
    get_value: Callable[[Store], object],
    set_value: Callable[[Store, Any], object],
    is_offered: Callable[[Store, Any], bool] = lambda store, value: True,
) -> Menu:
    """Return a menu of `options`. It shows the current value, and those for which `is_offered` is true."""

    def make_command(value: object, text: str) -> Entry:
        return PlotCommand(
            text,
            lambda plot: set_value(plot.store, value),
            is_checked=lambda plot: get_value(plot.store) == value,
            is_applicable=lambda plot: get_value(plot.store) == value or is_offered(plot.store, value),
        )

    return Menu(title, [make_command(*option) for option in options.items()], is_exclusive=True)


def _make_case_command(key: int, case: Case) -> Entry:
    return PlotCommand(
        f"{key}  {format_case_name(case)}",
        lambda plot: switch_case(plot, plot.store, case),
        str(key),
        tooltip=f"{case.description}. Key: {key}",
        is_checked=lambda plot: plot.store.scene.case == case and _count_features(plot) > 1,
        is_applicable=lambda plot: _count_features(plot) > 1,
    )


def _make_variance_command(text: str, is_shared: bool) -> Entry:
    """With one feature, the cases differ only in whether the variance is shared."""
    return PlotCommand(
        text,
        lambda plot: switch_case(plot, plot.store, get_case(is_shared, "full")),
        is_checked=lambda plot: plot.store.scene.case.shared == is_shared and _count_features(plot) == 1,
        is_applicable=lambda plot: _count_features(plot) == 1,
    )


def _make_layer_command(layer: str) -> Entry:
    return PlotCommand(
        layer.capitalize(),
        lambda plot: plot.store.set_view(layers=plot.store.view.layers ^ {layer}),
        is_checked=lambda plot: layer in plot.store.view.layers,
        is_applicable=lambda plot: layer not in ("data", "rings") or bool(plot.store.scene.rows),
    )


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


_CASE_MENU = Menu(
    "Ca&se",
    [
        *(_make_case_command(*pair) for pair in enumerate(CASES, start=1)),
        _make_variance_command("3  shared σ² (LDA)", is_shared=True),
        _make_variance_command("5  own σᵢ² (QDA)", is_shared=False),
    ],
    is_exclusive=True,
)
_RULE_MENU = _make_choice_menu(
    "Ru&le", RULE_TITLES, lambda store: store.scene.rule.name, editing.set_rule, _is_rule_offered
)
_PLOT_MENU = _make_choice_menu(
    "Pl&ot",
    PLOT_TITLES,
    lambda store: store.view.plot,
    lambda store, name: store.set_view(plot=name),
    _is_plot_offered,
)
_BESIDE_MENU = _make_choice_menu(
    "&Beside",
    dict([(None, "Nothing"), *PLOT_TITLES.items()]),
    lambda store: store.view.beside,
    lambda store, name: store.set_view(beside=name),
    lambda store, name: name != store.view.plot and _is_plot_offered(store, name),
)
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
_RESET_VIEW = PlotCommand(
    "&Reset the view",
    lambda plot: plot.tool.fit_view(),
    "F",
    tooltip="Undo all panning, zooming and rotation. Key: F",
    is_applicable=_is_zoomable,
    toolbar_text="Reset view",
)
_ZOOM_ENTRIES: list[Entry] = [
    PlotCommand("Out ×8 and back", lambda plot: plot.tool.toggle_zoom_out(), "Z", is_applicable=_is_zoomable),
    PlotCommand("In", lambda plot: plot.tool.zoom(1 / 1.5), "+ =", is_applicable=_is_zoomable),
    PlotCommand("Out", lambda plot: plot.tool.zoom(1.5), "-", is_applicable=_is_zoomable),
    PlotCommand(
        "Axis &limits…",
        lambda plot: edit_limits(plot, plot.store, plot.get_feature_limits()),
        "L",
        is_applicable=_is_zoomable,
    ),
    PlotCommand(
        "&Equal axes (1:1)",
        lambda plot: plot.store.set_view(equal_axes=not plot.store.view.equal_axes),
        is_checked=lambda plot: bool(plot.store.view.equal_axes),
        is_applicable=lambda plot: _is_zoomable(plot) and _count_features(plot) > 1,
    ),
]
_DIRECTION_ENTRIES: list[Entry] = [
    PlotCommand("Fisher's direction", lambda plot: set_direction(plot.store, "fisher"), "J"),
    PlotCommand("Line of the means", lambda plot: set_direction(plot.store, "means"), "Shift+J"),
    *(
        PlotCommand(
            text,
            partial(lambda degrees, plot: turn_direction(plot.store, degrees), degrees),
            key,
            is_applicable=lambda plot: _count_features(plot) == 2,
        )
        for text, degrees, key in (("Turn anticlockwise", 5, "O"), ("Turn clockwise", -5, "Shift+O"))
    ),
]
CONTEXT_ENTRIES: list[Entry] = [
    _RESET_VIEW,
    Menu("&Zoom", _ZOOM_ENTRIES),
    replace(
        _make_choice_menu(
            "&Shade",
            SHADE_TITLES,
            lambda store: store.view.shade,
            lambda store, shade: store.set_view(shade=shade),
            lambda store, shade: shade != "density" or len(store.scene.features) > 1,
        ),
        is_applicable=lambda store: any(map(store.view.shows_plot, ("regions", "surface"))),
    ),
    Menu("&Layers", [*map(_make_layer_command, LAYERS)]),
    Menu("D&irection", _DIRECTION_ENTRIES, is_applicable=lambda store: store.view.shows_plot("projection")),
    PlotCommand(
        "Tra&nslucent densities",
        lambda plot: toggle_translucency(plot.store),
        is_checked=lambda plot: plot.store.view.translucent,
        is_applicable=lambda plot: plot.store.view.shows_plot("surface"),
    ),
    PlotCommand(
        "Learning curves of &all cases",
        lambda plot: plot.store.set_view(all_cases=not plot.store.view.all_cases),
        is_checked=lambda plot: plot.store.view.all_cases,
        is_applicable=lambda plot: plot.store.view.shows_plot("learning-curve"),
    ),
    SEPARATOR,
    _make_choice_menu(
        "&Compare with",
        dict([(None, "No other rule"), *RULE_TITLES.items()]),
        lambda store: store.view.compare,
        editing.set_comparison,
        _is_rule_offered,
    ),
    PlotCommand(
        "&Pin the boundary",
        lambda plot: editing.toggle_pin(plot.store),
        "P",
        is_checked=lambda plot: bool(plot.store.scene.pinned),
    ),
    PlotCommand(
        "Pla&y from the pinned scene",
        lambda plot: plot.play_requested.emit(),
        "G",
        is_applicable=lambda plot: bool(plot.store.committed_scene.pinned),
    ),
]
"""Those of the View menu that are also in the context menu of a plot."""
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
    _CASE_MENU,
    _RULE_MENU,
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
        is_applicable=lambda window: _count_features(window) > 1,
    ),
    Menu("Selectio&n", _SELECTION_ENTRIES),
]
_FOCUS_ENTRIES: list[Entry] = [
    WindowCommand("Plot", lambda window: window.plot_panel.plot.setFocus(), "Ctrl+G"),
    WindowCommand("Classes", lambda window: window.focus_classes(), "Ctrl+L"),
    *(_make_tab_command(*pair) for pair in enumerate(ANSWER_TAB_TITLES)),
]
_VIEW_ENTRIES: list[Entry] = [
    _PLOT_MENU,
    _BESIDE_MENU,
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
TOOLBAR_CHOICES = (_CASE_MENU, _RULE_MENU, _PLOT_MENU, _BESIDE_MENU)
TOOLBAR_COMMANDS = (_RESET_VIEW, _UNDO, _REDO, _EXPORT)
