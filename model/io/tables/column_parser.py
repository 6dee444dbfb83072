"""Parsing the cells of one column, batch by batch."""

from collections import Counter

import numpy as np
import polars as pl

from ...arrays import Array, Floats, Indices, Mask
from ...errors import InputError, Remedy
from ...formatting import quote_text
from ...limits import MAX_MAGNITUDE
from . import number_formats as formats
from .columns import MAX_LEVELS, Column, hash_texts
from .escaping import normalise_label
from .options import ReadOptions

DECIMAL_MARKS = frozendict(point=".", comma=",")


def _analyse_texts(texts: pl.Series) -> pl.DataFrame:
    """Return for each of `texts` its `number`, which decimal marks could produce it, and which
    it contains.
    """
    cell = pl.col("cell")
    frame = texts.to_frame("cell").select(cell.str.replace_many(formats.ASCII_EQUIVALENTS))
    frame = frame.select(
        cell.str.replace(formats.UNIT_SIGN, "${1}${2}").str.replace(formats.ACCOUNTING_NEGATIVE, "-${1}${2}"),
        has_percent=cell.str.contains("%", literal=True),
    )
    ungrouped = cell.str.replace_all(formats.GROUP_SEPARATOR, "")
    frame = frame.with_columns(pl.when(cell.str.contains(formats.GROUPED)).then(ungrouped).otherwise(cell))
    frame = frame.with_columns(
        fits_point=cell.str.contains(formats.WITH_POINT),
        fits_comma=cell.str.contains(formats.WITH_COMMA),
        has_point=cell.str.contains(".", literal=True),
        has_comma=cell.str.contains(",", literal=True),
    )
    canonical = (
        pl.when(pl.col("fits_comma") & (pl.col("has_comma") | ~pl.col("fits_point")))
        .then(cell.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True))
        .when("fits_point")
        .then(cell.str.replace_all(",", "", literal=True))
    )
    return frame.with_columns(number=canonical.cast(pl.Float64, strict=False))


def _is_counter(numbers: Floats, min_count: int, is_first_column: bool) -> bool:
    """Test whether `numbers` (n,) are increasing integers, mostly in steps of 1."""
    head = numbers[:1000][~np.isnan(numbers[:1000])]
    if len(head) < min_count or (head % 1).any() or not (is_first_column or head[0] in (0, 1)):
        return False
    steps = np.diff(head)
    return bool(steps.min() > 0 and 2 * np.count_nonzero(steps == 1) > len(steps))


