"""The result of a cross-validation for each row."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Mask
from ...classifier import Classifier
from ...data.dataset import Dataset
from .empirical_roc import EmpiricalRoc


@dataclass(frozen=True, eq=False)
class HeldOutResult:
    """The result for each row from a fit that did not see it.

    Attributes:
        actions: (n,).
        is_singular: Whether that fit (n,) is singular or has an empty class. The row then counts as an error.
        scores: The log densities (K, n), up to a constant for each row; None unless requested.
        training_actions: The actions (n,) of the fit to all rows, if screening has found them.
        rocs: As `ClassRanks.build_curves`, if the folds gave them.
    """

    actions: NDArray[np.uint8]
    is_singular: Mask
    scores: Floats | None = None
    training_actions: NDArray[np.uint8] | None = None
    rocs: dict[int, EmpiricalRoc] | None = None

    def count_singular_as_errors(self, model: Classifier, data: Dataset) -> HeldOutResult:
        """Give each row without a fit the likeliest class under `model` other than its own."""
        rows, actions = np.flatnonzero(self.is_singular), self.actions.copy()
        if rows.size:
            scores = model.classes.scores.evaluate(data.values[rows].T).clip(-1e300)
            scores[data.labels[rows], np.arange(len(rows))] = -np.inf
            actions[rows] = scores.argmax(axis=0)
        return replace(self, actions=actions)

    def compute_posteriors(self, log_priors: Floats) -> Floats:
        """Return the posteriors (n, K) from the `scores`; NaN for a row without a fit."""
        assert self.scores is not None
        posteriors = self.scores + log_priors[:, None]
        posteriors[:, self.is_singular] = np.nan
        posteriors -= posteriors.max(axis=0)
        np.exp(posteriors, out=posteriors)
        posteriors /= posteriors.sum(axis=0)
        return posteriors.T
