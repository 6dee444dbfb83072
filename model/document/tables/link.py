"""The table that a window's scene was fitted to. It stays in memory, and is never saved."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Mask
from ...data.rows import Rows
from ...io.tables.table import Table


@dataclass(frozen=True, eq=False, slots=True)
class TableLink:
    """The value of `Rows.link`.

    Attributes:
        classes: The labels in `table` that have been classes; any that the scene lacks were removed from it.
        is_excluded: For each row (n,) of `table` that the scene lacks, whether it is excluded if it returns.
        test_table: The table of the external test rows.
    """

    table: Table
    classes: frozenset[str]
    is_excluded: Mask
    test_table: Table | None = None


def get_link(rows: Rows | None) -> TableLink | None:
    """Return the table of `rows`. Those that were loaded from a scene file have none."""
    return rows.link if rows and isinstance(rows.link, TableLink) else None


def link_table(rows: Rows, table: Table, classes: tuple[str, ...]) -> Rows:
    """Attach `table` to the `rows` of the `classes` that were selected from it."""
    return replace(rows, link=TableLink(table, frozenset(classes), np.zeros(len(table.lines), bool)))
