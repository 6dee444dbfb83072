"""The plot types, by the name that `--plot` and the scene file use."""

from collections.abc import Callable
from dataclasses import dataclass

from ..cache import Cache
from ..document.assumed_covariance import check_plot_determined
from ..document.scene import Scene
from ..document.view import View
from ..errors import InputError
from ..plotting.plot import Plot
from ..plotting.style import Style
from ..progress import Progress, ignore_progress
from ..rules.families import check_rule_applies
from ..validation import parse_keyword
lazy from .chi_squared import ChiSquaredPlot
lazy from .density_1d import Density1DPlot, LikelihoodPlot, LikelihoodRatioPlot
lazy from .learning_curve import LearningCurvePlot
lazy from .message import MessagePlot
lazy from .pairs import PairsPlot
lazy from .projection_1d import ProjectionPlot
lazy from .regions import RegionsPlot
lazy from .risk import RiskPlot
lazy from .roc import RocPlot
lazy from .scores import ScoresPlot
lazy from .space import SpacePlot
lazy from .surface import SurfacePlot
lazy from .translucent_surface import TranslucentSurfacePlot


@dataclass(frozen=True)
class PlotType:
    """The `title` shown in menus. `get_class` imports the plot's module only once a scene needs it.

    Menus offer the plot if `is_applicable`, which imports and computes nothing.
    """

    title: str
    get_class: Callable[[Scene], type[Plot]]
    is_applicable: Callable[[Scene], bool] = lambda scene: True


def _has_two_classes(scene: Scene) -> bool:
    return len(scene.classes) == 2


PLOT_TYPES = frozendict(
    {
        "regions": PlotType(
            "Regions", lambda scene: Density1DPlot if len(scene.features) == 1 else RegionsPlot
        ),
        "projection": PlotType(
            "Projection",
            lambda _: ProjectionPlot,
            lambda scene: _has_two_classes(scene) and len(scene.features) > 1,
        ),
        "pairs": PlotType("Pairs", lambda _: PairsPlot, lambda scene: len(scene.features) > 1),
        "surface": PlotType("3-D surface", lambda _: SurfacePlot, lambda scene: len(scene.features) > 1),
        "space": PlotType("3-D space", lambda _: SpacePlot, lambda scene: len(scene.features) > 2),
        "roc": PlotType("ROC", lambda _: RocPlot),
        "risk": PlotType("Risk against prior", lambda _: RiskPlot, _has_two_classes),
        "scores": PlotType("Scores", lambda _: ScoresPlot, _has_two_classes),
        "likelihood": PlotType(
            "Likelihoods", lambda _: LikelihoodPlot, lambda scene: len(scene.features) == 1
        ),
        "likelihood-ratio": PlotType(
            "Likelihood ratio",
            lambda _: LikelihoodRatioPlot,
            lambda scene: _has_two_classes(scene) and len(scene.features) == 1,
        ),
        "chi-squared": PlotType(
            "χ² plot of distances", lambda _: ChiSquaredPlot, lambda scene: bool(scene.data)
        ),
        "learning-curve": PlotType("Learning curve", lambda _: LearningCurvePlot),
    }
)


def create_plot(name: str, scene: Scene, view: View, style: Style, cache: Cache | None = None) -> Plot:
    """Return the plot `name` of `scene`, or raise InputError if it does not apply."""
    name = parse_keyword(name, PLOT_TYPES, "plot")
    is_translucent = name == "surface" and view.translucent and view.shade != "posterior"
    plot_class = TranslucentSurfacePlot if is_translucent else PLOT_TYPES[name].get_class(scene)
    plot = plot_class(scene, view, style, cache or Cache())
    plot.check_applicable()
    check_plot_determined(name, scene, view)
    check_rule_applies(view.compare or scene.rule.name, len(scene.classes))
    return plot


def create_plot_or_message(name: str, scene: Scene, view: View, style: Style, cache: Cache) -> Plot:
    """As `create_plot`, but a plot that does not apply is replaced by one that says why."""
    try:
        return create_plot(name, scene, view, style, cache)
    except InputError as error:
        return MessagePlot(scene, view, style, cache, message=str(error))


def create_view_plots(scene: Scene, style: Style, progress: Progress = ignore_progress) -> list[Plot]:
    """Return the complete main plot of `scene.view`, followed by the one beside it, if any."""
    names = filter(None, (scene.view.plot, scene.view.beside))
    return [create_plot(name, scene, scene.view, style).complete_analysis(progress) for name in names]
