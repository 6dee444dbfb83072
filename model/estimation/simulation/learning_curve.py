"""The expected true error of a classifier estimated from n rows per class, for each covariance case.

The error of an estimate is the Bayes error plus the mean posterior that its decisions give up. That excess is
never negative and has a small variance, so each repeat needs only a few fresh test points.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Floats, Indices, argmax_columns
from ...classifier import Classifier
from ...errors import InputError
from ...limits import MAX_CURVE_SIZES, MAX_REPEATS, check_limit
from ...progress import Progress, ignore_progress
from ...rules.spec import RuleSpec
from ...stats.cases import CASES, Case, constrain_matrix
from ...stats.gaussians import GaussianClasses
from ..estimator import Estimator, estimate_matrices
from .sampled_moments import draw_moments, draw_sample

DEFAULT_REPEAT_COUNT = 200
TEST_POINT_COUNT = 1024
"""Per repeat. All sizes and cases share them."""
_SIZE_FACTORS = (1.5, 2.5, 4, 7, 12, 25, 50, 100)


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """The true error of the estimated Bayes rule, with known priors and 0–1 costs.

    Attributes:
        sizes: The rows per class, (S,).
        bayes_error: The error of the Bayes rule of the true classes.
        means: By case name, the mean error (S,) over the repeats; NaN where the case is singular.
        standard_errors: By case name, the standard error (S,) of that mean.
        repeat_count: The number of repeats so far.
    """

    sizes: tuple[int, ...]
    bayes_error: float
    means: dict[str, Floats]
    standard_errors: dict[str, Floats]
    repeat_count: int

    def find_crossover(self) -> int | None:
        """Return the size from which QDA errs less than LDA at every larger size, if there is one."""
        is_qda_better = (self.means["full"] < self.means["shared-full"]).tolist()
        return next((size for index, size in enumerate(self.sizes) if all(is_qda_better[index:])), None)


def _validate_sizes(sizes: Sequence[float] | None, feature_count: int) -> tuple[int, ...]:
    if sizes is None:
        return tuple(int(float(f"{factor * max(feature_count, 2):.2g}")) for factor in _SIZE_FACTORS)
    check_limit(len(sizes), MAX_CURVE_SIZES, "sizes")
    for size in sizes or [0]:
        if not 1 <= size <= 1e9 or size % 1:
            raise InputError(
                f"The size {size:g} is invalid. Use whole numbers of rows per class, from 1 to 1e9."
            )
    return tuple(sorted(set(map(int, sizes))))


def _is_estimable(case: Case, size: int, classes: GaussianClasses, estimator: Estimator) -> bool:
    degrees_of_freedom = (size - 1) * (classes.class_count if case.shared or estimator.pooling else 1)
    return degrees_of_freedom >= (
        classes.feature_count if case.shape == "full" and not estimator.shrinkage else 1
    )


def _decide_test_points(points: Floats, means: Floats, matrices: Floats, log_priors: Floats) -> Indices:
    """Return the decisions (R, n) at `points` (R, d, n) for `means` (R, K, d) and `matrices` (R, K
    or 1, d, d).
    """
    scales = np.sqrt(np.diagonal(matrices, axis1=-2, axis2=-1))
    eigenvalues, vectors = np.linalg.eigh(matrices / scales[..., None] / scales[..., None, :])
    roots = np.sqrt(np.maximum(eigenvalues, 1e-16))
    whiteners = vectors.mT / roots[..., None] / scales[..., None, :]
    whitened = whiteners @ points[:, None] - whiteners @ means[..., None]
    scores = (log_priors - np.log(roots * scales).sum(axis=-1)).T[..., None] - np.einsum(
        "rkdn,rkdn->krn", whitened, whitened
    ) / 2
    return argmax_columns(scores.reshape(len(scores), -1)).reshape(len(points), -1)


def _simulate_excess_errors(
    classes: GaussianClasses,
    estimator: Estimator,
    sizes: tuple[int, ...],
    repeat_count: int,
    generator: np.random.Generator,
    check_cancelled: Callable[[], None],
) -> Floats:
    """Return the excess over the Bayes error (len(CASES), S, R) of each repeat."""
    test_set = draw_sample(classes, repeat_count * TEST_POINT_COUNT, int(generator.integers(2**62))).values
    posteriors = classes.compute_posteriors(test_set)
    regrets = (posteriors.max(axis=1, keepdims=True) - posteriors).ravel()
    offsets = np.arange(len(test_set)).reshape(repeat_count, -1) * classes.class_count
    points = np.ascontiguousarray(test_set.reshape(repeat_count, TEST_POINT_COUNT, -1).mT)
    excess = np.full((len(CASES), len(sizes), repeat_count), np.nan)
    for size_index, size in enumerate(sizes):
        counts = np.full(classes.class_count, size)
        means, scatters = draw_moments(classes, counts, repeat_count, generator)
        matrices = estimate_matrices(counts, scatters, estimator)[0]
        for case_index, case in enumerate(CASES):
            check_cancelled()
            if _is_estimable(case, size, classes, estimator):
                constrained = constrain_matrix(
                    matrices.mean(axis=1, keepdims=True) if case.shared else matrices, case.shape
                )
                decisions = _decide_test_points(points, means, constrained, classes.log_priors)
                excess[case_index, size_index] = regrets.take(offsets + decisions).mean(axis=1)
    return excess


def iterate_learning_curve(
    model: Classifier,
    sizes: Sequence[float] | None = None,
    repeat_count: int = DEFAULT_REPEAT_COUNT,
    seed: int = 0,
    estimator: Estimator | None = None,
    progress: Progress = ignore_progress,
) -> Iterator[LearningCurve]:
    """Yield the curve after each batch of repeats; see `learning_curve`."""
    row_counts = _validate_sizes(sizes, len(model.features))
    if repeat_count < 2 or seed < 0:
        raise InputError(
            f"A learning curve needs 2 or more repeats and a seed of 0 or more, not {repeat_count} and "
            f"{seed}."
        )
    check_limit(repeat_count, MAX_REPEATS, "repeats")
    bayes = model.replace(rule=RuleSpec(), means=model.means - model.means[0])
    rate, generator = bayes.error(progress=lambda _: progress(0)), np.random.default_rng(seed)
    batch_size = min(max(2, 100_000 // (TEST_POINT_COUNT * model.means.size)), 25)
    excess = np.empty((len(CASES), len(row_counts), repeat_count))
    for start in range(0, repeat_count, batch_size):
        stop, check_cancelled = min(start + batch_size, repeat_count), partial(progress, start / repeat_count)
        excess[..., start:stop] = _simulate_excess_errors(
            bayes.classes, estimator or Estimator(), row_counts, stop - start, generator, check_cancelled
        )
        # An excess that no test point has hit leaves no trace in the variance, so half a hit is added.
        variances = (
            excess[..., :stop].var(axis=2, ddof=1) / stop
            + (0.5 / (stop * TEST_POINT_COUNT)) ** 2
            + rate.uncertainty**2
        )
        names, means = [case.name for case in CASES], rate.value + excess[..., :stop].mean(axis=2)
        yield LearningCurve(
            row_counts, rate.value, dict(zip(names, means)), dict(zip(names, np.sqrt(variances))), stop
        )


def learning_curve(
    model: Classifier,
    sizes: Sequence[float] | None = None,
    repeats: int = DEFAULT_REPEAT_COUNT,
    seed: int = 0,
    *,
    divisor: str = "n-1",
    shrinkage: float = 0.0,
    pooling: float = 0.0,
    progress: Progress = ignore_progress,
) -> LearningCurve:
    """Average the true error of the estimated Bayes rule over seeded samples.

    Args:
        model: Supplies the true classes and the priors.
        sizes: The rows per class; by default eight, from 1.5 to 100 times the number of features.
        repeats: The number of samples of each size.
        seed: The same seed gives the same curve.
        divisor: As in `fit`.
        shrinkage: As in `fit`.
        pooling: As in `fit`.
        progress: Receives the completed fraction.
    """
    return deque(
        iterate_learning_curve(model, sizes, repeats, seed, Estimator(divisor, shrinkage, pooling), progress),
        maxlen=1,
    )[0]
