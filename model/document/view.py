"""How a scene is being looked at. It is saved with the scene, but changing it is not an edit."""

from dataclasses import dataclass, field, replace

from ..arrays import as_finite_array
from ..errors import InputError
from ..geometry.direction import Direction, parse_direction
from ..geometry.three_d.camera import Camera, validate_camera
from ..geometry.viewport import ViewLimits, validate_view_limits
from ..rules.families import RULE_FAMILIES
from ..validation import check_keywords

LAYERS = ("regions", "boundaries", "ellipses", "means", "points", "data", "rings", "legend")
SHADES = ("regions", "posterior", "density")
PROJECTIONS = ("slice", "marginal", "fisher")
CAMERA_PLOTS = ("surface", "space")
SLIDE_PANELS = ("parameters", "equation", "error", "sliders", "derivation", "solution", "text")


@dataclass(frozen=True)
class View:
    """The display settings of a scene; docs/scene-format.md describes them."""

    limits: ViewLimits | None = None
    """None fits the classes."""
    equal_axes: bool | None = None
    """Whether a unit is as long on both axes. None decides by the classes."""
    layers: frozenset[str] = frozenset(LAYERS)
    shade: str = "regions"
    projection: str = "slice"
    axes: tuple[int, int] = (0, 1)
    through: tuple[float, ...] | None = None
    """Where a slice lies while no point is selected. None is the mean of the class means."""
    point: int | None = 0
    """The selected test point."""
    compare: str | None = None
    distances: bool = False
    """Whether to draw the selected point's Euclidean circles and Mahalanobis ellipses."""
    plot: str = "regions"
    beside: str | None = None
    """The name of a second plot."""
    estimate: bool = False
    """Whether to draw the boundary estimated from the scene's sample."""
    fan: bool = False
    """Whether to draw the boundaries estimated from many other samples of its size."""
    all_cases: bool = field(default=False, kw_only=True)
    """Whether the learning curve shows every covariance case, and not only LDA and QDA."""

    cameras: frozendict[str, Camera] = frozendict()
    """By the name of a plot in CAMERA_PLOTS. One that is absent is chosen to show every class."""
    third_axis: int | None = None
    """The vertical feature of the space plot. None is the first that is not in `axes`."""
    translucent: bool = False
    """Whether the surface plot shows each class's own density, rather than the largest."""
    direction: Direction = "fisher"
    """That of the projection plot."""
    panels: frozenset[str] = frozenset()
    """Those of SLIDE_PANELS that a presentation shows beside the plots."""

    hides_answers: bool = False
    """Set by `hide_answers`, and never saved."""

    def __post_init__(self) -> None:
        check_keywords(self.layers, LAYERS, "layer")
        check_keywords([self.shade], SHADES, "shade")
        check_keywords([self.projection], PROJECTIONS, "projection")
        check_keywords(filter(None, [self.compare]), RULE_FAMILIES, "rule")
        check_keywords(self.cameras, CAMERA_PLOTS, "plot with a camera")
        check_keywords(self.panels, SLIDE_PANELS, "panel")
        indices = (*self.axes, self.point or 0, self.third_axis or 0)
        if len(self.axes) != 2 or self.axes[0] == self.axes[1] or min(indices) < 0:
            raise InputError("A view needs two different axes, and counts points from 1. Correct its entry.")
        if self.limits is not None:
            validate_view_limits(self.limits)
        if self.through is not None:
            as_finite_array(self.through, "The slice's point")
        for camera in self.cameras.values():
            validate_camera(camera)
        object.__setattr__(self, "direction", parse_direction(self.direction))

    def shows_plot(self, name: str) -> bool:
        """Test whether `name` is the main plot or the one beside it."""
        return name in (self.plot, self.beside)

    @property
    def is_text_page(self) -> bool:
        """Whether a slide has only the title, question and note."""
        return "text" in self.panels

    def hide_answers(self) -> View:
        """Return this view without the layers, plots and captions that show decisions or errors."""
        return replace(self, layers=self.layers - {"regions", "boundaries"}, hides_answers=True)

    def restrict_to_sizes(self, feature_count: int, point_count: int) -> View:
        """Return this view without references to features or points that do not exist."""
        view = self
        if self.point is not None and self.point >= point_count:
            view = replace(view, point=point_count - 1 if point_count else None)
        if self.through is not None and len(self.through) != feature_count:
            view = replace(view, through=None)
        if max(self.axes) >= feature_count and self.axes != (0, 1):
            view = replace(view, axes=(0, 1), limits=None)
        if self.third_axis is not None and (self.third_axis >= feature_count or feature_count <= 3):
            view = replace(view, third_axis=None)
        if feature_count != 2 and not isinstance(self.direction, str):
            view = replace(view, direction="fisher")
        if feature_count < 3 and self.projection != "slice":
            view = replace(view, projection="slice")
        return view
