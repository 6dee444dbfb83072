"""A scikit-learn estimator. It needs the optional extra: pip install "quadrica[sklearn]"."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp

from .arrays import Array, Floats
from .estimation.array_fit import fit_arrays
from .estimation.procedure import parse_procedure

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'GaussianBayesClassifier needs scikit-learn. Install it with: pip install "quadrica[sklearn]"',
        name=error.name,
    ) from error


class GaussianBayesClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The Bayes classifier of one Gaussian for each class. The parameters are those of `quadrica.model.fit`.

    Attributes:
        classes_: The sorted labels (K,).
        classifier_: The fitted `Classifier`, on the columns `selected_features_`.
        selected_features_: The indices of the columns in use: not redundant, and chosen by any `select`.
        case_: The name of the case in use. `pooling_` and `shrinkage_` likewise resolve "auto".
    """

    def __init__(
        self,
        case: str | int = "full",
        *,
        divisor: str = "n-1",
        pooling: float | str = 0.0,
        shrinkage: float | str = 0.0,
        select: str | None = None,
        priors: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        rule: str = "bayes",
    ) -> None:
        self.case, self.divisor, self.pooling, self.shrinkage = case, divisor, pooling, shrinkage
        self.select, self.priors, self.costs, self.rule = select, priors, costs, rule

    def fit(self, X: ArrayLike, y: Any) -> Self:
        """Estimate the classes from the rows `X` (n, d) and their labels `y` (n,)."""
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        check_classification_targets(y)
        procedure = parse_procedure(self.case, self.divisor, self.pooling, self.shrinkage, self.select)
        names = getattr(self, "feature_names_in_", ())
        self.classifier_, result = fit_arrays(X, y, procedure, self.priors, self.costs, self.rule, names)
        self.classes_, self.selected_features_ = np.array(self.classifier_.labels), np.array(result.indices)
        estimator = result.estimate.estimator
        self.case_, self.pooling_, self.shrinkage_ = result.case.name, estimator.pooling, estimator.shrinkage
        return self

    def _validate_rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, dtype=np.float64, reset=False)[:, self.selected_features_])

    def predict(self, X: ArrayLike) -> Array:
        """Return the label (n,) that the rule decides for each row of `X` (n, d)."""
        rows = self._validate_rows(X)
        return self.classifier_.predict(rows)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the posteriors (n, K) for `X` (n, d). Costs and the rule do not affect them."""
        rows = self._validate_rows(X)
        return self.classifier_.predict_proba(rows)

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return scores (n, K) for `X` (n, d) whose largest is the decision or, with two classes, their
        difference (n,).

        They are the rule's discriminants with any costs, or minus the logarithms of the expected costs.
        """
        rows = self._validate_rows(X)
        rule = self.classifier_.get_rule()
        scores = rule.scores.evaluate(rows.T).T
        if rule.loss is not None:
            scores = -logsumexp(scores[:, :, None], axis=1, b=rule.loss)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores
