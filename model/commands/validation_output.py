"""The JSON keys on validation and analysis. docs/command-line.md describes them."""

from typing import Any

from msgspec import Struct

from ..analysis.canonical import (
    compute_box_test,
    compute_canonical_analysis,
    compute_feature_tests,
    find_separating_features,
)
from ..document.fitting import get_weighting_priors
from ..document.scene import Scene
from ..estimation.procedure import list_settings
from ..estimation.validation.cross_validation import Validation
from ..estimation.validation.rates import compute_class_rates, count_errors


class StepwiseOutput(Struct):
    order: list[str]
    f_to_enter: tuple[float, ...]


def build_validation_keys(scene: Scene, validation: Validation) -> dict[str, Any]:
    """Return the `loo_…` keys, which are null after a choice from the data, and then also the `cv_…` keys."""
    keys: dict[str, Any] = {"training_errors": count_errors(validation.training)}
    for prefix, confusion in [("loo", validation.leave_one_out), ("cv", validation.ten_fold)][
        : 1 + bool(scene.automatic)
    ]:
        keys[f"{prefix}_errors"] = None if confusion is None else count_errors(confusion)
        keys[f"{prefix}_confusion"] = confusion
        if len(scene.names) == 2:
            keys[f"{prefix}_auc"] = validation.roc.auc if validation.roc and confusion is not None else None
    return keys


def build_analysis_keys(scene: Scene, validation: Validation) -> dict[str, Any]:
    """Return the keys that `fit` adds for the analysis of the rows."""
    data, confusion, candidates = scene.data, validation.held_out, scene.candidates
    assert data is not None
    keys: dict[str, Any] = {
        "chosen": list_settings(scene.automatic),
        "class_rates": None
        if confusion is None
        else dict(zip(scene.names, compute_class_rates(confusion, get_weighting_priors(scene, confusion)))),
        "class_means": dict(zip(scene.names, data.moments.means)),
        "feature_tests": compute_feature_tests(data.moments),
        "separating_features": [scene.features[index] for index in find_separating_features(data)],
        "canonical": compute_canonical_analysis(data.moments),
        "box_m": compute_box_test(data.moments),
    }
    if candidates:
        keys["stepwise"] = StepwiseOutput(
            [candidates.names[index] for index in candidates.result.order], candidates.result.f_to_enter
        )
    return keys
