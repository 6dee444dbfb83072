"""Fuzz tests of table formats, with well-formed containers so that the input reaches the inner parsers."""

import gzip
import io

import numpy as np
import pytest
from fuzz_strategies import generate_mutations
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies
from scipy.io import savemat
from table_builders import (
    CASES,
    CLEAN_HEADER,
    CLEAN_ROWS,
    WRITERS,
    build_npy,
    build_npz,
    build_ods,
    build_sav,
    build_zip,
    parse_content,
    prepare_table,
)

from quadrica.model.io.tables.inference.selection import ColumnOptions

SPARSE_ARFF = (
    "@relation r\n@attribute 'a b' real\n@attribute c {x,y}\n@data\n{0 1.5}\n{0 2,1 y},{2}\n{0 4.5}\n3,'y'\n"
)
SHAPES = st.sampled_from(
    [(), (0,), (1,), (6,), (6,), (6, 1), (6, 2), (6, 2), (2, 6), (0, 2), (6, 0), (6, 2, 2)]
)


def has_valid_rows(content):
    selection = prepare_table(parse_content(content), ColumnOptions(allows_close_calls=True))
    return np.isfinite(selection.rows.values).all() and len(selection.classes) > 1


def generate_arrays(data_types):
    """Arrays of arbitrary elements, or of the few repeated values that labels have."""
    repeated = st.builds(
        lambda shape, data_type: np.resize([1, 2, 2, 5, 1], shape).astype(data_type),
        SHAPES,
        st.sampled_from(["f8", "i2", "U1"]),
    )
    return numpy_strategies.arrays(st.sampled_from(data_types), SHAPES) | repeated


def test_arff_and_keel(fuzz):
    seeds = [(CASES / name).read_text() for name in ("weka.arff", "keel.dat")]
    pieces = (
        "",
        *"{}[]'\"\\%,? \t\n\r",
        "@data\n",
        "@attribute ",
        "@outputs ",
        "@inputs ",
        "9" * 12,
        "1e999",
        "é",
    )
    fuzz(generate_mutations(*seeds, SPARSE_ARFF, pieces=pieces), has_valid_rows, 0.3)


def test_keel_inputs_and_outputs(fuzz):
    text = (CASES / "keel.dat").read_text().replace("length, width", "{0}").replace("@outputs kind", "{1}")
    names = st.lists(
        st.sampled_from(["length", "width", "kind", "'width'", "WIDTH", "other", ""]), max_size=3
    )
    name_lists = st.builds(str.join, st.sampled_from([",", ", ", " "]), names)

    def check(case):
        return has_valid_rows(text.replace("{0}", case[0]).replace("{1}", f"@outputs {case[1]}"))

    fuzz(st.tuples(name_lists, st.just("kind") | name_lists), check, 0.1, example_count_divisor=3)


def test_merged_cells_of_ods_sheets(fuzz):
    cell = '<table:table-cell office:value-type="float" office:value="{}" {}/>'.format
    names = st.sampled_from(["rows-spanned", "rows-spanned", "columns-spanned", "columns-repeated"])
    counts = st.sampled_from(["2", "2", "3", "1", "0", "-1", "", "x", "1.5", "9" * 30])
    attributes = st.builds('table:number-{}="{}"'.format, names, counts)

    def check(changes):
        cells = [cell(value, changes.get(index, "")) for index, value in enumerate(values)]
        rows = ("".join(cells[start : start + 2]) for start in range(0, len(cells), 2))
        return has_valid_rows(build_ods("".join(f"<table:table-row>{row}</table:table-row>" for row in rows)))

    values = [value for index in range(8) for value in (index**0.5, index // 4)]
    fuzz(
        st.dictionaries(st.integers(0, len(values) - 1), attributes, max_size=3),
        check,
        0.1,
        example_count_divisor=3,
    )


def test_numpy_arrays(fuzz):
    data_types = ["f8", ">f4", "f2", "g", "i8", "u8", "?", "c8", "U2", "S2", "M8[D]", "m8[s]"]
    data_types += [np.dtype("f8,U1"), np.dtype([("a", "f4", (2,)), ("b", "i1")]), np.dtype([("a", "i1,i1")])]
    arrays = generate_arrays(data_types)
    archives = st.dictionaries(st.sampled_from("Xyz"), arrays).map(lambda variables: build_npz(**variables))
    fuzz(arrays.map(build_npy) | archives, has_valid_rows, 0.02)


def test_matlab_variables(fuzz):
    def check(case):
        savemat(file := io.BytesIO(), case[0], do_compression=case[1])
        return has_valid_rows(file.getvalue())

    arrays = generate_arrays(["f8", "f4", "i8", "u1", "?", "c16"])
    cells = st.lists(st.sampled_from(["a", "b", "", 1.0, 2, [], [1, 2]]), max_size=6).map(
        lambda items: np.fromiter(items, object)
    )
    values = arrays | cells | st.dictionaries(st.sampled_from("pq"), arrays | cells, min_size=1)
    fuzz(st.tuples(st.dictionaries(st.sampled_from("Xyz"), values), st.booleans()), check, 0.02)


def test_spss_variables(fuzz):
    def check(case):
        rows, labels, is_compressed, missing_range = case
        options = {"variable_value_labels": {"c": labels}, "missing_ranges": {"a": missing_range}}
        return has_valid_rows(build_sav(["a", "b", "c"], rows, compress=is_compressed, **options))

    codes, texts = st.sampled_from([1.0, 2.0, -0.5]), st.sampled_from(["", "a", "A", "1", "é", " ", "NA"])
    rows = st.lists(st.tuples(st.floats(), texts, codes), min_size=1, max_size=8)
    fuzz(
        st.tuples(rows, st.dictionaries(codes, texts), st.booleans(), st.lists(codes, max_size=2)),
        check,
        0.02,
    )


@pytest.mark.parametrize("container", ["gz", "zip"])
def test_archives_of_damaged_files(fuzz, container):
    seeds = [WRITERS[name](CLEAN_HEADER, CLEAN_ROWS) for name in ("csv", "arff", "npy", "npz", "gz", "zip")]
    members = generate_mutations(*seeds, b"", pieces=(b"", b"\0", b"\xff" * 4, b"\n", b'"', b"9", b"("))
    names = st.sampled_from(
        [
            "t.csv",
            "t.csv.gz",
            "a/b.npy",
            "X.npy",
            "a/",
            "README",
            "../t",
            "xl/workbook.xml",
            "content.xml",
            "é.gz",
        ]
    )
    archives = (
        st.lists(members, min_size=1, max_size=2).map(lambda parts: b"".join(map(gzip.compress, parts)))
        if container == "gz"
        else st.dictionaries(names, members, max_size=3).map(build_zip)
    )
    lengths = st.none() | st.integers(0, 400)
    fuzz(st.tuples(archives, lengths), lambda case: has_valid_rows(case[0][: case[1]]), 0.01)
