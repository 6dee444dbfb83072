"""The risk against the prior: the Bayes curve, the line of the fixed rule, and the minimax point."""

from collections.abc import Hashable, Iterator
from functools import cached_property

import numpy as np

from ..arrays import Floats, as_nested_tuples
from ..classifier import Classifier
from ..document import edits
from ..document.scene import Scene
from ..errors import InputError
from ..formatting import format_number
from ..geometry.viewport import ViewLimits, Viewport
from ..metrics.risk_curve import compute_bayes_risks
from ..plotting.artists import Artist, Markers, Polylines
from ..plotting.curves import build_point_marker, trace_curve
from ..plotting.legend import LegendEntry, build_legend_entry
from ..plotting.plot import Caption, Plot
from ..plotting.style import CURVE_COLOUR, ESTIMATE_COLOUR
from ..progress import Progress
from .layers.boundaries import build_comparison_boundary
from .two_class import check_two_classes

PRIORS = (1 - np.cos(np.linspace(0, np.pi, 81))) / 2


def _find_minimax_point(model: Classifier) -> tuple[float, float] | None:
    """Return the least favourable prior of the positive class and its Bayes risk.

    Returns None if the criterion does not apply, or if both error rates underflow, which leaves the prior
    undetermined.
    """
    try:
        minimax = model.replace(rule="bayes").with_operating_point(minimax=True)
    except InputError:
        return None
    confusion = minimax.error().confusion
    if not (confusion[0, 1] or confusion[1, 0]):
        return None
    conditional_risks = (confusion * model.spec.build_loss_matrix(2)).sum(axis=1)
    return minimax.compute_equivalent_prior(), float(conditional_risks.max())


class RiskPlot(Plot):
    """A fixed rule's risk is linear in the prior. It touches the Bayes curve where that rule is optimal."""

    is_answer = True
    tool = "edit"
    hint = "Drag to change the prior."
    has_grid = True
    keeps_stale_analysis = True

    def check_applicable(self) -> None:
        check_two_classes(self.model, "The risk against the prior")

    @property
    def _quantity(self) -> str:
        return "risk" if self.model.spec.has_costs else "error"

    @property
    def axis_names(self) -> tuple[str, str]:
        return f"prior of {self.scene.names[self.scene.rule.positive_index]}", self._quantity

    @cached_property
    def _order(self) -> list[int]:
        return [1 - self.scene.rule.positive_index, self.scene.rule.positive_index]

    @cached_property
    def _bayes_risks(self) -> Floats:
        return compute_bayes_risks(
            self.model.roc("bayes"), self.model.spec.build_loss_matrix(2)[self._order], PRIORS
        )

    @cached_property
    def _conditional_risks(self) -> Floats:
        """The fixed rule's risk (2,) at the priors 0 and 1."""
        return np.asarray(
            (self.model.error().confusion * self.model.spec.build_loss_matrix(2)).sum(axis=1)[self._order]
        )

    @cached_property
    def _current_point(self) -> tuple[float, float]:
        priors = self.model.priors[self._order]
        return float(priors[1]), float(priors @ self._conditional_risks)

    @property
    def analysis_key(self) -> Hashable:
        # The minimax point does not depend on the priors, so a drag of those need not solve for it again.
        return as_nested_tuples(self.model.means), self.model.classes.covariances, self.model.spec

    def iterate_analysis(self, progress: Progress) -> Iterator[tuple[float, float] | None]:
        yield _find_minimax_point(self.model)

    @property
    def _minimax_point(self) -> tuple[float, float] | None:
        point: tuple[float, float] | None = self.analysis
        return point

    def get_limits(self, aspect: float) -> ViewLimits:
        low, high = min(float(self._bayes_risks.min()), 0), float(self._bayes_risks.max())
        span = max(high - low, 1e-6 * abs(high), 1e-8)
        return ViewLimits(
            -0.03, 1.03, low - 0.05 * span, max(low + 1.6 * span, self._current_point[1] + 0.2 * span)
        )

    def _build_lines(self, viewport: Viewport | None) -> tuple[Polylines, Polylines]:
        curve = trace_curve(PRIORS, self._bayes_risks, viewport) if viewport else []
        line = trace_curve(np.array([0.0, 1.0]), self._conditional_risks, viewport) if viewport else []
        style = self.style
        return Polylines(
            curve, style.get_line_colour(CURVE_COLOUR), 2 * style.line_width
        ), build_comparison_boundary(line, style)

    def _build_minimax_marker(self, pixels: Floats) -> Markers:
        return build_point_marker(pixels, self.style, self.style.get_line_colour(ESTIMATE_COLOUR), "diamond")

    def build_artists(self, viewport: Viewport) -> list[Artist]:
        artists: list[Artist] = [*self._build_lines(viewport)]
        if self._minimax_point:
            artists.append(self._build_minimax_marker(viewport.to_pixels([self._minimax_point])))
        return [*artists, build_point_marker(viewport.to_pixels([self._current_point]), self.style)]

    def build_legend(self) -> list[LegendEntry]:
        curve, line = self._build_lines(None)
        entries = [
            build_legend_entry(curve, f"Bayes {self._quantity}", self.style),
            build_legend_entry(line, "this rule, fixed", self.style),
        ]
        no_points = np.empty((0, 2))
        for name, point, marker in (
            ("now", self._current_point, build_point_marker(no_points, self.style)),
            ("minimax", self._minimax_point, self._build_minimax_marker(no_points)),
        ):
            if point:
                text = f"{name} ({', '.join(map(format_number, point))})"
                entries.append(build_legend_entry(marker, text, self.style))
        return entries

    def build_captions(self) -> list[Caption]:
        return (
            [Caption("Model-implied: as if the fitted Gaussians were exact.")]
            if self.scene.is_estimate
            else []
        )

    @property
    def edit_position(self) -> float:
        return self._current_point[0]

    def edit_scene(self, scene: Scene, point: Floats) -> tuple[str, Scene]:
        prior = float(np.clip(round(point[0], 2), 0.01, 0.99))
        return "Change prior", edits.slide_prior(scene, scene.rule.positive_index, prior)
