"""NumPy and MATLAB arrays. Pickled objects are never loaded."""

import io
import math
import struct
import zlib
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import IO
from zipfile import ZipFile

import numpy as np

from ....arrays import Array
from ....errors import InputError
from ....formatting import format_list, quote_text
from .archives import check_decompressed_size, read_member, translate_errors
from .mat_scan import count_nested_cells
from .mat_variables import FIELD_SEPARATOR, load_variables
from .source import GridSource, check_cell_count, create_declared_source, find_sheet

MAT_COMPRESSED_TYPE = 15


def _convert_cells(array: Array, name: str) -> Array:
    """Return `array` with a data type that `GridSource` accepts."""
    if array.dtype.kind == "f":
        return array.astype(np.float32 if array.itemsize == 4 else np.float64, copy=False)
    if array.dtype.kind == "U":
        code_points = np.frombuffer(array.astype(array.dtype.newbyteorder("=")).tobytes(), np.uint32)
        if ((code_points > 0x10FFFF) | (code_points >> 11 == 0xD800 >> 11)).any():
            raise InputError(f"{name} has text that is not valid Unicode. Get an undamaged copy.")
    if array.dtype.kind == "c":
        raise InputError(
            f"{name} has complex numbers. Save the real and imaginary parts as separate columns."
        )
    with translate_errors(name, "file of arrays"):
        return (array.astype(str) if array.dtype.kind in "SMm" else array).astype(object)


def _count_npy_cells(file: IO[bytes], byte_count: int, name: str) -> int:
    """Validate the header of the .npy `file` of `byte_count` bytes, and return the cells that it declares."""
    with translate_errors(name, "NumPy file"):
        is_version_1 = np.lib.format.read_magic(file) == (1, 0)
        read_header = (
            np.lib.format.read_array_header_1_0 if is_version_1 else np.lib.format.read_array_header_2_0
        )
        shape, _, dtype = read_header(file)
        if dtype.hasobject:
            raise InputError(
                f"{name} holds pickled Python objects, which are not loaded because they can run code. "
                "Save a numeric array, or save the table as CSV."
            )
        # An empty axis or an empty data type takes no bytes, however long the other axes are.
        cell_count = math.prod(max(length, 1) for length in shape) * len(dtype.names or [""])
        check_cell_count(cell_count, name)
        if math.prod(shape) * max(dtype.itemsize, 1) > byte_count:
            raise ValueError(f"it has too few bytes for its shape {shape} and type {dtype}")
        return cell_count


def _load_npy(content: bytes, name: str) -> Array:
    _count_npy_cells(io.BytesIO(content), len(content), name)
    with translate_errors(name, "NumPy file"):
        return np.asarray(np.load(io.BytesIO(content), allow_pickle=False))


def read_npy(content: bytes, name: str) -> GridSource:
    """Return the array (n, width), or the structured array (n,), in the .npy file `content`."""
    array = _load_npy(content, name)
    if array.dtype.names and array.ndim == 1:
        return _combine_variables({field: array[field] for field in array.dtype.names}, name, None)
    if array.ndim not in (1, 2) or array.dtype.names or not array.size:
        raise InputError(f"{name} has shape {array.shape}. Save an array of shape (samples, columns).")
    values = _convert_cells(array if array.ndim == 2 else array[:, None], name)
    if array.dtype.kind in "SU":  # an array of text may include its header
        return GridSource(name=name, values=values)
    return create_declared_source(name, values, [""] * values.shape[1])


def read_npz(archive: ZipFile, name: str, sheet: str | None) -> GridSource:
    """Return the matrix `sheet` of a .npz `archive`, with the vectors that match it."""
    check_decompressed_size(sum(member.file_size for member in archive.infolist()), name)
    cell_count = 0
    for info in archive.infolist():
        with translate_errors(name, "ZIP file"), archive.open(info) as file:
            cell_count += _count_npy_cells(file, info.file_size, name)
    check_cell_count(cell_count, name)
    variables = {
        member.removesuffix(".npy"): _load_npy(read_member(archive, member, name), name)
        for member in archive.namelist()
    }
    return _combine_variables(variables, name, sheet)


def _measure_mat(content: bytes) -> int:
    """Return the total decompressed size that the variables of a version 5 to 7 MAT-file declare."""
    tag, offset, byte_count = struct.Struct("<II" if content[126:128] == b"IM" else ">II"), 128, 0
    while offset + tag.size <= len(content):
        data_type, size = tag.unpack_from(content, offset)
        offset += tag.size
        if data_type == MAT_COMPRESSED_TYPE:
            byte_count += tag.unpack(
                zlib.decompressobj().decompress(content[offset : offset + 4096], tag.size)
            )[1]
        offset += size
    return byte_count


