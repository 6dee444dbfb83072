"""Provenance: where rows came from, how their columns became features, and how the test rows were chosen."""

from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Literal

from ..errors import InputError
from ..formatting import quote_text

type ManualEdit = Literal["moved-row", "removed-class", "removed-feature", "renamed-feature"]


def get_file_name(path: str) -> str:
    """Return the last part of `path`, which may have been saved on another system."""
    return PureWindowsPath(path).name


TYPED_POINTS = "typed points"
"""The `Origin.name` of training points that were typed as sets. Scene files store it."""


@dataclass(frozen=True)
class Origin:
    """The source of some rows.

    Attributes:
        title: What the rows are, if they come from no file.
        paths: The files as the user gave them: one table, or one for each class.
        label: The name of the label column.
        skipped_count: The number of rows in the source that were not usable.
        seed: The seed, if the rows were drawn from classes.
        edits: The ways in which the rows differ from what reading the files again would give.
        group_column: The name of the column of `Rows.groups`. It is "" if the user declined an evident one.
        id_column: The name of the column of `Rows.ids`, if the user chose it. Only then are the ids saved.
    """

    title: str = ""
    paths: tuple[str, ...] = ()
    label: str = "class"
    skipped_count: int = 0
    seed: int | None = None
    edits: frozenset[ManualEdit] = frozenset()
    group_column: str | None = None
    id_column: str | None = None

    @property
    def name(self) -> str:
        """The names of the files, or else the title."""
        return ", ".join(map(get_file_name, self.paths)) or self.title


@dataclass(frozen=True)
class Encoding:
    """How a feature is computed from the `column` of a table.

    Attributes:
        level: The text at which the feature is 1. It is 0 at the other `levels`, and otherwise missing.
        levels: The texts that the column has in the training rows, in sorted order.
    """

    column: str
    is_logarithm: bool = False
    level: str | None = None
    levels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.level is not None and self.level not in self.levels:
            raise InputError(f"The value {quote_text(self.level)} is not among its column's. Add it to them.")

    @property
    def feature_name(self) -> str:
        if self.level is not None:
            return f"{self.column}={self.level}"
        return f"ln({self.column})" if self.is_logarithm else self.column


@dataclass(frozen=True)
class RandomSplit:
    """The test rows are a random `fraction` of each class."""

    fraction: float
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.fraction < 1 or self.seed < 0:
            raise InputError(
                f"The test fraction is {self.fraction:g} and the seed {self.seed}. Use a fraction between 0 "
                "and 1, such as 0.3, and a seed of 0 or more."
            )

    @property
    def description(self) -> str:
        return f"a random {100 * self.fraction:.12g}% of each class, seed {self.seed}"


@dataclass(frozen=True)
class ConditionSplit:
    """The test rows are those that meet a `condition` on the table, such as "year >= 2005"."""

    condition: str

    @property
    def description(self) -> str:
        return f"the rows where {self.condition}"


@dataclass(frozen=True)
class TableSplit:
    """The test rows come from the second table `path`, of which `skipped_count` rows were not usable."""

    path: str
    skipped_count: int = 0

    @property
    def description(self) -> str:
        return get_file_name(self.path)


type TestSplit = RandomSplit | ConditionSplit | TableSplit
