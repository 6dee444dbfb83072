"""`quadrica classify`: classify the rows of a table."""

import sys
from argparse import Namespace
from pathlib import Path

from msgspec import Struct

from ..arrays import Indices
from ..io.files import open_atomic_csv
from ..io.tables.classification import Classification, classify_table
from ..io.tables.csv_output import write_classification
from ..io.tables.table import read_table
from ..reports.classification import describe_classification
from ..reports.text import format_text
from .options import load_scene_argument
from .output import print_json, print_notes, print_result
from .overwrite import check_output_path, is_scene_content
from .training_table import build_read_options


class ClassifyOutput(Struct, kw_only=True, omit_defaults=True):
    """The JSON output. docs/command-line.md describes the keys."""

    classes: tuple[str, ...]
    rows: int
    rows_skipped: int
    rows_rejected: int
    outliers: int
    errors: int | None = None
    confusion: Indices | None = None


def _build_output(result: Classification) -> ClassifyOutput:
    return ClassifyOutput(
        classes=result.model.names,
        rows=result.classified_count,
        rows_skipped=result.skipped_count,
        rows_rejected=result.rejected_count,
        outliers=int(result.is_outlier.sum()),
        errors=result.error_count,
        confusion=result.confusion,
    )


def _is_csv_content(head: bytes) -> bool:
    return b"\0" not in head and b"," in head and not is_scene_content(head)


def run_command(arguments: Namespace) -> None:
    """Write the classified rows to `-o` or standard output, and print a summary."""
    if arguments.output:
        check_output_path(arguments.output, [arguments.table, arguments.scene], "CSV file", _is_csv_content)
    scene = load_scene_argument(arguments)
    table = read_table(Path(arguments.table), build_read_options(arguments))
    result = classify_table(
        scene.classifier,
        table,
        scene.data.label_name if scene.data else None,
        features=None if arguments.features is None else table.find_columns(arguments.features),
        missing=arguments.missing,
        logarithms=scene.logarithms,
    )
    if arguments.output:
        with open_atomic_csv(arguments.output) as file:
            write_classification(file, result)
    elif not arguments.json:
        write_classification(sys.stdout.buffer, result)
    if arguments.json:
        print_json(_build_output(result))
        print_notes(*result.notes)
    elif arguments.output:
        print_result(format_text(describe_classification(result)))
    else:
        print_notes(format_text(describe_classification(result)).rstrip("\n"))
