"""Fitted scikit-learn estimators as classifiers with the same posteriors. scikit-learn is never imported."""

from typing import Any

import numpy as np

from ..arrays import Floats
from ..classifier import Classifier
from ..errors import InputError, SingularError
from ..stats.covariance import Covariance

SINGULARITY_REMEDIES = frozendict(
    LinearDiscriminantAnalysis='Fit it with solver="lsqr" and shrinkage above 0',
    QuadraticDiscriminantAnalysis="Fit it with a larger reg_param or shrinkage",
    GaussianNB="Fit it with a larger var_smoothing",
)
SUPPORTED_TYPES = (*SINGULARITY_REMEDIES, "GaussianBayesClassifier")


def _find_supported_type(estimator: object) -> str:
    """Return the one of SUPPORTED_TYPES that `estimator` is an instance of."""
    type_names = [
        base.__name__
        for base in type(estimator).__mro__
        if base.__module__.partition(".")[0] in ("sklearn", "quadrica")
    ]
    if name := next((name for name in type_names if name in SUPPORTED_TYPES), None):
        return name
    if "Pipeline" in type_names:
        raise InputError(
            "A Pipeline transforms the features, so its classes need not be Gaussian in the original ones. "
            "Pass its last step, pipeline[-1], to see the classes in the transformed features."
        )
    if "BaseSearchCV" in type_names:
        raise InputError("A parameter search is not a classifier itself. Pass its best_estimator_.")
    if hasattr(estimator, "columns"):
        raise InputError("A data frame is not a scene. Fit it first: quadrica.fit_table(frame, label=...).")
    raise InputError(
        f"Cannot make a scene from a value of type {type(estimator).__name__}. Give a quadrica.Classifier, "
        f"or a fitted {', '.join(SUPPORTED_TYPES[:-1])} or {SUPPORTED_TYPES[-1]}."
    )


def _recover_svd_parameters(estimator: Any) -> tuple[Floats, Floats, bool]:
    """Return the means (K, d) and covariance (d, d) of an svd LDA, and whether it determines all of that.

    The solver keeps only W = `scalings_` (d, r), the whitened directions that separate the means. They fix
    B = ΣW, and so the posteriors. Σ = BBᵀ + N for some N with NW = 0, which is taken from `covariance_`
    or else from a diagonal matrix. `covariance_` alone is wrong with given priors, which weight it.
    """
    means, centre, directions = (
        np.asarray(values, float) for values in (estimator.means_, estimator.xbar_, estimator.scalings_)
    )
    scores = (means - centre) @ directions
    loadings = (np.linalg.pinv(scores) @ (means - centre)).T
    reference = np.asarray(getattr(estimator, "covariance_", np.zeros((1, 1))), float)
    if not (is_stored := Covariance(reference).is_positive_definite):
        loading_norms, direction_norms = np.linalg.norm([loadings, directions], axis=2)
        is_known = (loading_norms > 0) & (direction_norms > 0)
        reference = np.diag(np.where(is_known, loading_norms, 1) / np.where(is_known, direction_norms, 1))
    product = reference @ directions
    remainder = reference - product @ np.linalg.solve(directions.T @ product, product.T)
    is_full_rank = directions.shape[1] == len(directions)
    covariance = loadings @ loadings.T + (0 if is_full_rank else (remainder + remainder.T) / 2)
    # The solver drops a direction in which the means differ by less than its `tol`.
    retained_means = centre + scores @ loadings.T
    is_changed = np.abs(retained_means - means) > 1e-10 * np.sqrt(np.abs(covariance.diagonal()))
    is_changed &= np.asarray(estimator.priors_)[:, None] > 0
    return np.where(is_changed, retained_means, means), covariance, is_full_rank or is_stored


def _get_parameters(estimator: Any, type_name: str) -> tuple[Floats, list[Floats], Floats, bool]:
    """Return the means, covariances and priors that `predict_proba` uses, and whether all are determined."""
    if type_name == "GaussianNB":
        return estimator.theta_, list(map(np.diag, estimator.var_)), estimator.class_prior_, True
    if type_name == "QuadraticDiscriminantAnalysis":
        factors = [
            np.asarray(rotation, float) * np.sqrt(np.asarray(variances, float))
            for rotation, variances in zip(estimator.rotations_, estimator.scalings_)
        ]
        return estimator.means_, [factor @ factor.T for factor in factors], estimator.priors_, True
    if estimator.solver == "svd":
        means, covariance, is_complete = _recover_svd_parameters(estimator)
    else:
        means, covariance, is_complete = estimator.means_, np.asarray(estimator.covariance_, float), True
    return means, [(covariance + covariance.T) / 2] * len(means), estimator.priors_, is_complete


def convert_estimator(estimator: Any) -> tuple[Classifier, bool]:
    """Return the classifier of the fitted `estimator`, and whether that determines its whole covariances."""
    type_name = _find_supported_type(estimator)
    if not hasattr(estimator, "classes_"):
        raise InputError(f"The {type_name} is not fitted. Call its fit(X, y) first.")
    if type_name == "GaussianBayesClassifier":
        return estimator.classifier_, True
    means, covariances, priors, is_complete = _get_parameters(estimator, type_name)
    try:
        classifier = Classifier(
            means,
            covariances,
            priors,
            labels=estimator.classes_,
            names=[str(label) for label in estimator.classes_],
            features=[str(name) for name in getattr(estimator, "feature_names_in_", ())],
            is_estimate=True,
        )
    except SingularError:
        raise SingularError(
            f"A covariance of the {type_name} is singular, so it defines no Gaussian density. "
            f"{SINGULARITY_REMEDIES[type_name]}, or remove the constant and dependent features."
        ) from None
    return classifier, is_complete
