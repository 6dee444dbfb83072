"""The record of how a scene's classes relate to rows."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from ..arrays import as_finite_array
from ..data.origin import Encoding
from ..estimation.estimator import Estimator
from ..estimation.fitting import StepwiseOrder
from ..estimation.procedure import SETTINGS
from ..validation import check_keywords


class FitState(StrEnum):
    """Each value is its spelling in a scene file."""

    TYPED = "no"
    FITTED = "yes"
    """The classes are the estimate from the scene's rows."""
    MODIFIED = "modified"
    """They were, and have been edited since."""
    DETACHED = "detached"
    """The rows that they were estimated from are gone."""


@dataclass(frozen=True)
class Fit:
    """How the classes were, or would be, fitted. The case is the scene's.

    Attributes:
        automatic: The settings that were chosen from the rows; see `Procedure`.
        stepwise: The result of the selection, while the rows hold the columns that it chose from.
        encodings: For each column of the rows that is not simply the table's column of that name, its source.
        read_options: The options with which the table was read that differ from their defaults, as the
            command line spells them. The value of a flag is "".
        fills: If gaps are imputed, the training mean of each feature.
        dropped: The names of the redundant columns that were left out. They are neither saved nor compared.
        fallback: As in `FitResult`. It is neither saved nor compared.
    """

    state: FitState = FitState.TYPED
    estimator: Estimator = field(default_factory=Estimator)
    automatic: frozenset[str] = frozenset()
    stepwise: StepwiseOrder = ()
    encodings: frozendict[str, Encoding] = frozendict()
    read_options: frozendict[str, str] = frozendict()
    fills: frozendict[str, float] = frozendict()
    dropped: tuple[str, ...] = field(default=(), compare=False)
    fallback: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        check_keywords([self.state], list(FitState), "state of a fit")
        check_keywords(self.automatic, SETTINGS, "chosen setting")
        as_finite_array(list(self.fills.values()), "The list of fills")

    def select_columns(self, columns: Collection[str]) -> Fit:
        """Return this record with the encodings and fills of `columns` alone."""
        return replace(
            self,
            encodings=frozendict({name: self.encodings[name] for name in columns if name in self.encodings}),
            fills=frozendict({name: self.fills[name] for name in columns if name in self.fills}),
        )

    def rename_column(self, old_name: str, new_name: str) -> Fit:
        """Return this record with the column `old_name` called `new_name`."""

        def rename_keys[T](items: Iterable[tuple[str, T]]) -> tuple[tuple[str, T], ...]:
            return tuple((new_name if name == old_name else name, value) for name, value in items)

        encodings, fills = (
            frozendict(rename_keys(self.encodings.items())),
            frozendict(rename_keys(self.fills.items())),
        )
        return replace(self, encodings=encodings, fills=fills, stepwise=rename_keys(self.stepwise))

    def get_encoding(self, feature: str) -> Encoding:
        """Return the source of `feature` in a table."""
        return self.encodings.get(feature) or Encoding(feature)
