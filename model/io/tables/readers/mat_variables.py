"""Loading the variables of a MAT-file in a child process.

SciPy's parser can end its process with a segmentation fault on a damaged file.
"""

import io
import math
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
lazy from scipy.io import loadmat, whosmat
lazy from scipy.sparse import issparse

from ....arrays import Array
from ....errors import InputError
from .archives import translate_errors
from .source import check_cell_count

FIELD_SEPARATOR = "\0"
"""Joins a structure to its field in a key. A full stop can be part of the name of a NumPy array."""
type Variables = tuple[dict[str, Array], list[str]]
"""The arrays by key, and the names of the variables that cannot be read."""


def _iterate_fields(structure: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in structure.items():
        if isinstance(value, dict):
            yield from _iterate_fields(value, f"{prefix}{key}{FIELD_SEPARATOR}")
        elif not key.startswith("__"):  # SciPy's own entries
            yield prefix + key, value


def _is_plain_array(value: Any) -> bool:
    if not isinstance(value, np.ndarray) or value.dtype.names:
        return False
    return value.dtype != object or all(isinstance(item, str | float | int) for item in value.flat)


def parse_variables(content: bytes, name: str) -> Variables:
    """Return the variables in the `content` of the file `name`. A sparse matrix becomes dense."""
    with translate_errors(name, "MAT-file"):
        file: Any = io.BytesIO(content)  # SciPy's type stubs omit file objects
        with suppress(TypeError):  # an object, such as a string array, has no shape
            check_cell_count(sum(math.prod(shape) for _, shape, _ in whosmat(file)), name)
        file.seek(0)
        values = dict(_iterate_fields(loadmat(file, simplify_cells=True)))
        check_cell_count(sum(math.prod(getattr(value, "shape", ())) for value in values.values()), name)
        arrays = {
            key: value.toarray() if issparse(value) else value
            for key, value in values.items()
            if issparse(value) or _is_plain_array(value)
        }
    unreadable_keys = [key for key, value in values.items() if key not in arrays and not np.isscalar(value)]
    return arrays, [key.replace(FIELD_SEPARATOR, ".") for key in unreadable_keys]


def load_variables(content: bytes, name: str) -> Variables:
    """Run `parse_variables` in a child process. Raises ValueError if that process fails."""
    command = [sys.executable, "-P", "-m", __name__]  # -P keeps the current directory out of sys.path
    process = subprocess.run(command, input=pickle.dumps((content, name)), capture_output=True, check=False)
    if process.returncode:
        raise ValueError("its structure is invalid")
    result: Variables | InputError = pickle.loads(process.stdout)
    if isinstance(result, InputError):
        raise result
    return result


if __name__ == "__main__":
    try:
        pickle.dump(parse_variables(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    except InputError as error:
        pickle.dump(error, sys.stdout.buffer)
