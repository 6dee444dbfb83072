"""The JSON of `quadrica report` and `quadrica fit`. docs/command-line.md describes the keys."""

from collections.abc import Mapping
from typing import Any

import msgspec

from ...analysis.error_terms import format_error_expression
from ...analysis.exact_scores import find_exact_boundary
from ...analysis.exact_values import format_expression
from ...analysis.pairs import PairResult
from ...analysis.points import PointResult
from ...analysis.results import Results
from ...analysis.validation import uses_folds
from ...classifier import Classifier
from ...document.assumed_covariance import has_assumed_covariance
from ...document.fitting import get_rows
from ...document.sampling import estimate_from_sample
from ...document.scene import TestPoint
from ...errors import InputError
from ...estimation.procedure import list_settings
from ...estimation.validation.empirical_roc import EmpiricalRoc
from ...estimation.validation.rates import Counts
from ...geometry.conics import expand_score
from ...geometry.thresholds import find_thresholds
from ...rules.families import list_rule_names

type Keys = dict[str, Any]


def encode_json(value: object) -> bytes:
    """Return `value` as JSON. An array becomes a list, and a number that is not finite becomes null."""
    return msgspec.json.encode(value, enc_hook=lambda array: array.tolist())


def _select_fields(value: object, *names: str) -> Keys:
    return {name: getattr(value, name) for name in names}


def build_pair_keys(result: PairResult, names: tuple[str, ...]) -> Keys:
    """Return one element of `boundaries`, for a pair of the classes `names`."""
    keys: Keys = {
        "classes": [names[index] for index in result.pair],
        "kind": "curve",
        "A": None,
        "b": None,
        "c": None,
    }
    if boundary := result.boundary:
        keys |= _select_fields(boundary, "kind", "A", "b", "c")
        keys |= {"centre": boundary.form.origin, "radius": boundary.radius} if boundary.is_round else {}
    return {
        **keys,
        **_select_fields(
            result.bounds, "bhattacharyya_bound", "chernoff_bound", "bhattacharyya_distance", "chernoff_s"
        ),
        "auc": result.auc,
        **_select_fields(result.separation, "d_prime", "fisher_direction", "fisher_criterion"),
    }


def _build_exact_keys(model: Classifier, result: PairResult) -> Keys | None:
    """Return the coefficients of the boundary of `result` in the syntax of SymPy, if they are exact."""
    if not result.boundary or not (exact := find_exact_boundary(model.get_pair_rule().scores, result.pair)):
        return None
    return {
        "A": [list(map(str, row)) for row in exact.A],
        "b": list(map(str, exact.b)),
        "c": format_expression(exact.c),
    }


def build_point_keys(point: TestPoint, result: PointResult) -> Keys:
    """Return one element of `points`."""
    classes, x = result.model.classes, result.x[None]
    return {
        "x": point,
        "decision": None if result.is_rejected else result.action_name,
        "tie": len(result.actions) > 1,
        "rejected": result.is_rejected,
        "posteriors": result.posteriors,
        "g": classes.compute_discriminants(x)[0],
        "mahalanobis_squared": classes.compute_squared_distances(x)[0],
        "typicality": classes.compute_typicality(x)[0],
    }


def _build_estimate_keys(results: Results) -> Keys | None:
    try:
        estimate, rate = estimate_from_sample(results.scene), results.sample_error
    except InputError:
        return None
    return {"error": rate.value, "risk": rate.risk, **_select_fields(estimate, "means", "covariances")}


def _build_count_keys(prefix: str, counts: Counts | None) -> Keys:
    return {
        f"{prefix}_errors": counts and counts.error_count,
        f"{prefix}_confusion": counts and counts.confusion,
    }


def _build_area_keys(
    results: Results, rocs: Mapping[int, EmpiricalRoc], area_key: str, interval_key: str
) -> Keys:
    """Return the AUC of two classes and its interval, which are null for more classes."""
    roc = rocs.get(results.scene.rule.positive_index) if len(results.scene.names) == 2 else None
    return {area_key: roc and roc.auc, interval_key: roc and roc.interval}


def _build_validation_keys(results: Results) -> Keys:
    """Return the `loo_…` keys, which are null if there are ten folds, and then also the `cv_…` keys."""
    prefix, is_pair = "cv" if uses_folds(results.scene) else "loo", len(results.scene.names) == 2
    keys = _build_count_keys("training", results.training_counts) | _build_count_keys("loo", None)
    keys |= _build_count_keys(prefix, results.held_out_counts)
    if not is_pair:
        return keys | {"auc_interval": None}
    return (
        keys
        | {"loo_auc": None}
        | _build_area_keys(results, results.held_out_rocs, f"{prefix}_auc", "auc_interval")
    )


