"""Each input to a parser gives a value or a clear error. `--fuzz N` sets how many are tried."""

import json

import numpy as np
import pytest
from fuzz_strategies import generate_text
from hypothesis import strategies as st
from table_builders import (
    CLEAN_HEADER,
    CLEAN_ROWS,
    WRITERS,
    build_csv,
    get_rows,
    parse_content,
    prepare_table,
)

from quadrica.model.io.literals.matrix_literals import parse_matrix
from quadrica.model.io.literals.number_literals import parse_number
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene
from quadrica.model.io.tables.inference.selection import ColumnOptions

ARITHMETIC = (*"0129.,e+-*/^()% ", "sqrt", "ln", "exp", "pi", "9^9", "1e99")


def test_cells(fuzz):
    fuzz(generate_text(*ARITHMETIC, max_size=12), lambda text: np.isfinite(parse_number(text)))


def test_pasted_matrices(fuzz):
    pieces = (
        *ARITHMETIC,
        *"[];\n\t&{}I=",
        "\\\\",
        "diag(",
        "np.array(",
        "eye(3)",
        "\\frac{1}{2}",
        "1 2",
        "[1,2]",
    )
    fuzz(
        generate_text(*pieces, max_size=14),
        lambda text: np.isfinite(matrix := parse_matrix(text, 2)).all() and matrix.ndim == 2,
    )


LABELS = ("a", "b", "tea pot", "é", "+", "it's", 'x"y', "a,b", "<=50K", "None")


@st.composite
def generate_rows(draw):
    """Rows of one to three numbers with two decimals, and one of at least two labels."""
    numbers = st.integers(-(10**6), 10**6).map(lambda value: (4 * value + 1) / 100)
    labels = draw(st.lists(st.sampled_from(LABELS), min_size=2, max_size=3, unique=True))
    values = draw(st.lists(st.tuples(*[numbers] * draw(st.integers(1, 3))), min_size=6, max_size=12))
    return [(*row, labels[index % len(labels)]) for index, row in enumerate(values)]


def select_all_features(table):
    return prepare_table(table, ColumnOptions(features=range(len(table.columns) - 1)))


def test_every_format_returns_the_written_rows(fuzz):
    def check(case):
        name, rows = case
        header = [*"pqr"[: len(rows[0]) - 1], "result"]
        return (
            get_rows(select_all_features(parse_content(WRITERS[name](header, rows), missing_values=())))
            == rows
        )

    fuzz(st.tuples(st.sampled_from(list(WRITERS)), generate_rows()), check, 1)


def test_text_layouts_return_the_written_rows(fuzz):
    def check(case):
        rows, delimiter, number_format, preamble, has_header, gaps, encoding = case
        marks = str.maketrans(",.", ".,") if number_format.endswith("eu") else {}
        cells = [
            [
                *(format(value, number_format.removesuffix("eu")).translate(marks) for value in row[:-1]),
                row[-1],
            ]
            for row in rows
        ]
        for index in gaps:
            cells.insert(index, ["NA", *cells[index][1:]])
        # Without a header, lines such as "0,01 a" are also a valid comma-separated table.
        is_ambiguous = delimiter == " " and len(rows[0]) == 2 and number_format.endswith("eu")
        header = [[*"pqr"[: len(rows[0]) - 1], "result"]] if has_header or is_ambiguous else []
        text = preamble + build_csv(header + cells, delimiter).decode()
        selection = select_all_features(parse_content(text.encode(encoding), missing_values=()))
        return (get_rows(selection), selection.rows.origin.skipped_count) == (rows, len(gaps))

    cases = st.tuples(
        generate_rows(),
        st.sampled_from(",;\t| "),
        st.sampled_from([".2f", ",.2f", "+.8e", ".2feu", ",.2feu"]),
        st.sampled_from(
            ["", "\n\n", "Results of the spring survey\n", "# two kinds, measured in cm, spring survey\n"]
        ),
        st.booleans(),
        st.lists(st.integers(0, 5), max_size=2),
        st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    )
    fuzz(cases, check, 0.95)


def test_corrupted_text_keeps_the_intact_rows(fuzz):
    def check(insertions):
        lines = build_csv([CLEAN_HEADER, *CLEAN_ROWS]).decode().splitlines()
        for index, column, text in insertions:
            lines[index + 1] = lines[index + 1][:column] + text + lines[index + 1][column:]
        selection = prepare_table(parse_content("\n".join(lines)), ColumnOptions(label_case="keep"))
        intact = {
            row for index, row in enumerate(CLEAN_ROWS) if index not in {item[0] for item in insertions}
        }
        return np.isfinite(selection.rows.values).all() and intact <= set(get_rows(selection))

    pieces = generate_text(*",;\t \n\r#'%", "1", "2.5", "1,234", "NA", "1e999", "sep=;", '"a"', max_size=3)
    insertion = st.tuples(
        st.integers(0, 11), st.integers(0, 9), pieces.filter(lambda text: text.count('"') != 1)
    )
    fuzz(st.lists(insertion, min_size=1, max_size=3), check, 0.7)


@pytest.mark.parametrize("name", ["gz", "zip", "xlsx", "arff", "npy", "npz", "mat", "sav"])
def test_corrupted_files_give_finite_rows_or_an_input_error(fuzz, name):
    original = WRITERS[name](CLEAN_HEADER, CLEAN_ROWS)

    def check(changes):
        content = bytearray(original)
        for index, value in changes:
            content[index] = value
        selection = prepare_table(parse_content(bytes(content)))
        if name in ("gz", "xlsx"):  # they have checksums
            return get_rows(selection) == CLEAN_ROWS
        return np.isfinite(selection.rows.values).all() and len(selection.classes) > 1

    fuzz(
        st.lists(st.tuples(st.integers(0, len(original) - 1), st.integers(0, 255)), min_size=1, max_size=2),
        check,
        0.005,
    )


def test_scene_files(fuzz):
    leaves = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3)
    values = st.recursive(leaves, lambda inner: st.lists(inner, max_size=3), max_leaves=6)
    keys = [
        "format",
        "features",
        "case",
        "rule",
        "costs",
        "points",
        "shrinkage",
        "view",
        "pinned",
        "data",
        "mean",
        "covariance",
        "prior",
        "weight",
        "name",
        "colour",
    ]

    def check(change):
        plain = json.loads(serialise_scene(load_example("case5")))
        (plain if keys.index(change[0]) < 10 else plain["classes"][0])[change[0]] = change[1]
        scene = parse_scene(json.dumps(plain))
        return parse_scene(serialise_scene(scene).decode()) == scene

    fuzz(st.tuples(st.sampled_from(keys), values), check)
