"""The curves in which decision boundaries in three dimensions meet planes parallel to the axes."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...rules.decision_rule import LocalRule
from ..regions import Regions

SECTION_PIXELS = 400


def trace_sections(
    rule: LocalRule, half_sizes: tuple[float, ...], planes: Iterable[tuple[int, float]]
) -> list[Floats]:
    """Return polylines (n, 3) on the boundaries of `rule` within the box ±`half_sizes`.

    Each of `planes` is the index of an axis, and the coordinate along it.
    """
    curves = []
    for axis, coordinate in planes:
        origin = np.eye(3)[axis] * coordinate
        basis = np.delete(np.diag(half_sizes), axis, axis=1) * (2 / SECTION_PIXELS)
        section = replace(rule, scores=rule.scores.shift_origin(origin).change_basis(basis))
        lines = Regions(section, SECTION_PIXELS, SECTION_PIXELS).boundaries
        curves += [origin + (line - SECTION_PIXELS / 2) @ basis.T for line in lines]
    return curves
