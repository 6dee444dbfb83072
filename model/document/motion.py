"""Linear interpolation between scenes that have the same classes and features."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arrays import Floats, as_nested_tuples
from ..errors import InputError
from ..formatting import format_list, quote_text
from ..rules.spec import OperatingPoint, RuleSpec
from ..stats.cases import SHAPES, get_case
from ..stats.covariance import Covariance
from .fit import FitState
from .scene import Scene, TestPoint
lazy from .sampling import update_sample

FRACTION_OFFSET = 1e-6
"""Added to a fraction at which two classes coincide, since no threshold then meets an operating point."""


def _interpolate_values(start: Floats | float, end: Floats | float, fraction: float) -> Floats:
    """Equal entries are returned bit for bit, and entries of any magnitudes keep their signs."""
    weighted = np.multiply(start, 1 - fraction) + np.multiply(end, fraction)
    return np.where(np.equal(start, end), end, weighted)


def _check_same_names(start: Scene, end: Scene) -> None:
    for noun, first, second, is_same in (
        ("features", start.features, end.features, start.features == end.features),
        ("classes", start.names, end.names, set(start.names) == set(end.names)),
    ):
        if not is_same:
            raise InputError(
                f"The scenes have different {noun}: {format_list(map(quote_text, first), 6)} against "
                f"{format_list(map(quote_text, second), 6)}. "
                "Make the second scene by editing a copy of the first, and keep its names."
            )


def _reorder_classes(scene: Scene, names: Sequence[str]) -> Scene:
    """Return `scene` with its classes in the order of `names`. A reordered scene has no rows."""
    order, rule = [scene.names.index(name) for name in names], scene.rule
    if order == sorted(order):
        return scene
    if rule.costs is not None:
        rule = replace(rule, costs=as_nested_tuples(np.array(rule.costs)[np.ix_(order, order)]))
    if len(order) == 2:
        rule = replace(rule, positive_index=order.index(rule.positive_index))
    classes = tuple(scene.classes[index] for index in order)
    return Scene(scene.features, classes, scene.case, rule, scene.points, point_ids=scene.point_ids)


def _convert_operating_point(scene: Scene, target: OperatingPoint | None) -> RuleSpec:
    """Return a rule that decides as that of `scene` and has the criterion of `target`, if there is one."""
    rule, point = scene.rule, scene.rule.operating_point
    if not target or (point and point.criterion == target.criterion) or rule.reject_cost is not None:
        return rule
    negative, positive, value = 1 - rule.positive_index, rule.positive_index, 0.0
    if target.criterion == "neyman-pearson":
        value = float(scene.classifier.error().confusion[negative, positive])
    elif target.criterion == "threshold" and point is None and rule.family.uses_priors:
        costs = rule.build_loss_matrix(2)
        regrets = costs[[0, 1], [1, 0]] - costs.diagonal()
        value = float(regrets[negative] / regrets.sum()) if regrets.min() > 0 else 0
    return replace(rule, operating_point=OperatingPoint(target.criterion, value)) if 0 < value < 1 else rule


def _get_reject_cost(rule: RuleSpec, class_count: int) -> float:
    """Without a reject option, return the cost of a random decision, at which no point is rejected."""
    if rule.reject_cost is not None:
        return rule.reject_cost
    return max(float(rule.build_loss_matrix(class_count).mean(axis=1).max()), 0)


class Transition:
    """The scenes between `start` and `end`. It raises InputError if their classes or features differ.

    The matrices in effect are interpolated, in the simplest case that contains both cases. Settings with
    no intermediate values, such as the rule's family, switch at the fraction 0.5.
    """

    def __init__(self, start: Scene, end: Scene) -> None:
        _check_same_names(start, end)
        self.start, self.end = _reorder_classes(start, end.names), end
        shape = max(start.case.shape, end.case.shape, key=SHAPES.index)
        self._case = get_case(start.case.shared and end.case.shared, shape)

    @cached_property
    def _rules(self) -> tuple[RuleSpec, RuleSpec]:
        start, end = self.start, self.end
        if start.rule.positive_index != end.rule.positive_index:
            return start.rule, end.rule
        first = _convert_operating_point(start, end.rule.operating_point)
        return first, _convert_operating_point(end, first.operating_point)

    @cached_property
    def _start_points(self) -> Floats:
        """The origin (n, d) of each point of `end`. One without a counterpart does not move."""
        start, end = self.start, self.end
        points = dict(zip(start.point_ids, start.points))
        if points.keys().isdisjoint(end.point_ids):  # ids are not saved, so two files match by index
            points = dict(zip(end.point_ids, start.points))
        origins = np.array([points.get(*pair) for pair in zip(end.point_ids, end.points)], float)
        origins = origins.reshape(end.point_array.shape)
        return np.where(np.isnan(origins), end.point_array, origins)

    def _interpolate_points(self, fraction: float) -> tuple[TestPoint, ...]:
        if np.array_equal(self._start_points, self.end.point_array, equal_nan=True):
            return self.end.points
        points = _interpolate_values(self._start_points, self.end.point_array, fraction)
        return tuple(map(tuple, np.where(np.isnan(points), None, points).tolist()))  # type: ignore[call-overload]

    def _interpolate_rule(self, fraction: float) -> RuleSpec:
        if fraction == 0 or self.start.rule == self.end.rule:
            return self.start.rule
        (first, second), count = self._rules, len(self.end.classes)
        rule = first if fraction < 0.5 else second
        costs = (item.build_loss_matrix(count)[:, :count] for item in self._rules)
        rule = rule.with_costs(as_nested_tuples(_interpolate_values(next(costs), next(costs), fraction)))
        old, new = first.operating_point, second.operating_point
        has_same_positive = first.positive_index == second.positive_index
        if old and new and old.value and new.value and old.criterion == new.criterion and has_same_positive:
            value = float(_interpolate_values(old.value, new.value, fraction))
            rule = replace(rule, operating_point=replace(new, value=value))
        has_rejection = first.reject_cost is not None or second.reject_cost is not None
        if has_rejection and rule.family.uses_priors and not rule.operating_point:
            cost = _interpolate_values(
                _get_reject_cost(first, count), _get_reject_cost(second, count), fraction
            )
            rule = replace(rule, reject_cost=float(cost))
        return rule

    def _build_scene(self, fraction: float) -> Scene:
        start, end = self.start, self.end
        priors = end.typed_priors
        if start.typed_priors != priors:
            priors = _interpolate_values(start.classifier.priors, end.classifier.priors, fraction).tolist()
        means = _interpolate_values(start.classifier.means, end.classifier.means, fraction).tolist()
        matrices = [
            new if old == new else Covariance(_interpolate_values(old.matrix, new.matrix, fraction))
            for old, new in zip(start.covariances, end.covariances)
        ]
        classes = tuple(
            replace(spec, mean=tuple(mean), covariance=matrix, prior=prior)
            for spec, mean, matrix, prior in zip(end.classes, means, matrices, priors)
        )
        base = start if fraction < 0.5 and start.rows else end
        is_modified = base.is_fitted and (start.case, start.own_covariances, means) != (
            end.case,
            end.own_covariances,
            end.classifier.means.tolist(),
        )
        frame = replace(
            end,
            classes=classes,
            case=self._case,
            rule=self._interpolate_rule(fraction),
            points=self._interpolate_points(fraction),
            rows=base.rows,
            fit=replace(base.fit, state=FitState.MODIFIED) if is_modified else base.fit,
        )
        return update_sample(base if base is end else _copy_class_ids(base, end), frame)

    def interpolate_scene(self, fraction: float) -> Scene:
        """Return the scene at `fraction`, from 0 to 1. Its text, colours and view are those of `end`."""
        if fraction >= 1:
            return self.end
        try:
            return self._build_scene(fraction)
        except InputError:
            return self._build_scene(fraction + FRACTION_OFFSET)


def _copy_class_ids(scene: Scene, source: Scene) -> Scene:
    classes = tuple(replace(spec, id=other.id) for spec, other in zip(scene.classes, source.classes))
    return replace(scene, classes=classes)


class Motion:
    """The transitions through two or more `scenes`, each of which takes an equal share of the time."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        for scene in scenes[:-1]:
            _check_same_names(scene, scenes[-1])
        self.scenes = [_reorder_classes(scene, scenes[-1].names) for scene in scenes]
        self._transitions = [Transition(*pair) for pair in pairwise(self.scenes)]

    def interpolate_scene(self, fraction: float) -> Scene:
        """Return the scene at `fraction`, from 0 to 1, of the whole motion."""
        position = fraction * len(self._transitions)
        index = min(int(position), len(self._transitions) - 1)
        return self._transitions[index].interpolate_scene(position - index)


def build_pinned_start(scene: Scene) -> Scene:
    """Return `scene.pinned` with the view of `scene`, and with any names that were changed since."""
    pinned = scene.pinned
    if pinned is None:
        raise InputError("Nothing is pinned. Pin the boundary (P), then change the scene.")
    if len(pinned.classes) != len(scene.classes):
        raise InputError(
            f"The pinned scene has {len(pinned.classes)} classes, and this one {len(scene.classes)}. "
            "Undo that change, or unpin and pin again."
        )
    classes = pinned.classes
    if set(pinned.names) != set(scene.names):
        added_names = (name for name in scene.names if name not in pinned.names)
        classes = tuple(
            spec if spec.name in scene.names else replace(spec, name=next(added_names)) for spec in classes
        )
    view = scene.view.restrict_to_sizes(len(scene.features), len(pinned.points))
    return replace(pinned, features=scene.features, classes=classes, view=view)
