"""`quadrica classify`: classify the rows of a table."""

import re
import sys
from argparse import Namespace
from pathlib import Path

from msgspec import Struct

from ..api.fitting import TableOptions, convert_table_options
from ..arrays import Indices
from ..document.tables.classification import Classification, classify_table
from ..document.tables.csv_output import write_classification
from ..document.tables.saved_options import read_table_for_scene
from ..io.files import open_atomic_csv
from ..io.overwrite import check_output_path
from ..progress import scale_progress
from ..reports.study.classification import describe_classification
from ..reports.writers.text import format_text
from .options import load_scene_argument, select_options
from .output import print_json, print_notes, print_result

_HEADER_END = re.compile(rb',decision((?: \(new\))*),"?P\(.*,typicality\1\r?$')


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


def _is_classification_content(head: bytes) -> bool:
    """Test whether the header in `head` ends with the columns that `write_classification` adds."""
    return _HEADER_END.search(head.partition(b"\n")[0]) is not None


def run_command(arguments: Namespace) -> None:
    """Write the classified rows to `-o` or standard output, and print a summary."""
    if arguments.output:
        inputs = [arguments.table, arguments.scene]
        check_output_path(arguments.output, inputs, "table that classify wrote", _is_classification_content)
    scene, progress = load_scene_argument(arguments), arguments.progress
    table = read_table_for_scene(
        Path(arguments.table),
        scene,
        convert_table_options(**select_options(arguments, TableOptions)),
        scale_progress(progress, 0, 0.4),
    )
    result = classify_table(
        scene,
        table,
        features=None if arguments.features is None else table.find_columns(arguments.features),
        missing=arguments.missing,
        progress=scale_progress(progress, 0.4, 0.6),
    )
    if arguments.output:
        with open_atomic_csv(arguments.output, table.paths) as file:
            write_classification(file, result, scale_progress(progress, 0.6, 1))
    elif not arguments.json:
        write_classification(sys.stdout.buffer, result)
    if arguments.json:
        print_json(_build_output(result))
        print_notes(*result.notes)
    elif arguments.output:
        print_result(format_text(describe_classification(result)))
    else:
        print_notes(format_text(describe_classification(result)).rstrip("\n"))