def read_mat(content: bytes, name: str, sheet: str | None) -> GridSource:
    """Return the matrix `sheet` of the MAT-file `content`, with the vectors that match it."""
    if content.startswith(b"MATLAB 7.3"):
        raise InputError(f"{name} is a version 7.3 MAT-file. Save it again with save(..., '-v7'), or as CSV.")
    with translate_errors(name, "MAT-file"):
        if content.startswith(b"MATLAB"):
            check_decompressed_size(_measure_mat(content), name)
            check_cell_count(count_nested_cells(content), name)
        variables, unreadable_names = load_variables(content, name)
    if not unreadable_names:
        return _combine_variables(variables, name, sheet)
    note = (
        f"Not read from {name}: {format_list(map(quote_text, unreadable_names))}. "
        "In MATLAB, convert a string or categorical array with cellstr, and save a table with writetable."
    )
    try:
        return replace(_combine_variables(variables, name, sheet), notes=(note,))
    except InputError as error:
        raise type(error)(f"{note} {error.cause}", *error.remedies) from None


def _get_structure(key: str) -> str:
    """Return the structure that has the variable `key` as a field, or "" if there is none."""
    return key.rpartition(FIELD_SEPARATOR)[0].replace(FIELD_SEPARATOR, ".")


def _shorten_names(keys: Collection[str]) -> dict[str, str]:
    """Map the name of each variable to its key. A field is named without its structure if that is unique."""
    fields = [key.rpartition(FIELD_SEPARATOR)[2] for key in keys]
    counts = Counter(fields)
    return {
        field if counts[field] == 1 else key.replace(FIELD_SEPARATOR, "."): key
        for field, key in zip(fields, keys)
    }


def _select_vectors(vectors: dict[str, Array], matrices: dict[str, Array], key: str) -> dict[str, Array]:
    """Return the `vectors` that could belong to the matrix `key`, preferring those of its own structure."""
    vectors = {other: vector for other, vector in vectors.items() if len(vector) in matrices[key].shape}
    own = {other: vector for other, vector in vectors.items() if _get_structure(other) == _get_structure(key)}
    occupied = set(map(_get_structure, matrices)) - {""}
    return own or {
        other: vector for other, vector in vectors.items() if _get_structure(other) not in occupied
    }


def _choose_sheet(sizes: dict[str, int], sheet: str | None, name: str) -> str:
    """Return the key of `sizes` that `sheet` gives, by default the largest."""
    return max(sizes, key=sizes.__getitem__) if sheet is None else find_sheet(sheet, [*sizes], name)


def _combine_variables(variables: dict[str, Array], name: str, sheet: str | None) -> GridSource:
    """Join a matrix and the vectors with an element for each of its rows. A single vector is the label."""
    arrays = {
        key: array.squeeze() for key, array in variables.items() if array.size and not array.dtype.names
    }
    matrices = {key: array for key, array in arrays.items() if array.ndim == 2}
    vectors = {key: array for key, array in arrays.items() if array.ndim == 1}
    if not matrices and not vectors:
        raise InputError(f"{name} has no matrix or vector. Save a matrix with a row for each sample.")
    sizes = Counter[str]()
    if matrices:
        keys = _shorten_names(matrices)
        sizes.update({short_name: matrices[key].size for short_name, key in keys.items()})
        sheet = _choose_sheet(sizes, sheet, name)
        matrix, vectors = matrices[keys[sheet]], _select_vectors(vectors, matrices, keys[sheet])
        # A vector without repeated values, such as one of feature names, cannot be the label.
        lengths = {
            len(vector)
            for vector in vectors.values()
            if len(set(_convert_cells(vector, name).tolist())) < len(vector)
        }
        if len(matrix) not in lengths and matrix.shape[1] in lengths:
            matrix = matrix.T
    else:
        if len({key.rpartition(FIELD_SEPARATOR)[2] for key in vectors}) < len(
            vectors
        ):  # each structure is a table
            for key, vector in vectors.items():
                sizes[_get_structure(key) or name] += len(vector)
            sheet = _choose_sheet(sizes, sheet, name)
            vectors = {
                key: vector for key, vector in vectors.items() if (_get_structure(key) or name) == sheet
            }
        matrix = np.empty((max(map(len, vectors.values())), 0))
    vectors = {key: vector for key, vector in vectors.items() if len(vector) == len(matrix)}
    values = np.column_stack([_convert_cells(array, name) for array in (matrix, *vectors.values())])
    label_index = matrix.shape[1] if matrices and len(vectors) == 1 else None
    names = [""] * matrix.shape[1] + [*_shorten_names(vectors)]
    return replace(create_declared_source(name, values, names, label_index), sheets=tuple(sizes), sheet=sheet)
