"""The document: an immutable value from which everything shown is derived."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import count
from typing import Any

import numpy as np

from ..arrays import Floats, as_finite_array, make_read_only
from ..cache import Cache
from ..classifier import Classifier
from ..data.dataset import Dataset
from ..data.rows import Rows
from ..errors import InputError
from ..formatting import quote_text
from ..limits import MAX_FEATURES, MAX_MAGNITUDE, MAX_POINTS, check_limit
from ..rules.spec import RuleSpec
from ..stats.cases import FULL, Case, CovarianceSet, apply_case
from ..stats.covariance import Covariance
from ..validation import check_keywords
from .fit import Fit, FitState
from .palette import MARKERS
from .view import View
lazy from .class_labels import parse_labels
lazy from .scene_display import format_scene_html, format_scene_repr

type Point = tuple[float, ...]
type TestPoint = tuple[float | None, ...]
"""None is a missing feature."""

MAX_NAME_LENGTH = 200

generate_id = count().__next__
"""Returns an identifier that is unique within the process."""


@dataclass(frozen=True)
class ClassSpec:
    """One class as the user specifies it.

    Attributes:
        covariance: Its own full matrix, from which the scene's case derives the one in effect.
        prior: None shares the remainder of the other priors.
        weight: Its weight in a shared matrix.
        label: What `predict` returns for it; None derives that from the name. Neither saved nor compared.
        id: Identifies the class across edits and undo. It is neither saved nor compared.
    """

    name: str
    mean: Point
    covariance: Covariance
    prior: float | None
    colour: str
    marker: str
    weight: float = 1.0
    label: object = field(default=None, compare=False)
    id: int = field(default_factory=generate_id, compare=False)

    def __post_init__(self) -> None:
        name = quote_text(self.name)
        if not re.fullmatch("#[0-9a-fA-F]{6}", self.colour):
            raise InputError(f"The colour of {name} is {quote_text(self.colour)}. Write it like #1b6ac9.")
        object.__setattr__(self, "colour", self.colour.lower())
        check_keywords([self.marker], MARKERS, "marker")
        if not 0 <= self.weight < MAX_MAGNITUDE:
            raise InputError(f"The weight of {name} is {self.weight:g}. Use a finite number, 0 or more.")
        if self.covariance.matrix.shape != (len(self.mean),) * 2:
            raise InputError(f"The mean and the covariance of {name} differ in their number of features.")


@dataclass(frozen=True)
class Scene:
    """Everything that a scene file holds; docs/scene-format.md describes it. It cannot be invalid.

    Attributes:
        rows: Those that the classes were fitted to, or else a sample of the classes.
        pinned: An earlier state whose boundary is drawn for comparison.
        point_ids: Identify the test points across edits and undo. They are neither saved nor compared.
        cache: Shared by all scenes that edits derive from one another.
    """

    features: tuple[str, ...]
    classes: tuple[ClassSpec, ...]
    case: Case = FULL
    rule: RuleSpec = field(default_factory=RuleSpec)
    points: tuple[TestPoint, ...] = ()
    rows: Rows | None = None
    fit: Fit = field(default_factory=Fit)
    view: View = field(default_factory=View)
    pinned: Scene | None = None
    title: str = ""
    note: str = ""
    question: str = ""
    point_ids: tuple[int, ...] = field(default=(), compare=False, repr=False)
    cache: Cache = field(default_factory=lambda: Cache(4), compare=False, repr=False)

    def __post_init__(self) -> None:
        if len(self.point_ids) != len(self.points):
            kept = self.point_ids[: len(self.points)]
            object.__setattr__(self, "point_ids", (*kept, *(generate_id() for _ in self.points[len(kept) :])))
        for name, kind in (
            ("case", Case),
            ("rule", RuleSpec),
            ("fit", Fit),
            ("view", View),
            ("title", str),
            ("note", str),
            ("question", str),
        ):
            if not isinstance(getattr(self, name), kind):
                raise InputError(
                    f"The {name} of a scene must be a {kind.__name__}, not {getattr(self, name)!r}."
                )
        _check_names(self.names, "class")
        _check_names(self.features, "feature")
        check_limit(len(self.features), MAX_FEATURES, "features")
        if len(self.classes) < 2 or any(len(spec.mean) != len(self.features) for spec in self.classes):
            raise InputError("A scene needs at least 2 classes, each with one number for every feature.")
        if self.pinned and len(self.pinned.features) != len(self.features):
            raise InputError('The pinned scene has another number of features. Remove "pinned".')
        if self.rows is not None or self.has_training_rows:
            if not (self.rows and self.data) or self.rows.class_count != len(self.classes):
                raise InputError(
                    "The rows do not match the classes. Remove the data, or fit the table again."
                )
            _ = self.test_data
        if not {*self.fit.encodings, *self.fit.fills} <= {
            *self.features,
            *(self.rows.columns if self.rows else ()),
        }:
            raise InputError("A logarithm, category or fill names no feature. Remove it.")
        _ = self.point_array, self.classifier  # each validates its arguments, and is cached by them

    def __repr__(self) -> str:
        return format_scene_repr(self)

    def _repr_html_(self) -> str:
        return format_scene_html(self)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(spec.name for spec in self.classes)

    @cached_property
    def data(self) -> Dataset | None:
        """The features of the rows in the fit."""
        return self.rows.get_dataset(self.features) if self.rows else None

    @cached_property
    def test_data(self) -> Dataset | None:
        """The features of the test rows that are not excluded, if there are any."""
        return (self.rows.get_dataset(self.features, "test") or None) if self.rows else None

    @property
    def is_fitted(self) -> bool:
        """Whether the classes are the estimate from the rows."""
        return self.fit.state == FitState.FITTED

    @property
    def has_training_rows(self) -> bool:
        """Whether the classes were fitted to the rows, even if they have been modified since."""
        return self.fit.state in (FitState.FITTED, FitState.MODIFIED)

    @property
    def has_sample(self) -> bool:
        """Whether the rows were drawn from the classes, rather than the classes fitted to them."""
        return self.rows is not None and not self.has_training_rows

    @property
    def is_estimate(self) -> bool:
        """Whether the classes come from data, so that their error integral is only model-implied."""
        return self.fit.state != FitState.TYPED

    @cached_property
    def typed_priors(self) -> tuple[float | None, ...]:
        return tuple(spec.prior for spec in self.classes)

    @cached_property
    def own_covariances(self) -> CovarianceSet:
        """The classes' own matrices, before the case applies."""
        return CovarianceSet(*zip(*((spec.covariance, spec.weight) for spec in self.classes)))

    @property
    def covariances(self) -> CovarianceSet:
        """The matrices in effect under the case."""
        return self.cache.call(apply_case, self.case, self.own_covariances)

    @property
    def classifier(self) -> Classifier:
        """The same object for as long as nothing that affects decisions changes."""
        arguments = self.classes, self.features, self.covariances, self.case, self.rule, self.is_estimate
        return self.cache.call(_build_classifier, *arguments)

    @property
    def point_array(self) -> Floats:
        """The test points (n, d), with NaN for a missing feature."""
        return self.cache.call(_stack_points, self.points, len(self.features))

    @property
    def covariance_entry_count(self) -> int:
        """K·d², by which the cost of drawing or saving the classes grows."""
        return len(self.classes) * len(self.features) ** 2

    def has_same_classifier(self, other: Scene) -> bool:
        """Test whether `other` has the same classes, case and rule."""
        return (self.classes, self.case, self.rule) == (other.classes, other.case, other.rule)


