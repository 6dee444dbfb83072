"""Defaults and validation for the arguments of a classifier."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from .arrays import Floats, as_finite_array, make_read_only
from .errors import InputError
from .formatting import format_count, quote_text
from .limits import MAX_CLASSES, check_limit
from .named_inputs import order_by_class
from .stats.cases import CovarianceSet
from .stats.covariance import validate_covariance
from .stats.covariance_batches import cache_definiteness


def generate_names(prefix: str, count: int) -> tuple[str, ...]:
    """Return `count` default names, such as x1, x2, x3."""
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def check_class_count(count: int) -> None:
    """Raise InputError unless `count` lies between 2 and MAX_CLASSES."""
    check_limit(count, MAX_CLASSES, "classes")
    if count < 2:
        raise InputError(f"A classifier needs at least 2 classes, and this has {count}. Add another class.")


def validate_priors(priors: ArrayLike, class_names: Sequence[str]) -> Floats:
    """Convert the weights `priors` to probabilities (K,) in the order of `class_names`."""
    subject = "The list of priors"
    weights = as_finite_array(order_by_class(priors, class_names, subject), subject)
    if weights.shape != (len(class_names),):
        raise InputError(
            f"{format_count(weights.size, 'prior')} for {len(class_names)} classes. Give one for each class."
        )
    if weights.min() < 0:
        name = quote_text(class_names[int(weights.argmin())])
        raise InputError(f"The prior of {name} is {weights.min():g}, which is negative. Use 0 or more.")
    if not weights.any():
        raise InputError("Every prior is 0. Make at least one positive.")
    return make_read_only(weights / weights.sum())


def validate_covariances(values: Any, class_names: Sequence[str], features: Sequence[str]) -> CovarianceSet:
    """Convert `values` to one positive definite matrix (d, d) for each class."""
    if not hasattr(values, "__len__") or len(values) != len(class_names):
        raise InputError(f"There are {len(class_names)} means, so give a list of as many covariances.")
    subjects = [f"The covariance of {quote_text(name)}" for name in class_names]
    if not isinstance(values, CovarianceSet):
        matrices = (
            validate_covariance(item, len(features), subject) for item, subject in zip(values, subjects)
        )
        values = CovarianceSet(tuple(matrices), (1.0,) * len(class_names))
    covariances: CovarianceSet = values
    cache_definiteness(covariances)
    for covariance, subject in zip(covariances, subjects):
        covariance.check_positive_definite(subject, features)
    return covariances


def count_valid_indices(indices: Sequence[int], size: int) -> int:
    """Return the number of distinct `indices` from 0 to `size` − 1."""
    return len(set(indices) & set(range(size)))
