"""The table operands and options of `quadrica fit` and `quadrica classify`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..io.tables.class_files import read_tables
from ..io.tables.inference.selection import Selection, SelectionOptions
from ..io.tables.options import ReadOptions, parse_missing_values
from .training_rows import select_training_rows


def get_read_overrides(arguments: Namespace) -> dict[str, Any]:
    """Return the fields of `ReadOptions` that `arguments` give."""
    options = {
        "sheet": arguments.sheet,
        "decimal": arguments.decimal,
        "percent": arguments.percent,
        "transpose": arguments.transpose,
        "missing_values": parse_missing_values(arguments.missing_values),
    }
    return {name: value for name, value in options.items() if value is not None}


def build_read_options(arguments: Namespace) -> ReadOptions:
    """Return the options for reading a table that `arguments` give."""
    return ReadOptions(**get_read_overrides(arguments))


def load_training_table(arguments: Namespace) -> Selection:
    """Read the TABLE operands, and select their label, features and rows."""
    table = read_tables([Path(name) for name in arguments.tables], build_read_options(arguments))
    options = SelectionOptions(
        label=None if arguments.label is None else table.find_column(arguments.label),
        features=None if arguments.features is None else table.find_columns(arguments.features),
        excluded={index for names in arguments.exclude for index in table.find_columns(names)},
        label_case=arguments.label_case,
        is_stepwise=arguments.select is not None,
    )
    return select_training_rows(table, options, arguments)
