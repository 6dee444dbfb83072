"""The document: an immutable value from which everything shown is derived."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Literal

import numpy as np

from ..arrays import Floats, NestedTuples, make_read_only
from ..cache import Cache
from ..classifier import Classifier
from ..data.dataset import Dataset
from ..errors import InputError
from ..estimation.candidates import Candidates
from ..estimation.estimator import Estimator
from ..estimation.row_pool import RowPool
from ..formatting import quote_text
from ..rules.spec import OperatingPoint, RuleSpec
from ..stats.cases import FULL, Case, CovarianceSet, apply_case
from ..stats.covariance import Covariance
from .view import View

type Point = tuple[float, ...]
type TestPoint = tuple[float | None, ...]
"""None is a missing feature."""
type FitState = Literal["no", "yes", "modified", "detached"]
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
        id: Identifies the class across edits and undo. It is neither saved nor compared.
    """

    name: str
    mean: Point
    covariance: Covariance
    prior: float | None
    colour: str
    marker: str
    weight: float = 1.0
    id: int = field(default_factory=generate_id, compare=False)


@dataclass(frozen=True)
class Scene:
    """Everything that a scene file holds; docs/scene-format.md describes the fields.

    Attributes:
        fitted: "yes" if the classes are the estimate from `data`, "modified" if they were edited since,
            "detached" if the rows that they were estimated from are gone, and "no" if they are typed.
        pool: All rows, if some are excluded or test rows. `data` is then its rows that are in the fit.
        logarithms: Maps each feature that is a natural logarithm to the name of its column.
        source: The table of the rows; see `io.tables.source_table`. It is neither saved nor compared.
        automatic: The settings that were chosen from `data`; see `Procedure`.
        candidates: If "features" is among them, the columns that they were selected from.
        pinned: An earlier state whose boundary is drawn for comparison.
        point_ids: Identify the test points across edits and undo. They are neither saved nor compared.
        cache: Shared by all scenes that edits derive from one another.
    """

    features: tuple[str, ...]
    classes: tuple[ClassSpec, ...]
    case: Case = FULL
    rule: str = "bayes"
    costs: NestedTuples | None = None
    reject_cost: float | None = None
    operating_point: OperatingPoint | None = None
    positive_index: int = 1
    points: tuple[TestPoint, ...] = ()
    data: Dataset | None = None
    estimator: Estimator = field(default_factory=Estimator)
    fitted: FitState = "no"
    pinned: Scene | None = None
    title: str = ""
    note: str = ""
    question: str = ""
    view: View = field(default_factory=View)
    pool: RowPool | None = None
    logarithms: frozendict[str, str] = field(default_factory=frozendict)
    source: object = field(default=None, compare=False, repr=False)
    automatic: frozenset[str] = frozenset()
    candidates: Candidates | None = None
    point_ids: tuple[int, ...] = field(default=(), compare=False, repr=False)
    cache: Cache = field(default_factory=lambda: Cache(4), compare=False, repr=False)

    def __post_init__(self) -> None:
        if len(self.point_ids) != len(self.points):
            kept = self.point_ids[: len(self.points)]
            object.__setattr__(self, "point_ids", (*kept, *(generate_id() for _ in self.points[len(kept) :])))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(spec.name for spec in self.classes)

    @cached_property
    def rule_spec(self) -> RuleSpec:
        return RuleSpec(self.rule, self.costs, self.reject_cost, self.operating_point, self.positive_index)

    @property
    def is_estimate(self) -> bool:
        """Whether the classes come from data, so that their error integral is only model-implied."""
        return self.fitted != "no"

    @property
    def all_rows(self) -> Dataset | None:
        """The rows in the fit, together with the excluded and the test rows."""
        return self.pool.rows if self.pool else self.data

    @property
    def has_sample(self) -> bool:
        """Whether `data` was drawn from the classes, rather than the classes fitted to it."""
        return bool(self.data) and self.fitted in ("no", "detached")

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
        """The same object for as long as nothing that affects decisions changes. Raises if it is invalid."""
        arguments = self.classes, self.features, self.covariances, self.case, self.rule_spec, self.is_estimate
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
        """Test whether `other` has the same classes, case and rule specification."""
        return (self.classes, self.case, self.rule_spec) == (other.classes, other.case, other.rule_spec)


def _stack_points(points: tuple[TestPoint, ...], feature_count: int) -> Floats:
    return make_read_only(np.array(points, float).reshape(-1, feature_count))


def _build_classifier(
    classes: tuple[ClassSpec, ...],
    features: tuple[str, ...],
    covariances: CovarianceSet,
    case: Case,
    spec: RuleSpec,
    is_estimate: bool,
) -> Classifier:
    if case.shared:
        covariances[0].check_positive_definite("The shared covariance", features)
    names, means = [item.name for item in classes], [item.mean for item in classes]
    priors, labels = resolve_prior_weights(classes), names if is_estimate else None
    return Classifier(
        means,
        covariances,
        priors,
        rule=spec,
        labels=labels,
        names=names,
        features=features,
        is_estimate=is_estimate,
    )


def resolve_prior_weights(classes: Sequence[ClassSpec]) -> list[float]:
    """Return the typed priors unchanged, and an equal share of their remainder for each blank one."""
    blank = [spec.name for spec in classes if spec.prior is None]
    typed = sum(max(spec.prior or 0, 0) for spec in classes)
    if blank and typed > 1 - 1e-12:
        raise InputError(
            f"The typed priors add up to {typed:g}, which leaves nothing for {quote_text(blank[0])}. "
            "Lower them, or give every class a prior to use them as weights."
        )
    return [(1 - typed) / len(blank) if spec.prior is None else spec.prior for spec in classes]


def validate_names(names: Sequence[str], noun: str) -> tuple[str, ...]:
    """Return `names` without control characters or outer spaces.

    They must be unique; `noun` is what they name.
    """
    cleaned = tuple(re.sub(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]+", " ", name).strip() for name in names)
    for index, name in enumerate(cleaned):
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(f"The name of {noun} {index + 1} must have 1 to {MAX_NAME_LENGTH} characters.")
        if name in cleaned[:index]:
            raise InputError(f"There is already a {noun} named {quote_text(name)}. Choose another name.")
    return cleaned


def validate_colour(colour: str, class_name: str) -> str:
    """Return the hexadecimal `colour` in lower case."""
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        raise InputError(
            f"The colour of {quote_text(class_name)} is {quote_text(colour)}. Write it like #1b6ac9."
        )
    return colour.lower()


def format_point_name(index: int) -> str:
    """Return the name of test point `index`: A, B, …, Z, AA, AB, …"""
    return (format_point_name(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)
