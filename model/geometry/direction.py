"""The direction along which two classes are projected to one coordinate."""

import math

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..formatting import quote_text
from ..stats.covariance import Covariance
from ..stats.gaussians import GaussianClasses
from ..stats.rounding import multiply_difference

type Direction = str | float
"""A key of DIRECTION_TITLES or, with two features, degrees from the first feature towards the second."""
DIRECTION_TITLES = frozendict(fisher="Fisher", means="line of means")


def parse_direction(value: object) -> Direction:
    """Convert `value`, a name in any letter case or a number of degrees, to a direction."""
    text = str(value).strip().lower()
    if text in DIRECTION_TITLES:
        return text
    try:
        degrees = float(text.removesuffix("°"))
    except ValueError:
        degrees = math.nan
    if not math.isfinite(degrees):
        raise InputError(
            f"The direction is {quote_text(str(value))}. Use fisher, means, or an angle in degrees."
        )
    return degrees


def format_direction(direction: Direction) -> str:
    """Return a name of `direction` that is short enough for an axis."""
    return DIRECTION_TITLES[direction] if isinstance(direction, str) else f"{direction:.4g}°"


def compute_unit_vector(classes: GaussianClasses, direction: Direction) -> Floats:
    """Return the unit vector (d,) of `direction` for two `classes`. For equal means, a named one is 0."""
    if not isinstance(direction, str):
        radians = math.radians(direction % 360)
        return np.array([math.cos(radians), math.sin(radians)]).round(15)
    first, second = classes.means
    vector = second - first
    if direction == "fisher":
        within = Covariance(classes.covariances[0].matrix + classes.covariances[1].matrix)
        vector = multiply_difference(within.precision, second, first)
    return np.asarray(vector / (math.hypot(*vector.tolist()) or 1))


def compute_fisher_criterion(classes: GaussianClasses, vector: Floats) -> float:
    """Return J = (m₂ − m₁)² / (s₁² + s₂²) of two `classes` projected on `vector` (d,), or 0 if that is 0."""
    scatter = sum(float(np.sum((vector @ item.cholesky_factor) ** 2)) for item in classes.covariances)
    return float(vector @ (classes.means[1] - classes.means[0])) ** 2 / scatter if scatter else 0.0