def set_labels(scene: Scene, labels: Sequence[object]) -> Scene:
    """Return `scene` with a classifier that predicts `labels`, one for each class."""
    classes = tuple(replace(spec, label=label) for spec, label in zip(scene.classes, labels))
    return replace(scene, classes=classes, cache=Cache(4))  # the old cache has an equal key


def _stack_points(points: tuple[TestPoint, ...], feature_count: int) -> Floats:
    check_limit(len(points), MAX_POINTS, "test points", "Classify a table instead.")
    if set(map(len, points)) <= {feature_count}:
        array = np.array(points, float).reshape(-1, feature_count)
        as_finite_array(array[~np.isnan(array)], "A test point")
        if not np.isnan(array).all(axis=1).any():
            return make_read_only(array)
    raise InputError("A test point needs a number or None for every feature, and at least one number.")


def _build_classifier(
    classes: tuple[ClassSpec, ...],
    features: tuple[str, ...],
    covariances: CovarianceSet,
    case: Case,
    rule: RuleSpec,
    is_estimate: bool,
) -> Classifier:
    if case.shared:
        covariances[0].check_positive_definite("The shared covariance", features)
    names, means = [item.name for item in classes], [item.mean for item in classes]
    priors = resolve_prior_weights([item.prior for item in classes], names)
    labels: list[Any] | None = [item.label for item in classes]
    if any(item.label is None for item in classes):
        labels = parse_labels(names) if is_estimate else None
    return Classifier(
        means,
        covariances,
        priors,
        rule=rule,
        labels=labels,
        names=names,
        features=features,
        is_estimate=is_estimate,
    )


def resolve_prior_weights(priors: Sequence[float | None], names: Sequence[str]) -> list[float]:
    """Return the typed `priors` of the classes `names`, and for each None a share of the remainder."""
    blank = [name for name, prior in zip(names, priors) if prior is None]
    typed = sum(max(prior or 0, 0) for prior in priors)
    if blank and typed > 1 - 1e-12:
        raise InputError(
            f"The typed priors add up to {typed:g}, which leaves nothing for {quote_text(blank[0])}. "
            "Lower them, or give every class a prior to use them as weights."
        )
    return [(1 - typed) / len(blank) if prior is None else prior for prior in priors]


def validate_names(names: Sequence[str], noun: str) -> tuple[str, ...]:
    """Return `names` without control characters or outer spaces.

    They must be unique; `noun` is what they name.
    """
    cleaned: dict[str, None] = {}
    for number, text in enumerate(names, 1):
        name = re.sub(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]+", " ", text).strip()
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"The name of {noun} {number} must have 1 to {MAX_NAME_LENGTH} characters.")
        if name in cleaned:
            raise InputError(f"There is already a {noun} named {quote_text(name)}. Choose another name.")
        cleaned[name] = None
    return tuple(cleaned)


@lru_cache(16)
def _check_names(names: tuple[str, ...], noun: str) -> None:
    if not names or validate_names(names, noun) != names:
        raise InputError(f"Every {noun} needs a name without control characters or outer spaces.")
