"""Whether other classes hide the boundary of a pair.

In a plane the answer is exact: a conic is a ratio of quadratics in a parameter, so the difference from
another score changes sign along it only at the roots of a quartic.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..rules.decision_rule import DecisionRule
from ..stats.quadratics import Quadratics
from .conics import CanonicalForm

MAX_PLANES = 12
"""With more than two features, this many planes through the boundary are examined."""


@dataclass(frozen=True)
class BoundaryVisibility:
    """`hidden_by` holds the classes that win on a part of a boundary, and `is_visible` whether any part
    remains.
    """

    hidden_by: tuple[int, ...]
    is_visible: bool


def compute_boundary_visibility(
    rule: DecisionRule, first: int, second: int, form: CanonicalForm
) -> BoundaryVisibility:
    """Examine the nonempty boundary `form` between the classes `first` and `second` of a quadric `rule`."""
    dimension, local = len(form.squares), rule.restrict(form.origin, form.basis)
    scores = local.scores
    first_row, second_row = (int(np.flatnonzero(local.actions == index)[0]) for index in (first, second))
    if len(scores) == 2:
        return BoundaryVisibility((), True)
    if dimension == 1:
        root = np.sqrt(-form.constant / form.squares) if form.squares.any() else None
        points = np.array([-form.constant / form.linear] if root is None else [-root, root])
    elif dimension == 2:
        points = _sample_arcs(scores, first_row, form)
    else:
        means = np.linalg.solve(form.basis, (rule.scores.means - form.origin).T).T
        nearest = [index for index in np.argsort((means**2).sum(axis=1)) if index not in (first, second)]
        random_directions = np.random.default_rng(0).standard_normal((2, dimension))
        directions = [*(means[nearest[: MAX_PLANES - 2]] - means[first]), *random_directions]
        step = means[second] - means[first]
        bases = (np.linalg.qr(np.column_stack([step, direction]))[0] for direction in directions)
        points = np.vstack(
            [_sample_plane(scores, first_row, second_row, means[first], basis) for basis in bases]
        )
    values = scores.evaluate(points)
    pair_values = np.maximum(values[first_row], values[second_row])
    is_hidden = values.max(axis=0) - pair_values > 1e-9 * (1 + np.abs(pair_values))
    hidden_by = np.unique(local.actions[values.argmax(axis=0)[is_hidden]])
    return BoundaryVisibility(tuple(hidden_by.tolist()), not is_hidden.all() or not len(points))


def _sample_plane(scores: Quadratics, first: int, second: int, origin: Floats, basis: Floats) -> Floats:
    """Return `_sample_arcs` (n, d) of the pair's conic in the plane `origin` (d,) + `basis` (d, 2)·u."""
    difference, rotation = (
        scores.shift_origin(origin).change_basis(basis).diagonalise_difference(first, second)
    )
    squares, basis = np.where(np.abs(difference.squares) < 1e-12, 0, difference.squares), basis @ rotation
    origin = origin - basis @ np.divide(difference.linear, 2 * squares, out=np.zeros(2), where=squares != 0)
    plane = scores.shift_origin(origin).change_basis(basis)
    linear = np.where((squares == 0) & (np.abs(difference.linear) > 1e-12), difference.linear, 0)
    form = CanonicalForm(
        origin, basis, squares, linear, float(plane.constant[first] - plane.constant[second])
    )
    if form.is_empty:
        return np.empty((0, len(origin)))
    return np.asarray(origin + _sample_arcs(plane, first, form) @ basis.T)


def _parametrise_conic(form: CanonicalForm) -> list[Floats]:
    """Return each branch as rows (x, y, w) of coefficients of (1, τ, τ²). Its points are (x/w, y/w)."""
    squares, linear, constant = form.squares, form.linear, form.constant
    one, tau, tau2 = np.eye(3)
    if not squares.any():
        foot = -constant * linear / (linear @ linear)
        direction = np.array([-linear[1], linear[0]]) / np.hypot(*linear)
        return [np.vstack([np.outer(foot, one) + np.outer(direction, tau), one])]
    major = int(np.argmax(-squares * constant if squares.all() and constant else squares != 0))
    a, b, slope = squares[major], squares[1 - major], linear[1 - major]
    if slope:
        branches = [[tau, -(a * tau2 + constant * one) / slope, one]]
    elif not b:
        branches = [[sign * np.sqrt(-constant / a) * one, tau, one] for sign in (-1, 1)]
    elif not constant:
        branches = [[sign * np.sqrt(-b / a) * tau, tau, one] for sign in (-1, 1)]
    else:
        signed = np.sign(a * b) * tau2
        branches = [
            [np.sqrt(-constant / a) * (one - signed), 2 * np.sqrt(abs(constant / b)) * tau, one + signed]
        ]
    return [np.array(branch)[[major, 1 - major, 2]] for branch in branches]


def _find_real_parts_of_roots(polynomials: Floats) -> Iterator[Floats]:
    """Yield the real parts of the roots of `polynomials` (n, m), highest degree first, grouped by degree."""
    degrees = np.logical_or.accumulate(polynomials != 0, axis=1).sum(axis=1) - 1
    for degree in set(degrees[degrees > 0].tolist()):
        rows = polynomials[degrees == degree, -degree - 1 :]
        companions = np.eye(degree, k=-1)[None].repeat(len(rows), axis=0)
        companions[:, 0] = -rows[:, 1:] / rows[:, :1]
        yield np.linalg.eigvals(companions).real.ravel()


def _sample_arcs(scores: Quadratics, reference: int, form: CanonicalForm) -> Floats:
    """Return a point (n, 2) on every arc of the conic `form` between two crossings of score `reference`."""
    matrices = np.zeros((len(scores), 3, 3))
    matrices[:, :2, :2], matrices[:, 2, :2], matrices[:, 2, 2] = scores.square, scores.linear, scores.constant
    points = []
    for branch in _parametrise_conic(form):
        products = (branch.T @ (matrices - matrices[reference]) @ branch)[:, ::-1]
        quartics = np.array([products.trace(offset, 1, 2) for offset in range(2, -3, -1)]).T
        quartics[np.abs(quartics) < 1e-13 * np.abs(quartics).max(axis=1, keepdims=True)] = 0
        roots = np.concatenate([[-1.0, 1.0], *_find_real_parts_of_roots(quartics)])
        angles = np.unique(np.concatenate([[-np.pi / 2, np.pi / 2], np.arctan(roots)]))
        tau = np.tan((angles[1:] + angles[:-1])[np.diff(angles) > 1e-6] / 2)
        x, y, w = branch @ np.array([np.ones_like(tau), tau, tau * tau])
        points.append(np.column_stack([x / w, y / w]))
    return np.vstack(points)