def _build_test_keys(results: Results) -> Keys:
    return _build_count_keys("test", results.test_counts) | _build_area_keys(
        results, results.test_rocs, "test_auc", "test_auc_interval"
    )


def _build_two_class_keys(results: Results) -> Keys:
    model = results.model
    positive, point, policy = model.spec.positive_index, model.spec.operating_point, model.get_policy()
    confusion = results.performance.rates[model.rule].confusion
    return {
        "operating_point": {
            "criterion": point.criterion if point else "bayes",
            "log_likelihood_ratio": policy.get_threshold(positive) if policy.loss is None else None,
            "false_positive_rate": confusion[1 - positive, positive],
            "true_positive_rate": confusion[positive, positive],
        },
        "roc": _select_fields(model.roc(), "auc", "false_positive_rates", "true_positive_rates"),
    }


def build_report_keys(results: Results) -> Keys:
    """Return the JSON of `quadrica report`."""
    scene, model, rates = results.scene, results.model, results.performance.rates
    rate, classes = rates[model.rule], model.classes
    keys: Keys = {
        "classes": scene.names,
        "features": scene.features,
        "case": scene.case.name,
        "rule": model.rule,
        "simplest_case": classes.covariances.simplest_case.name,
        **(_build_validation_keys(results) if scene.is_estimate and scene.data else {}),
        **(_build_test_keys(results) if scene.test_data else {}),
        "error": _select_fields(rate, "value", "uncertainty", "method", "basis")
        | {"expression": format_error_expression(model)},
        **_select_fields(rate, "risk", "risk_uncertainty", "reject_rate", "confusion"),
        "rule_errors": {name: rates[name].value for name in list_rule_names(len(scene.names))},
        "rule_risks": {name: rates[name].risk for name in list_rule_names(len(scene.names))},
        "discriminants": [
            dict(zip(("W", "w", "w0"), expand_score(classes.scores, index)))
            for index in range(len(scene.names))
        ],
        "eigensystems": [
            dict(zip(("eigenvalues", "eigenvectors"), item.compute_eigensystem()))
            for item in classes.covariances
        ],
        "boundaries": [
            build_pair_keys(result, scene.names) | {"exact": _build_exact_keys(model, result)}
            for result in results.pairs
        ],
        "points": list(map(build_point_keys, scene.points, results.points)),
    }
    if len(scene.features) == 1:
        keys["thresholds"] = find_thresholds(model.get_rule())[0]
    if len(scene.names) == 2:
        keys |= _build_two_class_keys(results)
    if scene.has_sample:
        keys["estimate"] = _build_estimate_keys(results)
    if has_assumed_covariance(scene):
        keys |= {"discriminants": None, "eigensystems": None}
        keys["rule_errors"]["euclidean"] = keys["rule_risks"]["euclidean"] = None
        for point in keys["points"]:
            point.update(g=None, mahalanobis_squared=None, typicality=None)
    return keys


def build_fit_keys(results: Results) -> Keys:
    """Return the JSON of `quadrica fit`."""
    scene, data, counts = results.scene, results.data, results.held_out_counts
    fit, origin = scene.fit, get_rows(scene).origin
    keys: Keys = {
        "label": origin.label,
        "group": origin.group_column or None,
        "features": scene.features,
        "features_dropped": fit.dropped,
        "case": scene.case.name,
        **_select_fields(fit.estimator, "divisor", "pooling", "shrinkage"),
        "rows_used": len(data),
        "rows_skipped": origin.skipped_count,
        "rows_imputed": data.imputed_row_count,
        "class_counts": dict(zip(scene.names, data.count_class_rows().tolist())),
        **_build_validation_keys(results),
        "chosen": list_settings(fit.automatic),
        "baseline_errors": results.training_counts.decide_always(results.baseline_action).error_count,
        "balanced_accuracy": counts and counts.balanced_accuracy,
        "kappa": counts and counts.kappa,
        "class_rates": counts and dict(zip(scene.names, counts.class_rates)),
        "class_means": dict(zip(scene.names, data.moments.means)),
        "feature_tests": results.feature_tests,
        "separating_features": results.separating_features,
        "canonical": results.canonical_analysis,
        "box_m": results.box_test,
        **_build_test_keys(results),
    }
    if fit.stepwise:
        keys["stepwise"] = dict(zip(("order", "f_to_enter"), zip(*fit.stepwise)))
    return keys
