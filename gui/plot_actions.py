"""The commands that choose what a plot shows. The menus, the toolbar and the context menu share them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from quadrica.model.document.view import LAYERS
from quadrica.model.plots.registry import PLOT_TYPES
from quadrica.model.reports.notation import format_case_name
from quadrica.model.rules.families import RULE_TITLES, list_rule_names
from quadrica.model.stats.cases import CASES, Case, get_case

from .commands import SEPARATOR, CommandTarget, Entry, Menu, PlotCommand
from .controllers import editing
from .controllers.fitting import switch_case
from .plot.plot_view import PlotView
from .plot.tools.direction import set_direction, turn_direction
from .plot.tools.rotate import toggle_translucency
from .store import Store
lazy from .dialogs.limits import edit_limits

PLOT_TITLES = frozendict({name: plot_type.title for name, plot_type in PLOT_TYPES.items()})
SHADE_TITLES = frozendict(regions="Flat", posterior="Posterior", density="Density")
ZOOMABLE_PLOTS = ("regions", "surface", "space", "likelihood", "likelihood-ratio")


def count_features(target: CommandTarget | PlotView) -> int:
    return len(target.store.scene.features)


def _is_zoomable(plot: PlotView) -> bool:
    return getattr(plot.store.view, plot.slot) in ZOOMABLE_PLOTS


def _is_plot_offered(store: Store, name: str | None) -> bool:
    return name is None or PLOT_TYPES[name].is_applicable(store.scene)


def _is_rule_offered(store: Store, name: str | None) -> bool:
    if name == "naive-bayes":  # with one feature it equals the Bayes rule
        return len(store.scene.features) > 1
    return name is None or name in list_rule_names(len(store.scene.classes))


def make_choice_menu(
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
        is_checked=lambda plot: plot.store.scene.case == case and count_features(plot) > 1,
        is_applicable=lambda plot: count_features(plot) > 1,
    )


def _make_variance_command(text: str, is_shared: bool) -> Entry:
    """With one feature, the cases differ only in whether the variance is shared."""
    return PlotCommand(
        text,
        lambda plot: switch_case(plot, plot.store, get_case(is_shared, "full")),
        is_checked=lambda plot: plot.store.scene.case.shared == is_shared and count_features(plot) == 1,
        is_applicable=lambda plot: count_features(plot) == 1,
    )


def _make_layer_command(layer: str) -> Entry:
    return PlotCommand(
        layer.capitalize(),
        lambda plot: plot.store.set_view(layers=plot.store.view.layers ^ {layer}),
        is_checked=lambda plot: layer in plot.store.view.layers,
        is_applicable=lambda plot: layer not in ("data", "rings") or bool(plot.store.scene.rows),
    )


CASE_MENU = Menu(
    "Ca&se",
    [
        *(_make_case_command(*pair) for pair in enumerate(CASES, start=1)),
        _make_variance_command("3  shared σ² (LDA)", is_shared=True),
        _make_variance_command("5  own σᵢ² (QDA)", is_shared=False),
    ],
    is_exclusive=True,
)
RULE_MENU = make_choice_menu(
    "Ru&le", RULE_TITLES, lambda store: store.scene.rule.name, editing.set_rule, _is_rule_offered
)
PLOT_MENU = make_choice_menu(
    "Pl&ot",
    PLOT_TITLES,
    lambda store: store.view.plot,
    lambda store, name: store.set_view(plot=name),
    _is_plot_offered,
)
BESIDE_MENU = make_choice_menu(
    "&Beside",
    dict([(None, "Nothing"), *PLOT_TITLES.items()]),
    lambda store: store.view.beside,
    lambda store, name: store.set_view(beside=name),
    lambda store, name: name != store.view.plot and _is_plot_offered(store, name),
)
RESET_VIEW = PlotCommand(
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
        is_applicable=lambda plot: _is_zoomable(plot) and count_features(plot) > 1,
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
            is_applicable=lambda plot: count_features(plot) == 2,
        )
        for text, degrees, key in (("Turn anticlockwise", 5, "O"), ("Turn clockwise", -5, "Shift+O"))
    ),
]
CONTEXT_ENTRIES: list[Entry] = [
    RESET_VIEW,
    Menu("&Zoom", _ZOOM_ENTRIES),
    replace(
        make_choice_menu(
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
    make_choice_menu(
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
