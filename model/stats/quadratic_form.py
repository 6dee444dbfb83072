"""The distribution of a quadratic form in normal variables (a generalised χ² distribution).

With cumulant generating function K, P(Q > x) = (1/2πi) ∫ exp(K(s) − s·x) / s ds along any vertical line
with Re s > 0. On the line through the saddle point the integrand does not cancel, so a tail probability
keeps its relative precision down to the underflow threshold.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from scipy.special import log_ndtr

from ..arrays import EPSILON, Floats
from .oscillatory import get_nodes, integrate_panels

MIN_LOG_PROBABILITY = -745.0
_PANEL_EDGES = np.append(0, 2.0 ** np.arange(84))
_erfc = np.vectorize(math.erfc, otypes=[float])


@dataclass(frozen=True, eq=False)
class QuadraticForm:
    """Q = Σ squares·z² + linear·z + constant, for d independent standard normal variables z.

    Attributes:
        squares: (d,).
        linear: (d,).
        constant: A finite number.
    """

    squares: Floats
    linear: Floats
    constant: float

    def __neg__(self) -> QuadraticForm:
        return QuadraticForm(-self.squares, -self.linear, -self.constant)

    def __sub__(self, other: QuadraticForm) -> QuadraticForm:
        """Return the difference of two independent forms."""
        squares, linear = np.append(self.squares, -other.squares), np.append(self.linear, other.linear)
        return QuadraticForm(squares, linear, self.constant - other.constant)

    @cached_property
    def mean(self) -> float:
        return self.constant + float(self.squares.sum())

    @cached_property
    def standard_deviation(self) -> float:
        return math.hypot(
            math.hypot(*self.linear.tolist()), math.sqrt(2) * math.hypot(*self.squares.tolist())
        )

    def evaluate(self, normal: Floats) -> Floats:
        """Return Q (n,) at the values `normal` (n, d) of z."""
        return np.asarray(normal**2 @ self.squares + normal @ self.linear + self.constant)

    def standardise(self, threshold: float) -> QuadraticForm:
        """Return (Q − `threshold`) / `standard_deviation`."""
        scale = self.standard_deviation
        return QuadraticForm(self.squares / scale, self.linear / scale, (self.constant - threshold) / scale)

    def tilt(self, s: float) -> tuple[Floats, Floats, float]:
        """Return the means (d,) and variances (d,) of z under the density ∝ exp(s·Q)·φ(z), and K(s)."""
        variances = 1 / (1 - 2 * s * self.squares)
        means = s * self.linear * variances
        return (
            means,
            variances,
            s * self.constant + float(np.log(variances).sum() + s * means @ self.linear) / 2,
        )

    def find_saddle_point(
        self, pole_order: int = 1, min_log_probability: float = MIN_LOG_PROBABILITY
    ) -> float | None:
        """Return the s > 0 that minimises K(s) − `pole_order`·ln s, for a standardised form with mean ≤ 0.

        None means that P(Q > 0) is 0, or that its logarithm is below `min_log_probability`.
        """
        largest = float(self.squares.max())
        low, high = 0.0, 0.5 / largest if largest > 0 else math.inf
        s = min((math.hypot(self.mean, 2 * pole_order) - self.mean) / 2, high / 2)
        for _ in range(200):  # Newton's method, safeguarded by the bracket (low, high)
            means, variances, cumulant = self.tilt(s)
            if cumulant < min_log_probability or s > 1e40:
                return None
            curvatures, gradients = self.squares * variances, self.linear * variances
            slope = self.constant + float(curvatures.sum() + means @ (self.squares * means + self.linear))
            slope -= pole_order / s
            curvature = float(2 * curvatures @ curvatures + gradients**2 @ variances) + pole_order / s**2
            if slope**2 < 0.02 * curvature:  # any s is valid; this is near enough to avoid cancellation
                break
            low, high = (s, high) if slope < 0 else (low, s)
            s -= slope / curvature
            if not low < s < high:
                s = (low + high) / 2
        return s

    def _integrate_upper_tail(
        self, s: float, thresholds: Floats, tolerance: float, log_unit: float = 0.0
    ) -> tuple[Floats, Floats]:
        """Return P(Q > thresholds) (m,) and its absolute error (m,), integrating along Re = `s`.

        Both are in units of exp(`log_unit`).
        """
        means, variances, cumulant = self.tilt(s)
        doubled, squared_linear = 2 * self.squares * variances, self.linear**2 * variances**3
        constant = self.constant + float(means @ (self.squares * means + self.linear))

        def evaluate_characteristic(t: Floats) -> tuple[Floats, Floats]:
            """Return the log modulus and the phase of the tilted form's characteristic function
            at `t` (n,).
            """
            scaled = t[:, None] * doubled
            moduli = 1 + scaled * scaled
            damping = (
                1
                / moduli
                @ np.column_stack([squared_linear, squared_linear * doubled])
                * (t * t / 2)[:, None]
            )
            phase = (constant - damping[:, 1]) * t + np.arctan(scaled).sum(axis=1) / 2
            return np.log(moduli).sum(axis=1) / -4 - damping[:, 0], phase

        edges = _PANEL_EDGES * min(s / 2, 1 / math.sqrt(doubled @ doubled + squared_linear.sum()))
        log_moduli, edge_phases = evaluate_characteristic(edges)
        panel_count = min(int(np.count_nonzero(log_moduli > math.log(tolerance))), len(edges) - 1)
        half_widths = (edges[1 : panel_count + 1] - edges[:panel_count]) / 2
        centres, nodes = edges[:panel_count] + half_widths, get_nodes()
        t = centres[:, None] + half_widths[:, None] * nodes
        log_modulus, phase = (part.reshape(t.shape) for part in evaluate_characteristic(t.ravel()))
        frequencies = (edge_phases[1 : panel_count + 1] - edge_phases[:panel_count])[:, None] / 2
        samples = (
            np.exp(log_modulus + 1j * (phase - frequencies * nodes)) * half_widths[:, None] / (s + 1j * t)
        )
        integrals, errors = integrate_panels(samples, frequencies - half_widths[:, None] * thresholds)
        if thresholds.any():
            integrals *= np.exp(-1j * centres[:, None] * thresholds)
        scales = np.exp(cumulant - log_unit - s * thresholds) / math.pi
        rounding = 64 * EPSILON * (len(means) + abs(s * self.constant))
        remainder = 2 * math.exp(log_moduli[panel_count])
        return scales * integrals.sum(axis=0).real, scales * (errors.sum(axis=0) + remainder + rounding)

    def compute_tails(self, threshold: float = 0.0) -> tuple[float, float, float]:
        """Return P(Q ≤ `threshold`), P(Q > `threshold`) and a bound on their error, relative to
        the smaller.
        """
        if self.standard_deviation == 0 or math.isinf(threshold):
            return float(self.constant <= threshold), float(self.constant > threshold), 0.0
        form = self.standardise(threshold)
        is_upper_smaller = form.mean <= 0
        form = form if is_upper_smaller else -form
        tail = error = 0.0
        if not form.squares.any():
            tail = math.erfc(-form.mean / math.sqrt(2)) / 2
            error = tail and tail * 64 * EPSILON * (1 + form.mean**2)
        elif form.mean > -2000 and (s := form.find_saddle_point()) is not None:
            tails, errors = form._integrate_upper_tail(s, np.zeros(1), 1e-11)
            tail, error = min(max(float(tails[0]), 0.0), 1.0), float(errors[0])
        return (1 - tail, tail, error) if is_upper_smaller else (tail, 1 - tail, error)

    def compute_log_survival(self, threshold: float) -> float:
        """Return ln P(Q > `threshold`) for a form that is not constant, also where P underflows."""
        form = self.standardise(threshold)
        if not form.squares.any():
            return float(log_ndtr(form.mean))
        if form.mean > 0:
            return math.log1p(-self.compute_tails(threshold)[0])
        if (s := form.find_saddle_point(min_log_probability=-math.inf)) is None:
            return -math.inf
        cumulant = form.tilt(s)[2]
        if cumulant < -1 / EPSILON**0.75:  # rounding spoils the integrand, and the factor is negligible
            return cumulant
        factor = float(form._integrate_upper_tail(s, np.zeros(1), 1e-11, cumulant)[0][0])
        return cumulant + math.log(factor) if factor > 0 else -math.inf

    def compute_survival(self, thresholds: Floats) -> Floats:
        """Return P(Q > thresholds) (m,), to an absolute error of about 1e-8. All share two contours."""
        if self.standard_deviation == 0:
            return (self.constant > thresholds).astype(float)
        form = self.standardise(self.mean)
        standardised = np.clip((thresholds - self.mean) / self.standard_deviation, -2000, 2000)
        if not form.squares.any():
            return np.asarray(_erfc(standardised / math.sqrt(2)) / 2)
        survival = (standardised < 0).astype(float)
        for sign, signed_form in ((1, form), (-1, -form)):
            s = signed_form.find_saddle_point() or 1.0
            selected = ((standardised >= 0) == (sign > 0)) & (s * np.abs(standardised) < 25)
            if selected.any():
                tails, _ = signed_form._integrate_upper_tail(s, sign * standardised[selected], 1e-8)
                survival[selected] += sign * tails
        return np.asarray(np.clip(survival, 0, 1))