class ColumnParser:
    """Accumulates one column.

    An ambiguous text such as 1,234 or 1.234 is first parsed as a little over one. If other cells prove that
    its mark groups thousands, it is multiplied in `build_column`.

    Args:
        options: The options of the table.
        expects_commas: Whether the table shows signs of decimal commas.
    """

    def __init__(self, options: ReadOptions, expects_commas: bool) -> None:
        self.mark_counts = Counter[str]()
        """For each decimal mark, the number of texts that only it can explain."""
        self._options, self._expects_commas = options, expects_commas
        self._row_count = self._invalid_count = self._plain_count = 0
        self._first_invalid: tuple[int, str] | None = None
        self._first_ambiguous: dict[str, tuple[int, str]] = {}
        self._ambiguous_rows: dict[str, list[Indices]] = {".": [], ",": []}
        self._percent_rows: list[Indices] = [np.empty(0, np.intp)]
        self._levels: dict[str, int] | None = {}
        self._numbers: list[Floats] = []
        self._codes: list[Array] = []
        self._hashes: list[Array] | None = None

    def add_cells(self, cells: pl.Series, floats: pl.Series, is_stored: Mask | None) -> None:
        """Append `cells` (n,). `floats` is their plain conversion, and `is_stored` marks binary numbers."""
        old_levels, old_codes = self._levels, self._codes
        codes = self._encode_levels(cells)
        if codes is None and old_levels is not None and 2 * floats.null_count() > len(cells):
            level_hashes = hash_texts(pl.Series(list(old_levels), dtype=pl.String))
            self._hashes = [level_hashes[batch] for batch in old_codes]
        if self._hashes is not None:
            self._hashes.append(hash_texts(cells))
        if is_stored is not None and is_stored.any():
            numbers = floats.to_numpy().copy()
            if (rows := np.flatnonzero(~is_stored)).size:
                numbers[rows] = self._parse_texts(cells.gather(rows), np.arange(len(rows)), rows)
        elif not self._expects_commas and self._has_only_floats(cells, floats):
            numbers = floats.to_numpy()
            self._plain_count = self._plain_count or int(np.count_nonzero(np.abs(numbers) > 0))
            if not self.mark_counts["."] and (np.floor(numbers) < numbers).any():
                self.mark_counts["."] = 1
        elif codes is not None:  # each distinct text is parsed once
            levels = pl.Series(list(self._levels or ()), dtype=pl.String)
            numbers = self._parse_texts(levels, codes, np.arange(len(cells)))
        else:
            numbers = self._parse_texts(cells, np.arange(len(cells)), np.arange(len(cells)))
        self._numbers.append(numbers)
        self._row_count += len(cells)

    def _has_only_floats(self, cells: pl.Series, floats: pl.Series) -> bool:
        """Test whether each of `cells` is a plain number or marks a gap."""
        if not floats.null_count():
            return True
        is_marker = cells.filter(floats.is_null()).is_in(list(formats.MISSING_NUMBERS))
        return floats.null_count() < len(cells) and is_marker.all()

    def _encode_levels(self, cells: pl.Series) -> Array | None:
        levels = self._levels
        if levels is not None and len(cells) <= MAX_LEVELS:  # a wide table's many calls of Polars cost more
            codes = [levels.setdefault(text, len(levels)) for text in cells.to_list()]
            if len(levels) <= MAX_LEVELS:
                self._codes.append(np.array(codes, np.min_scalar_type(len(levels))))
                return self._codes[-1]
        elif levels is not None and cells.head(4 * MAX_LEVELS).n_unique() <= MAX_LEVELS:
            for text in cells.unique(maintain_order=True).head(MAX_LEVELS + 1):
                levels.setdefault(text, len(levels))
            if len(levels) <= MAX_LEVELS:
                self._codes.append(cells.cast(pl.Enum(list(levels))).to_physical().to_numpy())
                return self._codes[-1]
        self._levels, self._codes = None, []
        return None

    def _parse_texts(self, texts: pl.Series, indices: Array, rows: Indices) -> Floats:
        """Return the numbers (m,) in `texts[indices]`, which are the cells `rows` (m,) of the batch."""
        frame = _analyse_texts(texts)
        fits_point, fits_comma = frame["fits_point"].to_numpy(), frame["fits_comma"].to_numpy()
        numbers, frequencies = frame["number"].to_numpy(), np.bincount(indices, minlength=len(texts))

        def locate(mask: Mask) -> Indices:
            return np.flatnonzero(mask[indices]) if frequencies[mask].any() else np.empty(0, np.intp)

        def describe(position: int) -> tuple[int, str]:
            return self._row_count + int(rows[position]), normalise_label(texts[int(indices[position])][:100])

        self.mark_counts["."] += int(frequencies[fits_point & ~fits_comma].sum())
        self.mark_counts[","] += int(frequencies[fits_comma & ~fits_point].sum())
        for name, mark in DECIMAL_MARKS.items():
            if (positions := locate(fits_point & fits_comma & frame[f"has_{name}"].to_numpy())).size:
                self._ambiguous_rows[mark].append(self._row_count + rows[positions])
                self._first_ambiguous.setdefault(mark, describe(positions[0]))
        is_marker = texts.is_in([*formats.MISSING_NUMBERS, *(self._options.missing_values or ())]).to_numpy()
        if (positions := locate(np.isnan(numbers) & ~is_marker)).size:
            self._invalid_count += positions.size
            self._first_invalid = self._first_invalid or describe(positions[0])
        has_percent = frame["has_percent"].to_numpy()
        self._percent_rows.append(self._row_count + rows[locate(has_percent & ~np.isnan(numbers))])
        self._plain_count += int(frequencies[~has_percent & (np.abs(numbers) > 0)].sum())
        return np.asarray(numbers[indices])

    def _resolve_decimal_mark(
        self, numbers: Floats, name: str, lines: Indices, table_counts: Counter[str]
    ) -> InputError | None:
        """Multiply the ambiguous `numbers` whose mark groups thousands.

        Return an error if that is unknown.
        """
        mark, counts = DECIMAL_MARKS.get(self._options.decimal or ""), +self.mark_counts
        if mark is None and (counts or len(+table_counts) == 1):
            mark = (counts or table_counts).most_common(1)[0][0]
        example = self._first_ambiguous.get(",")
        if self._expects_commas and ((numbers == np.floor(numbers)) & (np.abs(numbers) >= 100)).any():
            example = example or self._first_ambiguous.get(".")
        for rows in self._ambiguous_rows["." if mark == "," else ","]:
            numbers[rows] = np.round(numbers[rows] * 1000)
        if mark is not None or example is None:
            return None
        return InputError(
            f"Line {lines[example[0]]} has {quote_text(example[1])} in column {quote_text(name)}, and no "
            "other "
            "cell shows whether that mark starts the decimals or groups thousands.",
            Remedy("Use a decimal point", decimal="point"),
            Remedy("Use a decimal comma", decimal="comma"),
        )

    def _resolve_percentages(
        self, numbers: Floats, rows: Indices, name: str, lines: Indices
    ) -> InputError | None:
        """Convert `numbers[rows]` to fractions. Return an error if the unit of the others is unknown."""
        if not rows.size or self._options.percent == "number":
            return None
        numbers[rows] = pl.Series(numbers[rows] / 100).round_sig_figs(15).to_numpy()
        if not self._plain_count or self._options.percent:
            return None
        return InputError(
            f"Column {quote_text(name)} has a per cent sign on line {lines[rows[0]]}, but not in every cell.",
            Remedy("Read 12% as 12", percent="number"),
            Remedy("Read 12% as 0.12", percent="fraction"),
        )

    def build_column(
        self, name: str, is_named: bool, index: int, lines: Indices, table_counts: Counter[str]
    ) -> Column:
        """Return column `index` of a table with the line numbers `lines` and the total `mark_counts`."""
        numbers, percent_rows = np.concatenate(self._numbers), np.concatenate(self._percent_rows)
        self._numbers.clear()
        numbers[(numbers < -MAX_MAGNITUDE) | (numbers > MAX_MAGNITUDE)] = np.nan
        decimal_error = self._resolve_decimal_mark(numbers, name, lines, table_counts)
        percent_error = self._resolve_percentages(numbers, percent_rows, name, lines)
        return Column(
            name=name,
            is_named=is_named,
            numbers=numbers,
            levels=None if self._levels is None else tuple(map(normalise_label, self._levels)),
            codes=np.concatenate(self._codes or [np.empty(0, np.uint8)]),
            percent_rows=percent_rows,
            hashes=None if self._hashes is None else np.concatenate(self._hashes),
            invalid_count=self._invalid_count,
            first_invalid=self._first_invalid,
            is_counter=_is_counter(numbers, 20 if is_named else 6, index == 0),
            error=decimal_error or percent_error,
        )
