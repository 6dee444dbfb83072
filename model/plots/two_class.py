"""What the plots of a two-class score share."""

from dataclasses import replace

import numpy as np

from ..classifier import Classifier
from ..document import edits
from ..document.scene import Scene
from ..errors import InputError
from ..metrics.two_class import find_score_intervals
from ..rules.decision_rule import DecisionRule
from ..rules.spec import OperatingPoint


def check_two_classes(model: Classifier, subject: str) -> None:
    """Raise InputError unless `model` has two classes. The message starts with `subject`."""
    if len(model.names) != 2:
        raise InputError(
            f"{subject} applies to 2 classes only, and the scene has {len(model.names)}. Remove the "
            "others, or choose another plot."
        )


def find_score_thresholds(model: Classifier, rule: str | None = None) -> tuple[list[float], list[int]]:
    """Return the increasing thresholds on the score of the positive class minus that of the negative class.

    Also returns the actions below, between and above them. `rule` is by default the classifier's own.
    """
    policy = model.get_policy(rule)
    scores = replace(model.classes.scores, log_weights=policy.log_weights)
    thresholds, actions = find_score_intervals(
        DecisionRule(scores, np.arange(len(model.action_names)), policy.loss)
    )
    if model.spec.positive_index:
        return thresholds, actions
    return [-value for value in reversed(thresholds)], actions[::-1]


def set_operating_point(scene: Scene, point: OperatingPoint) -> tuple[str, Scene]:
    """Return the undo label and `scene` with the operating `point`."""
    return "Move operating point", edits.set_rule(scene, operating_point=point)
