"""How to fit, as an immutable value. `fitting.fit_rows` carries it out."""

from collections.abc import Collection
from dataclasses import dataclass

from ..errors import InputError, Remedy
from ..formatting import quote_text
from ..limits import MAX_CANDIDATES, MAX_FEATURES, check_limit
from ..stats.cases import FULL, Case, parse_case
from ..validation import parse_keyword
from .estimator import Estimator

AUTO = "auto"
SETTINGS = ("features", "case", "pooling", "shrinkage")
"""What can be chosen from the data."""
FALLBACK_CASES = tuple(map(parse_case, (3, 2, 1)))


@dataclass(frozen=True)
class Procedure:
    """How to fit.

    Attributes:
        automatic: The SETTINGS that are chosen from the data. The others are as given.
        allows_simpler_case: Whether a singular `case` gives way to the first of FALLBACK_CASES that works.
        keeps_redundant: Whether constant and linearly dependent columns are used, as when they were named.
    """

    case: Case
    estimator: Estimator
    automatic: frozenset[str] = frozenset()
    keeps_redundant: bool = False
    allows_simpler_case: bool = False

    @property
    def is_stepwise(self) -> bool:
        return "features" in self.automatic

    @property
    def tuned_settings(self) -> frozenset[str]:
        """The settings that the least cross-validated risk decides."""
        return self.automatic - {"features"}


def list_settings(names: Collection[str]) -> list[str]:
    """Return `names` in the order of SETTINGS."""
    return [name for name in SETTINGS if name in names]


def parse_procedure(
    case: str | int | None, divisor: str, pooling: float | str, shrinkage: float | str, select: str | None
) -> Procedure:
    """Validate the arguments of `fit`, of which `case`, `pooling` and `shrinkage` may be "auto".

    Without `case`, it is the first of 5, 3, 2 and 1 that is not singular.
    """
    given = {"case": case or "", "pooling": pooling, "shrinkage": shrinkage}
    automatic = {name for name, value in given.items() if str(value).strip().lower() == AUTO}
    if select is not None:
        parse_keyword(select, ("stepwise",), "selection")
        automatic.add("features")

    def parse_weight(name: str) -> float:
        try:
            return 0.0 if name in automatic else float(given[name])
        except TypeError, ValueError:
            raise InputError(
                f"The {name} is {quote_text(str(given[name]))}. Use a number from 0 to 1, or auto."
            ) from None

    estimator = Estimator(divisor, parse_weight("shrinkage"), parse_weight("pooling"))
    given_case = FULL if case is None or "case" in automatic else parse_case(case)
    return Procedure(given_case, estimator, frozenset(automatic), allows_simpler_case=case is None)


def check_candidate_count(count: int, is_stepwise: bool) -> None:
    """Raise LimitError if `count` features are too many to fit or, if `is_stepwise`, to select from."""
    fewer = Remedy("Choose fewer", features=None)
    if is_stepwise:
        check_limit(count, MAX_CANDIDATES, "features to select from", fewer)
    elif count > MAX_CANDIDATES:
        check_limit(count, MAX_FEATURES, "features", fewer)
    else:
        check_limit(count, MAX_FEATURES, "features", Remedy("Select them stepwise", select="stepwise"), fewer)
