"""Selecting the action of least expected loss from log scores.

Two actions are compared by the *difference* of their losses, in the log domain. A class on which they agree
drops out exactly, so an arbitrarily improbable class still decides between them.
"""

import math

import numpy as np

from ..arrays import Floats, Indices, Mask, argmax_columns

MIN_LOG_DENSITY = -700.0
"""Log densities are clipped here before `exp`, which is slow for subnormal results."""
TIE_TOLERANCE = 4e-15


def exponentiate(log_densities: Floats) -> Floats:
    """Return exp(`log_densities`) in place, with the argument clipped to [MIN_LOG_DENSITY, 0]."""
    return np.exp(log_densities.clip(MIN_LOG_DENSITY, 0, out=log_densities), out=log_densities)


def compute_log_gain_ratio(scores: Floats, gains: Floats) -> tuple[Floats, Floats]:
    """Compare the positive and the negative terms of Σ gains·exp(scores), both (K, n), in each column.

    Returns ln(positive sum / negative sum) (n,), which is 0 if there are no terms, and the largest score (n,)
    that has a nonzero gain.
    """
    scores = np.where(gains != 0, np.maximum(scores, -1e305), -1e306)
    maxima = scores.max(axis=0)
    terms = gains * exponentiate(scores - maxima)
    positive, negative = np.maximum(terms, 0).sum(axis=0), np.maximum(-terms, 0).sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(positive == negative, 0, np.log(positive) - np.log(negative)), maxima


def _compare_actions(scores: Floats, loss: Floats, incumbents: Indices, action: int) -> Floats:
    """Return +1 where `action` has less expected loss than `incumbents` (n,), 0 for a tie, else −1."""
    log_ratio, maxima = compute_log_gain_ratio(scores, loss[:, incumbents] - loss[:, [action]])
    return np.sign(log_ratio) * (np.abs(log_ratio) > TIE_TOLERANCE * np.minimum(1 + np.abs(maxima), 1e9))


def estimate_least_loss(densities: Floats, loss: Floats, margin: float = 1e-9) -> tuple[Indices, Mask]:
    """Compare expected losses directly, from `densities` (K, n) scaled to at most 1 and `loss` (K, A) ≥ 0.

    Returns the best action (n,), and the actions (A, n) whose loss is within the factor 1 + `margin` of its
    loss. By default, those are the actions that rounding cannot separate from it.
    """
    risks = loss.T @ densities
    return argmax_columns(-risks), risks <= risks.min(axis=0) * (1 + margin) + 1e-290 * loss.max()


def break_ties(scores: Floats, loss: Floats, candidates: Mask) -> Indices:
    """Return the first of the `candidates` (A, n) whose expected loss is least, comparing them in pairs."""
    actions: Indices = candidates.argmax(axis=0)
    for action in range(1, len(candidates)):
        columns = np.flatnonzero(candidates[action] & (actions < action))
        if columns.size:
            actions[columns[_compare_actions(scores[:, columns], loss, actions[columns], action) > 0]] = (
                action
            )
    return actions


def select_least_loss(scores: Floats, loss: Floats | None) -> Indices:
    """Return the best action (n,) for each column of log `scores` (K, n). The first action wins a tie.

    `loss` is (K, A) and nonnegative. None selects the largest score.
    """
    if loss is None:
        return argmax_columns(find_optimal_actions(scores, None))
    actions, candidates = estimate_least_loss(exponentiate(scores - scores.max(axis=0)), loss)
    if (ambiguous := np.flatnonzero(candidates.sum(axis=0, dtype=np.uint8) > 1)).size:
        actions[ambiguous] = break_ties(scores[:, ambiguous], loss, candidates[:, ambiguous])
    return actions


def screen_actions(scores: Floats, loss: Floats | None, margin: float) -> tuple[Indices, Indices]:
    """Return the actions (n,) of `select_least_loss`, and the columns in which they are undetermined.

    The other actions hold under any change of up to `margin` in the differences of the `scores`.
    """
    maxima = scores.max(axis=0)
    if loss is None:
        candidates = scores >= maxima - (margin + TIE_TOLERANCE * np.abs(maxima).max())
        indices = np.arange(len(scores), dtype=np.uint8)[:, None]
        actions = (candidates.view(np.uint8) * indices).max(axis=0).astype(np.intp)
    else:
        actions, candidates = estimate_least_loss(exponentiate(scores - maxima), loss, math.expm1(margin))
    if loss is None and np.count_nonzero(candidates) == len(actions):  # no column lacks a candidate
        return actions, np.empty(0, np.intp)
    return actions, np.flatnonzero(candidates.view(np.uint8).sum(axis=0, dtype=np.uint8) != 1)


def find_optimal_actions(scores: Floats, loss: Floats | None) -> Mask:
    """Return a mask (A, n) of the actions that tie for best; the arguments are as in `select_least_loss`."""
    if loss is None:
        maxima = scores.max(axis=0)
        return np.asarray(scores >= maxima - TIE_TOLERANCE * np.abs(maxima))
    actions = select_least_loss(scores, loss)
    is_optimal = estimate_least_loss(exponentiate(scores - scores.max(axis=0)), loss)[1]
    for action in np.flatnonzero(is_optimal.any(axis=1)).tolist():
        is_optimal[action] &= (action >= actions) & (_compare_actions(scores, loss, actions, action) >= 0)
    return is_optimal


def bound_loss_differences(loss: Floats, action: int, density_bounds: Floats) -> Floats:
    """Return lower bounds (A, n) on each action's expected loss minus that of `action`.

    `density_bounds` (2·K, n) holds a lower bound on each class's density, then an upper bound on each.
    """
    differences = loss.T - loss[:, action]
    return np.asarray(np.hstack([np.maximum(differences, 0), np.minimum(differences, 0)]) @ density_bounds)


def find_two_class_intervals(loss: Floats) -> tuple[list[float], list[int]]:
    """For `loss` (2, A), return the thresholds on score 1 − score 0 and the actions below,
    between and above.
    """
    action = min(range(loss.shape[1]), key=lambda index: (loss[0, index], loss[1, index]))
    thresholds, actions = [], [action]
    while (cheaper := np.flatnonzero(loss[1] < loss[1, action])).size:
        ratios = (loss[0, cheaper] - loss[0, action]) / (loss[1, action] - loss[1, cheaper])
        ratio, _, action = min(zip(ratios.tolist(), loss[1, cheaper].tolist(), cheaper.tolist()))
        thresholds.append(float(np.log(ratio)))
        actions.append(action)
    return thresholds, actions
