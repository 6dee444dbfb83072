"""`fit_table`: a scene fitted to a table, with the options of `quadrica fit`."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypedDict, Unpack

from ..analysis.results import Results
from ..data.origin import ConditionSplit, RandomSplit
from ..data.rows import Rows
from ..document.class_labels import match_labels
from ..document.fit import Fit
from ..document.fitting import create_fitted_scene, select_best_view
from ..document.scene import Scene, set_labels, validate_names
from ..document.tables.held_out import RowSplit, attach_test_table
from ..document.tables.preparation import PreparedRows, RowOptions, prepare_rows
from ..errors import InputError
from ..estimation.procedure import Procedure, parse_procedure
from ..io.overwrite import check_output_path, is_row_results_content
from ..io.tables.class_files import read_tables
from ..io.tables.inference.selection import NO_GROUP, ColumnOptions
from ..io.tables.options import ReadOptions, parse_missing_values
from ..io.tables.readers.frames import is_frame, read_frame
from ..io.tables.table import Table, parse_table
from ..progress import Progress, ignore_progress, scale_progress
from ..reports.data.row_results import save_row_results
from ..rules.spec import RuleSpec
from ..validation import parse_keyword
from .options import (
    DecisionOptions,
    check_option_names,
    convert_matrix,
    convert_priors,
    override_rule,
    select_keys,
)

LOGGER = logging.getLogger("quadrica")

type Columns = str | Iterable[object]
"""Names or numbers from 1, in a list or separated by commas."""


class TableOptions(TypedDict, total=False):
    """The fields of `ReadOptions`."""

    sheet: str | int | None
    decimal: str | None
    percent: str | None
    transpose: bool | None
    missing_values: Columns | None


class ProcedureOptions(DecisionOptions, total=False):
    case: str | int | None
    divisor: str
    pooling: float | str
    shrinkage: float | str
    select: str | None


class FitOptions(TableOptions, ProcedureOptions, total=False):
    """docs/command-line.md describes them."""

    label: Columns | int | None
    group: str | int | None
    id: str | int | None
    encode_categories: bool
    missing: str | None
    rows_output: str | PathLike[str] | None
    features: Columns | None
    exclude: Columns
    label_case: str | None
    log: Columns
    exclude_rows: str | Sequence[int] | None
    test: Any
    test_where: str | None
    test_fraction: float | None
    seed: int


def convert_table_options(**options: Unpack[TableOptions]) -> dict[str, Any]:
    """Return the fields of `ReadOptions` that `options` give."""
    sheet, decimal, percent = options.get("sheet"), options.get("decimal"), options.get("percent")
    codes: Any = options.get("missing_values")
    if codes is not None and not isinstance(codes, str):
        codes = (",".join(map(str, codes)) or "none") if isinstance(codes, Iterable) else str(codes)
    fields = {
        "sheet": None if sheet is None else str(sheet),
        "decimal": decimal and parse_keyword(decimal, ("point", "comma"), "decimal mark"),
        "percent": percent and parse_keyword(percent, ("fraction", "number"), "reading of per cent"),
        "transpose": options.get("transpose"),
        "missing_values": parse_missing_values(codes),
    }
    return {name: value for name, value in fields.items() if value is not None}


def _read_table(source: Any, options: ReadOptions, progress: Progress) -> Table:
    if is_frame(source):
        return parse_table(read_frame(source), options, progress)
    paths = source if isinstance(source, list | tuple) else [source]
    if not paths or not all(isinstance(path, str | PathLike) for path in paths):
        raise InputError(
            f"A table is a path, a list of paths or a data frame, not {type(source).__name__}. "
            "For arrays, use quadrica.fit(X, y)."
        )
    return read_tables(list(map(Path, paths)), options, progress)


def _check_label(label: object) -> None:
    if getattr(label, "shape", ()) or (
        isinstance(label, list | tuple) and len(set(map(str, label))) < len(label)
    ):
        raise InputError(
            'label is the name of a column of the table, such as label="species", not the labels themselves. '
            "For separate features and labels, use quadrica.fit(X, y)."
        )


def _check_row_positions(positions: Sequence[float], row_count: int) -> None:
    if invalid := [value for value in positions if value % 1 or not 1 <= value <= row_count]:
        raise InputError(
            f"exclude_rows has {invalid[0]:.12g}. It takes row positions, from 1 to {row_count:,}, and not "
            "index labels: the first row of the data frame is 1."
        )


def _restore_label_type(scene: Scene, frame: Any) -> Scene:
    """Return `scene` with labels in the type of the label column of `frame`."""
    columns = {str(column).strip(): column for column in frame.columns}
    if not scene.rows or (name := scene.rows.origin.label) not in columns:
        return scene
    return set_labels(scene, match_labels(scene.names, frame[columns[name]]))


def _build_procedure(options: ProcedureOptions) -> Procedure:
    pooling, shrinkage = options.get("pooling", 0), options.get("shrinkage", 0)
    return parse_procedure(
        options.get("case"),
        options.get("divisor", "n-1"),
        pooling,
        shrinkage,
        options.get("select"),
    )


def _build_split(options: FitOptions) -> RowSplit:
    condition, fraction = options.get("test_where"), options.get("test_fraction")
    if sum(value is not None for value in (options.get("test"), condition, fraction)) > 1:
        raise InputError("test, test_where and test_fraction are alternatives. Give only one of them.")
    if condition is not None:
        return ConditionSplit(condition)
    return None if fraction is None else RandomSplit(fraction, options.get("seed", 0))


def _build_column_options(table: Table, options: FitOptions) -> ColumnOptions:
    label, features, group = options.get("label"), options.get("features"), options.get("group")
    label_case, id_column, missing = options.get("label_case"), options.get("id"), options.get("missing")
    labels = [] if label is None else table.find_columns(str(label) if isinstance(label, int) else label)
    is_ungrouped = str(group).lower() == "none" and group not in table.names
    return ColumnOptions(
        label=labels[0] if labels else None,
        extra_labels=tuple(labels[1:]),
        features=None if features is None else table.find_columns(features),
        excluded=set(table.find_columns(options.get("exclude", ()))),
        label_case=label_case and parse_keyword(label_case, ("merge", "keep"), "treatment of letter case"),
        group=None if group is None else NO_GROUP if is_ungrouped else table.find_column(str(group)),
        id_column=None if id_column is None else table.find_column(str(id_column)),
        encodes_categories=bool(options.get("encode_categories")),
        missing=missing and parse_keyword(missing, ("skip", "impute"), "treatment of gaps"),
    )


def fit_prepared_rows(
    prepared: PreparedRows, options: DecisionOptions, progress: Progress = ignore_progress
) -> Scene:
    """Return the scene fitted to the rows `prepared`, in the view that shows them best."""
    names = validate_names(prepared.classes, "class")
    priors = None if options.get("priors") is None else convert_priors(options.get("priors"), names)
    rule = override_rule(RuleSpec(), names, options)
    return select_best_view(
        create_fitted_scene(prepared.rows, names, prepared.procedure, priors, rule, prepared.fit, progress)
    )


def fit_points(rows: Rows, names: tuple[str, ...], **options: Unpack[ProcedureOptions]) -> Scene:
    """Return the scene fitted to the typed `rows` of the classes `names`. All their features are used."""
    procedure = replace(_build_procedure(options), keeps_redundant=True)
    return fit_prepared_rows(PreparedRows(rows, names, procedure, Fit()), options)


def fit_table(
    table: Any,
    *,
    on_note: Callable[[str], object] = LOGGER.warning,
    progress: Progress = ignore_progress,
    **options: Unpack[FitOptions],
) -> Scene:
    """Return the scene that is fitted to `table`.

    Args:
        table: A path, a path for each class, or a pandas or Polars data frame.
        on_note: Receives each sentence on what was inferred or left out. By default it is logged.
        progress: Receives the completed fraction.
        options: Those of `quadrica fit`, such as `label="species"` or `test_fraction=0.3`.
    """
    check_option_names(options, FitOptions)
    _check_label(options.get("label"))
    procedure, split = _build_procedure(options), _build_split(options)
    sources = [*(table if isinstance(table, list | tuple) else [table]), options.get("test")]
    input_paths = [Path(source) for source in sources if isinstance(source, str | PathLike)]
    if rows_path := options.get("rows_output"):
        check_output_path(
            Path(rows_path),
            map(str, input_paths),
            "table of rows that Quadrica wrote",
            is_row_results_content,
        )
    read_options = ReadOptions(**convert_table_options(**select_keys(options, TableOptions)))
    parsed = _read_table(table, read_options, scale_progress(progress, 0, 0.6))
    columns, lines = _build_column_options(parsed, options), options.get("exclude_rows")
    logarithms = [parsed.names[index] for index in parsed.find_columns(options.get("log", ()))]
    excluded_lines = [] if lines is None else convert_matrix(lines, "exclude_rows").ravel().tolist()
    is_eager_frame = is_frame(table) and hasattr(table, "shape")
    if is_eager_frame:
        _check_row_positions(excluded_lines, len(table))
    row_options, test = RowOptions(logarithms, split, excluded_lines), options.get("test")
    # The groups of a test table are matched by their names, which only the table has.
    prepared = prepare_rows(parsed, columns, row_options, procedure, is_linked=test is not None)
    del parsed  # the fit of a large table would otherwise hold its values twice
    for note in prepared.notes:
        on_note(note)
    scene = fit_prepared_rows(prepared, options, scale_progress(progress, 0.6, 1))
    if is_eager_frame:
        scene = _restore_label_type(scene, table)
    notes = [scene.fit.fallback] if scene.fit.fallback else []
    if test is not None:
        scene, test_notes = attach_test_table(scene, _read_table(test, read_options, ignore_progress))
        notes += test_notes
    for note in notes:
        on_note(note)
    if rows_path:
        save_row_results(Results(scene, progress), Path(rows_path), input_paths)
    return scene
