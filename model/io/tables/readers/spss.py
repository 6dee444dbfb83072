"""SPSS system files (.sav and .zsav)."""

import io
import re

import numpy as np
import pyreadstat

from ....limits import MAX_CELLS
from .archives import check_decompressed_size, translate_errors
from .source import GridSource, check_cell_count, create_declared_source, format_cell

_DURATION = re.compile("D?TIME")
"""The display formats of a number of seconds."""


def read_spss(content: bytes, name: str) -> GridSource:
    """Return the variables in `content`. User-missing values are missing, and value labels name classes."""
    with translate_errors(name, "SPSS file"):
        _, metadata = pyreadstat.read_sav(io.BytesIO(content), metadataonly=True, output_format="dict")
        names, row_count = metadata.column_names, metadata.number_rows or 0
        check_cell_count(row_count * len(names), name)
        check_decompressed_size(row_count * sum(metadata.variable_storage_width.values()), name)
        row_limit = row_count or MAX_CELLS // len(names) + 1  # the header need not state the row count
        columns, _ = pyreadstat.read_sav(io.BytesIO(content), output_format="dict", row_limit=row_limit)
        if durations := [
            column for column in names if _DURATION.match(metadata.original_variable_types[column] or "")
        ]:
            # As times of day, they would be text and would wrap at 24 hours.
            columns |= pyreadstat.read_sav(
                io.BytesIO(content),
                output_format="dict",
                row_limit=row_limit,
                usecols=durations,
                disable_datetime_conversion=True,
            )[0]
        values = np.array([columns[column] for column in names], object).T
        value_labels = {
            names.index(column): {format_cell(code): label or "" for code, label in labels.items()}
            for column, labels in metadata.variable_value_labels.items()
        }
    return create_declared_source(name, values, [column or "" for column in names], value_labels=value_labels)
