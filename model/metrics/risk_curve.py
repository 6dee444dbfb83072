"""The Bayes risk of two classes as a function of the prior."""

import numpy as np

from ..arrays import Floats
from ..rules.loss import find_two_class_intervals
from .roc import RocCurve


def compute_bayes_risks(curve: RocCurve, loss: Floats, priors: Floats) -> Floats:
    """Return the least risk (n,) at each prior of the positive class.

    Args:
        curve: The ROC of the log-likelihood ratio.
        loss: (2, A), with the row of the negative class first.
        priors: (n,), from 0 to 1.
    """
    thresholds, actions = find_two_class_intervals(loss)
    with np.errstate(divide="ignore"):
        log_odds = np.log(priors) - np.log1p(-priors)
    risks = np.zeros(len(priors))
    for costs, weights, form in zip(loss[:, actions], (1 - priors, priors), (curve.negative, curve.positive)):
        risks += weights * costs[0]
        for threshold, increment in zip(thresholds, np.diff(costs)):
            risks += weights * increment * form.compute_survival(threshold - log_odds)
    return risks
