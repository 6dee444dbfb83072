"""The interface that every plot type implements; see "How to add a plot" in docs/architecture.md."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self

from ..arrays import Floats
from ..cache import Cache
from ..classifier import Classifier
from ..data.levels import Levels
from ..document.scene import Scene
from ..document.view import View
from ..geometry.viewport import ViewLimits, Viewport
from ..progress import Progress, ignore_progress
from .artists import Artist
from .legend import LegendEntry
from .style import Style
from .text_layout import MeasureText
from .ticks import Ticks, build_feature_ticks, build_logarithmic_ticks


class Caption(NamedTuple):
    """A sentence under the plot. It is shown only while `layer` is; "" is always shown."""

    text: str
    layer: str = ""


@dataclass(frozen=True, eq=False)
class Plot(ABC):
    """One plot of one state of a scene. A new instance is made for every frame.

    Attributes:
        view: The display settings, which replace `scene.view`.
        cache: Belongs to the canvas or export that shows this plot, and outlives the frame.
        analysis: The latest value from `iterate_analysis`, or None while there is none.
        is_draft: Whether speed matters more than resolution, because a finished frame will follow.
        progress: Lets a worker cancel slow drawing.
        tool: The mouse tool in the window: "classes" drags means and points, "edit" calls `edit_scene`,
            and "rotate" moves the camera.
        hint: What the mouse does, for the status bar.
        has_axes: Whether the plot area has ticks, axis names and a border.
        has_grid: Whether light lines cross the plot area at the ticks.
        max_aspect: The largest ratio of the area's width to its height, and of its height to its width.
        logarithmic_axis: The axis, 0 or 1, whose coordinate is the base-10 logarithm of its value.
        is_answer: Whether it shows nothing but results, so that only its axes stay while answers are hidden.
        keeps_stale_analysis: Whether the previous `analysis` is shown while the next is computed.
    """

    scene: Scene
    view: View
    style: Style
    cache: Cache = field(default_factory=Cache)
    analysis: Any = None
    is_draft: bool = field(default=False, kw_only=True)
    progress: Progress = field(default=ignore_progress, kw_only=True)

    tool: ClassVar[Literal["none", "classes", "pairs", "edit", "rotate", "direction"]] = "none"
    hint: ClassVar[str] = ""
    has_axes: ClassVar[bool] = True
    has_grid: ClassVar[bool] = False
    max_aspect: ClassVar[float] = float("inf")
    logarithmic_axis: ClassVar[int | None] = None
    is_answer: ClassVar[bool] = False
    keeps_stale_analysis: ClassVar[bool] = False

    @cached_property
    def model(self) -> Classifier:
        return self.scene.classifier

    @property
    def is_hidden(self) -> bool:
        return self.is_answer and self.view.hides_answers

    @cached_property
    def visible_layers(self) -> frozenset[str]:
        """The layers whose legend entries and captions are shown."""
        return frozenset() if self.is_hidden else self.view.layers

    @property
    def labels_classes(self) -> bool:
        """Whether every class is named in the plot area, so that the legend omits the classes."""
        return False

    def check_applicable(self) -> None:  # noqa: B027
        """Raise InputError with the reason if this plot does not apply to the scene."""

    @property
    @abstractmethod
    def axis_names(self) -> tuple[str, str]:
        """The names of the horizontal and the vertical axis."""

    @property
    def axis_levels(self) -> tuple[Levels, Levels]:
        """The levels of the horizontal and the vertical axis. A discrete axis has ticks only at them."""
        return (), ()

    @abstractmethod
    def get_limits(self, aspect: float) -> ViewLimits:
        """Return the data coordinates shown in a plot area whose width is `aspect` times its height."""

    @abstractmethod
    def build_artists(self, viewport: Viewport) -> list[Artist]:
        """Return the content of the plot area, from back to front, in the pixels of `viewport`."""

    def build_measured_artists(self, viewport: Viewport, measure: MeasureText) -> list[Artist]:
        """As `build_artists`. A plot that lays out text itself overrides this to get the font metrics."""
        return self.build_artists(viewport)

    def build_legend(self) -> list[LegendEntry]:
        """Return the legend entries, including those of hidden layers."""
        return []

    def build_captions(self) -> list[Caption]:
        """Return the sentences of the caption, including those of hidden layers."""
        return []

    def build_ticks(self, axis: int, low: float, high: float, min_interval_count: float) -> Ticks:
        """Return the ticks between `low` and `high` of the horizontal (0) or vertical (1) `axis`."""
        if axis == self.logarithmic_axis:
            return build_logarithmic_ticks(low, high, min_interval_count)
        return build_feature_ticks(self.axis_levels[axis], low, high, min_interval_count)

    def edit_scene(self, scene: Scene, point: Floats) -> tuple[str, Scene]:
        """For the "edit" tool, return the undo label and `scene` after a drag to the data
        coordinates `point`.
        """
        raise NotImplementedError

    @property
    def edit_position(self) -> float | None:
        """For the "edit" tool, the horizontal data coordinate that the arrow keys move from."""
        return None

    @property
    def analysis_key(self) -> Hashable:
        """What `iterate_analysis` depends on, or None if the plot has no slow part."""
        return None

    @property
    def is_analysis_quick(self) -> bool:
        """Whether the analysis takes a small part of a frame, and so need not run in the background."""
        return False

    def iterate_analysis(self, progress: Progress) -> Iterable[Any]:
        """Compute the slow part of the plot, and yield improving values for `analysis`."""
        return ()

    def complete_analysis(self, progress: Progress = ignore_progress) -> Self:
        """Return this plot with its final `analysis`."""
        analyses = [None] if self.analysis_key is None else list(self.iterate_analysis(progress))
        return replace(self, analysis=analyses[-1])
