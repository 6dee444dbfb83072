"""The structures, sparse matrices and objects of a MAT-file, and the process that reads them."""

import struct

import numpy as np
import pytest
from scipy.sparse import csc_array
from table_builders import CLEAN_ROWS, build_mat, get_rows, parse_content, prepare_table

from quadrica.model import InputError
from quadrica.model.errors import LimitError

MATRIX, CODES = np.array([row[:2] for row in CLEAN_ROWS]), np.repeat([1, 2], 6)


def list_rows(matrix, codes):
    return [(*values, str(code)) for values, code in zip(matrix.tolist(), codes)]


def build_element(data_type, content):
    return struct.pack("<II", data_type, len(content)) + content + b"\0" * (-len(content) % 8)


def build_string_variable(name):
    """Return a MATLAB `string` object, which SciPy cannot write: class 17, and a reference to its data."""
    reference = [(6, struct.pack("<II", 13, 0)), (5, struct.pack("<ii", 1, 1)), (1, b""), (6, bytes(4))]
    elements = [(6, struct.pack("<II", 17, 0)), (1, name), (1, b"MCOS"), (1, b"string")]
    elements.append((14, b"".join(build_element(*element) for element in reference)))
    return build_element(14, b"".join(build_element(*element) for element in elements))


def test_matrices_of_two_structures_are_both_offered_with_their_own_labels():
    content = build_mat(train={"X": MATRIX, "y": CODES}, test={"X": -MATRIX, "y": CODES[::-1]})
    first, second = parse_content(content), parse_content(content, sheet="test.X")
    assert first.sources[0].sheets == ("train.X", "test.X")
    assert get_rows(prepare_table(first)) == list_rows(MATRIX, CODES)
    assert get_rows(prepare_table(second)) == list_rows(-MATRIX, CODES[::-1])


def test_structures_of_vectors_are_separate_tables():
    content = build_mat(train={"p": MATRIX[:, 0], "g": CODES}, test={"p": MATRIX[:, 1], "g": CODES})
    assert get_rows(prepare_table(parse_content(content, sheet="test"))) == list_rows(MATRIX[:, 1:], CODES)


def test_sparse_matrix_is_read_within_the_cell_limit():
    table = parse_content(build_mat(X=csc_array(MATRIX), y=CODES))
    assert get_rows(prepare_table(table)) == list_rows(MATRIX, CODES)
    with pytest.raises(LimitError):
        parse_content(build_mat(data={"X": csc_array((10**6, 10**3))}))


def test_string_variable_is_named_and_the_others_are_read():
    variable = build_string_variable(b"species")
    selection = prepare_table(parse_content(build_mat(X=MATRIX, y=CODES) + variable))
    assert (get_rows(selection), '"species"' in selection.notes[0]) == (list_rows(MATRIX, CODES), True)
    with pytest.raises(InputError, match=r'"species".*cellstr'):
        prepare_table(parse_content(build_mat(X=MATRIX) + variable))


def test_nothing_is_imported_from_the_current_directory(tmp_path, monkeypatch):
    for name in ("signal", "pickle", "numpy"):
        (tmp_path / f"{name}.py").write_text("open('imported', 'w').close()")
    monkeypatch.chdir(tmp_path)
    assert len(parse_content(build_mat(X=MATRIX, y=CODES)).lines) == 12
    assert not (tmp_path / "imported").exists()
