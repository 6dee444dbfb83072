"""The public, immutable interface to the classes, the rule, their geometry and their error."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Array, Floats, Indices, as_finite_array, make_read_only
from .classifier_inputs import (
    check_class_count,
    count_valid_indices,
    generate_names,
    validate_covariances,
    validate_priors,
)
from .errors import InputError
from .formatting import format_count
from .geometry.projection import Slice
from .geometry.viewport import ViewLimits, Viewport, validate_size, validate_view_limits
from .metrics.error_rates import ErrorBasis, ErrorRate, iterate_error_rates
from .metrics.separation import Separation, compute_separation
from .named_inputs import order_columns
from .progress import Progress, ignore_progress
from .rules.compiler import Policy, build_policy, check_attainable, compile_rule
from .rules.decision_rule import DecisionRule
from .rules.families import parse_rule_name
from .rules.spec import RuleSpec, build_operating_point, validate_costs
from .stats.cases import CovarianceSet
from .stats.gaussians import GaussianClasses
from .validation import find_name
lazy from .classifier_display import format_parameter_table, format_summary
lazy from .metrics.roc import RocCurve
lazy from .stats.class_pair import compute_score_distributions

REJECT_NAME = "reject"
_STATE = ("classes", "spec", "labels", "names", "features", "columns", "is_estimate")


class Classifier:
    """K Gaussian classes in d dimensions, and a rule that decides between them.

    It is immutable: `replace` and `with_operating_point` return a changed copy.

    Args:
        means: (K, d).
        covariances: (K, d, d), symmetric and positive definite.
        priors: K weights; equal by default.
        costs: (K, K); costs[i][j] is the cost of deciding j when the truth is i. By default an error costs 1.
        rule: "bayes", "linear", "mahalanobis", "euclidean", "naive-bayes", "maximum-likelihood" or "fisher".
        reject_cost: The cost of making no decision. None disables rejection.
        labels: The K values that `predict` returns; 0 … K−1 by default.
        names: The K class names in messages and reports.
        features: The d feature names, by which the columns of a data frame are matched.
        columns: The names of all columns that the features were selected from. Points may have those instead.
        is_estimate: Whether the classes were fitted to rows, so that their errors are only model-implied.
    """

    classes: GaussianClasses
    spec: RuleSpec
    labels: Array
    names: tuple[str, ...]
    features: tuple[str, ...]
    columns: tuple[str, ...]
    is_estimate: bool
    _rules: dict[str, tuple[Policy, DecisionRule]]

    def __init__(
        self,
        means: ArrayLike,
        covariances: ArrayLike | CovarianceSet,
        priors: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        rule: str | RuleSpec = "bayes",
        *,
        reject_cost: float | None = None,
        labels: ArrayLike | None = None,
        names: Sequence[str] | None = None,
        features: Sequence[str] | None = None,
        columns: Sequence[str] = (),
        is_estimate: bool = False,
    ) -> None:
        means = make_read_only(as_finite_array(means, "The list of means"))
        if means.ndim != 2 or not means.shape[1]:
            raise InputError("The means must be one row of numbers for each class, such as [[0, 0], [4, 0]].")
        class_count, feature_count = means.shape
        check_class_count(class_count)
        names = tuple(names or generate_names("ω", class_count))
        features = tuple(features or generate_names("x", feature_count))
        if (len(names), len(features)) != means.shape:
            raise InputError(
                f"There are {format_count(len(names), 'class name')} and "
                f"{format_count(len(features), 'feature name')} for {class_count} means of "
                f"{format_count(feature_count, 'number')}. Give one name for each."
            )
        spec = rule if isinstance(rule, RuleSpec) else RuleSpec(parse_rule_name(rule))
        if costs is not None:
            spec = replace(spec, costs=validate_costs(costs, names))
        if reject_cost is not None:
            spec = replace(spec, reject_cost=float(as_finite_array(reject_cost, "The reject cost")))
        spec.check_applicable(class_count)
        classes = GaussianClasses(
            means,
            validate_covariances(covariances, names, features),
            validate_priors(np.ones(class_count) if priors is None else priors, names),
        )
        check_attainable(classes, spec)
        labels = np.arange(class_count) if labels is None else labels
        columns = tuple(columns) if set(features) < set(columns) else ()
        self.__setstate__(dict(zip(_STATE, (classes, spec, labels, names, features, columns, is_estimate))))

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _STATE}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state["classes"].means.flags.writeable = state["classes"].priors.flags.writeable = False
        vars(self).update(state, labels=make_read_only(np.asarray(state["labels"])), _rules={})

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"A Classifier is immutable. Use model = model.replace({name}=...) instead.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    @property
    def means(self) -> Floats:
        return self.classes.means

    @cached_property
    def covariances(self) -> Floats:
        return make_read_only(np.array([covariance.matrix for covariance in self.classes.covariances]))

    @property
    def priors(self) -> Floats:
        return self.classes.priors

    @property
    def costs(self) -> Floats | None:
        return None if self.spec.costs is None else make_read_only(np.array(self.spec.costs))

    @property
    def rule(self) -> str:
        return self.spec.name

    @property
    def reject_cost(self) -> float | None:
        return self.spec.reject_cost

    @property
    def error_basis(self) -> ErrorBasis:
        return "model-implied" if self.is_estimate else "true"

    @property
    def action_names(self) -> tuple[str, ...]:
        """The class names, followed by "reject" if there is a reject option."""
        return self.names if self.reject_cost is None else (*self.names, REJECT_NAME)

    def replace(self, **changes: Any) -> Self:
        """Return a copy with some of the constructor's arguments changed."""
        spec = changes.pop("rule", self.spec)
        if not isinstance(spec, RuleSpec):
            spec = replace(self.spec, name=parse_rule_name(spec))
        costs = None if "costs" in changes else spec.costs
        spec = replace(spec, costs=costs, reject_cost=None if "reject_cost" in changes else spec.reject_cost)
        arguments = {name: getattr(self, name) for name in ("means", "priors", *_STATE[2:])}
        return type(self)(**{**arguments, "covariances": self.classes.covariances, "rule": spec, **changes})

    __replace__ = replace

    def with_operating_point(
        self,
        *,
        alpha: float | None = None,
        minimax: bool = False,
        threshold: float | None = None,
        positive: object = None,
    ) -> Self:
        """Return a two-class copy whose threshold meets a criterion; with none, least expected cost.

        Args:
            alpha: The false positive rate (Neyman–Pearson).
            minimax: Whether to equalise the two conditional risks.
            threshold: The posterior above which the positive class is decided.
            positive: The label or name of the positive class; by default unchanged, initially the second.
        """
        spec = replace(self.spec, operating_point=build_operating_point(alpha, minimax, threshold))
        if positive is not None:
            labels = self.labels.tolist()
            index = (
                labels.index(positive)
                if positive in labels
                else find_name(str(positive), self.names, "class")
            )
            spec = replace(spec, positive_index=index)
        return self.replace(rule=spec)

    def _compile(self, name: str | None) -> tuple[Policy, DecisionRule]:
        name = self.rule if name is None else parse_rule_name(name)
        if name not in self._rules:
            spec = self.spec.with_family(name)
            scores = spec.family.build_scores(self.classes)
            policy = build_policy(self.classes, scores, spec)
            self._rules.setdefault(name, (policy, compile_rule(scores, policy)))
        return self._rules[name]

    def get_rule(self, name: str | None = None) -> DecisionRule:
        """Return the compiled form of this classifier's rule, or of the family `name`."""
        return self._compile(name)[1]

    @cached_property
    def _without_reject(self) -> Self:
        return self if self.reject_cost is None else self.replace(reject_cost=None)

    def get_pair_rule(self) -> DecisionRule:
        """Return the rule without its reject option, which defines the boundary of each pair of classes."""
        return self._without_reject.get_rule()

    def get_policy(self, name: str | None = None) -> Policy:
        """Return the policy of this classifier's rule, or of the family `name`."""
        return self._compile(name)[0]

    def _validate_points(self, X: Any) -> Floats:
        points = np.atleast_2d(as_finite_array(order_columns(X, self.features), "X"))
        if points.ndim == 2 and self.columns and points.shape[1] == len(self.columns):
            points = points[:, list(map(self.columns.index, self.features))]
        if points.ndim != 2 or points.shape[1] != len(self.features):
            raise InputError(
                f"Each point has {format_count(points.shape[-1], 'coordinate')}, but the classes have "
                f"{format_count(len(self.features), 'feature')}. Give a row per point and a column per "
                "feature."
            )
        return points

    def predict_indices(self, X: ArrayLike) -> Indices:
        """Return the class index (n,) decided for each row of X (n, d), or K where it is rejected."""
        return self.get_rule().select_actions(self._validate_points(X))

    def predict(self, X: ArrayLike) -> Array:
        """Return the label (n,) for each row of X (n, d). With a reject cost, None marks a rejected row."""
        labels = self.labels if self.reject_cost is None else np.append(self.labels.astype(object), [None])
        return labels.take(self.predict_indices(X), axis=0)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the posteriors (n, K) for X (n, d). They come from the classes, whatever the rule."""
        return self.classes.compute_posteriors(self._validate_points(X))

    def discriminants(self, X: ArrayLike) -> Floats:
        """Return g (n, K) = −½ (x−μ)ᵀΣ⁻¹(x−μ) − ½ ln|Σ| + ln P for X (n, d)."""
        return self.classes.compute_discriminants(self._validate_points(X))

    def typicality(self, X: ArrayLike) -> Floats:
        """Return the largest P(χ² > d²) (n,) over the classes for X (n, d). Below 0.001 marks an outlier."""
        return self.classes.compute_typicality(self._validate_points(X))

    def iterate_error_estimates(
        self, rule: str | None = None, progress: Progress = ignore_progress
    ) -> Iterator[ErrorRate]:
        """Yield improving values of `error(rule)`, for display while a sampled one is refined."""
        loss = self.spec.build_loss_matrix(len(self.names))
        rates = iterate_error_rates(self.classes, self.get_rule(rule), loss, progress)
        return (replace(rate, basis=self.error_basis) for rate in rates)

    def error(self, rule: str | None = None, progress: Progress = ignore_progress) -> ErrorRate:
        """Integrate the error, risk and confusion matrix of this classifier's rule, or of the one named."""
        *_, final = self.iterate_error_estimates(rule, progress)
        return final

    def error_of(self, other: Classifier, progress: Progress = ignore_progress) -> ErrorRate:
        """Integrate the rule of `other`, such as an estimate, with this classifier's classes as the truth."""
        if other.means.shape != self.means.shape:
            raise InputError(
                f"The means have the shapes {self.means.shape} and {other.means.shape}. They must be equal."
            )
        loss = replace(self.spec, reject_cost=other.reject_cost).build_loss_matrix(len(self.names))
        *_, final = iterate_error_rates(self.classes, other.get_rule(), loss, progress)
        return replace(final, basis=self.error_basis)

    def compute_equivalent_prior(self) -> float:
        """For two classes, return the prior of the positive class at which this threshold has least
        expected cost.
        """
        positive, costs = self.spec.positive_index, self.spec.build_loss_matrix(2)
        log_regrets = np.log(costs[[0, 1], [1, 0]] - costs.diagonal())
        log_odds = (
            log_regrets[1 - positive] - log_regrets[positive] - self.get_policy().get_threshold(positive)
        )
        return (1 + math.tanh(log_odds / 2)) / 2

    def separation(self, first: int = 0, second: int = 1) -> Separation:
        """Return the Bhattacharyya distance, Chernoff exponent, d′ and Fisher's criterion of two classes."""
        if count_valid_indices((first, second), len(self.names)) != 2:
            raise InputError(
                f"The indices first={first} and second={second} do not name two classes. Give two different "
                f"indices from 0 to {len(self.names) - 1}."
            )
        return compute_separation(self.classes, first, second)

    def roc(self, rule: str | None = None, pair: tuple[int, int] | None = None) -> RocCurve:
        """Return the exact ROC curve of this classifier's rule, or of the one named.

        `pair` holds the indices of the negative and the positive class. It is required with more than 2
        classes.
        """
        if pair is None and len(self.names) == 2:
            pair = 1 - self.spec.positive_index, self.spec.positive_index
        if pair is None or count_valid_indices(pair, len(self.names)) != 2:
            raise InputError(
                f"An ROC curve compares 2 of the {len(self.names)} classes. Give their indices, such as "
                "pair=(0, 1)."
            )
        family = self.spec.with_family(parse_rule_name(rule or self.rule)).family
        return RocCurve(*compute_score_distributions(self.classes, family.build_scores(self.classes), *pair))

    def regions(
        self,
        view: ArrayLike,
        size: ArrayLike,
        axes: tuple[int, int] = (0, 1),
        through: ArrayLike | None = None,
    ) -> NDArray[np.uint8]:
        """Return the class index (height, width) at each pixel centre, or K where it is rejected.

        Args:
            view: (x0, x1, y0, y1). Row 0 of the result is at y0.
            size: (width, height) in pixels.
            axes: The indices of the two features shown. With one feature, all rows are equal.
            through: With more than two features, a point (d,) of the slice; by default the mean of the means.
        """
        x0, x1, y0, y1 = validate_view_limits(view)
        feature_count = len(self.features)
        shown_axes = tuple(axes[:feature_count])
        if count_valid_indices(shown_axes, feature_count) != min(feature_count, 2):
            raise InputError(f"The axes must be two different feature indices from 0 to {feature_count - 1}.")
        point = self.means.mean(axis=0) if through is None else self._validate_points(through)[0]
        flipped = Viewport(ViewLimits(x0, x1, y1, y0), *validate_size(size))
        regions = Slice(shown_axes, tuple(point)).compute_regions(self.get_rule(), flipped)
        return regions.rasterise(np.arange(len(self.action_names), dtype=np.uint8))

    def project(
        self, directions: Floats, features: Sequence[str] | None = None, offset: ArrayLike = 0.0
    ) -> Self:
        """Return the marginal classifier of y = `directions` (m, d)·x − `offset` (m,), whose features are
        named `features`.
        """
        marginal = object.__new__(type(self))  # a marginal need not attain the operating point
        features = tuple(features or generate_names("x", len(directions)))
        classes = self.classes.project(directions)
        classes = replace(classes, means=classes.means - np.asarray(offset))
        marginal.__setstate__(self.__getstate__() | {"classes": classes, "features": features, "columns": ()})
        return marginal

    def select_features(self, indices: Sequence[int]) -> Self:
        """Return the marginal classifier of the features `indices`, with all others integrated out."""
        if not len(indices) or count_valid_indices(indices, len(self.features)) != len(indices):
            raise InputError(
                f"The feature indices {list(indices)} are not valid. Give one or more different indices "
                f"from 0 to {len(self.features) - 1}."
            )
        if list(indices) == list(range(len(self.features))):
            return self
        return self.project(
            np.eye(len(self.features))[list(indices)], [self.features[index] for index in indices]
        )

    def split_by_missing(self, points: Floats) -> Iterator[tuple[Indices, Self, Floats]]:
        """Group the rows of `points` (n, d) by which features are NaN. Rows with none present are omitted.

        Yields the row indices (m,) of each group, its marginal classifier, and its values (m, d′).
        """
        is_present = ~np.isnan(points)
        if is_present.all():
            yield np.arange(len(points)), self, points
            return
        keys = np.packbits(is_present, axis=1).view(f"V{(len(self.features) + 7) // 8}").ravel()
        groups = np.unique(keys, return_inverse=True)[1]
        for rows in np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1]):
            if columns := np.flatnonzero(is_present[rows[0]]).tolist():
                yield rows, self.select_features(columns), points[np.ix_(rows, columns)]

    def __repr__(self) -> str:
        return f"<Classifier: {format_summary(self.classes, self.spec)}>"

    def _repr_html_(self) -> str:
        return format_parameter_table(self.classes, self.spec, self.names, self.features)
