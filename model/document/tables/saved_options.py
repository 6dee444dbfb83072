"""Reading a further table with the options of a scene's training table."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...formatting import escape_control_characters, format_list, quote_text
from ...io.tables.column_parser import DECIMAL_MARKS
from ...io.tables.escaping import normalise_name
from ...io.tables.options import ReadOptions
from ...io.tables.readers.formats import open_file
from ...io.tables.readers.source import Source
from ...io.tables.table import Table, parse_table
from ...progress import Progress, ignore_progress
from ..scene import Scene


def _open_sheet(path: Path, sheet: str | None) -> tuple[Source, str | None]:
    """Return the table in `path`, and `sheet` if the file has it; otherwise its default sheet and None."""
    if sheet is not None:
        with suppress(InputError):
            source = open_file(path, sheet)
            return source, sheet if len(source.sheets) > 1 else None
    return open_file(path), None


def _has_feature_header(source: Source, scene: Scene) -> bool:
    """Test whether the header of `source` names every feature of `scene`.

    A single feature is no evidence, since its name is the first cell in either orientation.
    """
    with suppress(InputError):
        names = {normalise_name(name).casefold() for name in source.layout.names}
        return len(scene.features) > 1 and all(
            scene.fit.get_encoding(name).column.casefold() in names for name in scene.features
        )
    return False


def _describe_options(options: ReadOptions, overrides: Mapping[str, Any]) -> list[str]:
    """Return a note on the `options` that were saved rather than given in `overrides`, if there are any."""
    clauses = {
        "sheet": f"the sheet is {quote_text(options.sheet or '')}",
        "decimal": f"the decimal mark is a {options.decimal}",
        "percent": f"12% is read as {12 if options.percent == 'number' else 0.12}",
        "transpose": "each row is a feature",
        "missing_values": f"the missing-value codes are {format_list(options.missing_values or ['none'])}",
    }
    applied = [
        clause
        for name, clause in clauses.items()
        if name not in overrides and getattr(options, name) not in (None, False)
    ]
    return [escape_control_characters(f"As in the training table, {'; '.join(applied)}.")] if applied else []


def read_table_for_scene(
    path: Path,
    scene: Scene,
    overrides: Mapping[str, Any] = frozendict(),
    progress: Progress = ignore_progress,
) -> Table:
    """Read `path` as the training table of `scene` was read, except for the `ReadOptions` in `overrides`.

    A saved sheet, orientation or decimal mark does not apply to a file that contradicts it.
    """
    saved = ReadOptions.parse_options(scene.fit.read_options)
    if "sheet" in overrides:
        source = open_file(path, overrides["sheet"])
    else:
        source, sheet = _open_sheet(path, saved.sheet)
        saved = replace(saved, sheet=sheet)
    if saved.transpose and _has_feature_header(source, scene):
        saved = replace(saved, transpose=False)
    table = parse_table(source, replace(saved, **overrides), progress)
    if (
        saved.decimal
        and "decimal" not in overrides
        and table.decimal_marks
        and DECIMAL_MARKS.get(saved.decimal) not in table.decimal_marks
    ):
        table = parse_table(source, replace(table.options, decimal=None), progress)
    notes = (*table.notes, *_describe_options(table.options, overrides))
    return replace(table, paths=(path,), notes=notes)
