"""The sizes that the arrays inside the cells and structures of a MAT-file declare.

SciPy lists only the outermost shapes, and allocates a nested cell array before it reads any element.
"""

import math
import struct
import zlib

from ....limits import MAX_DECOMPRESSED_BYTES

HEADER_SIZE = 128
MATRIX_TYPE, COMPRESSED_TYPE = 14, 15
CONTAINER_CLASSES = (1, 2, 3)
"""Cell array, structure and object."""
NUMERIC_CLASSES = range(6, 16)
_CLASS_OFFSET, _SHAPE_OFFSET = 16, 32
"""From the tag of a matrix to its flags and to its dimensions."""


def _read_class(data: bytes, offset: int, byte_order: str) -> int:
    return int(struct.unpack_from(f"{byte_order}I", data, offset + _CLASS_OFFSET)[0] & 0xFF)


def _count_cells(data: bytes, offset: int, byte_order: str) -> int:
    cell_count = 0
    while offset + 8 <= len(data):
        data_type, size = struct.unpack_from(f"{byte_order}II", data, offset)
        if data_type >> 16:  # a small element, whose data are in its tag
            size = 0
        elif data_type == COMPRESSED_TYPE and size:
            compressed = memoryview(data)[offset + 8 : offset + 8 + size]
            head = zlib.decompressobj().decompress(compressed[:4096], _SHAPE_OFFSET)
            if len(head) == _SHAPE_OFFSET and _read_class(head, 0, byte_order) in CONTAINER_CLASSES:
                variable = zlib.decompressobj().decompress(compressed, MAX_DECOMPRESSED_BYTES)
                cell_count += _count_cells(variable, 0, byte_order)
        elif data_type == MATRIX_TYPE and size:
            array_class = _read_class(data, offset, byte_order)
            if array_class in CONTAINER_CLASSES or array_class in NUMERIC_CLASSES:
                (shape_size,) = struct.unpack_from(f"{byte_order}I", data, offset + _SHAPE_OFFSET - 4)
                shape = struct.unpack_from(
                    f"{byte_order}{min(shape_size // 4, 32)}I", data, offset + _SHAPE_OFFSET
                )
                cell_count += max(math.prod(shape) - 1, 0)  # its container has counted one
            size = 0 if array_class in CONTAINER_CLASSES else size  # its elements follow its tag
        else:
            size += -size % 8
        offset += 8 + size
    return cell_count


def count_nested_cells(content: bytes) -> int:
    """Return the elements that the version 5 to 7 MAT-file `content` declares, at any depth.

    Compressed numeric variables are not counted, since SciPy lists their shapes.
    """
    return _count_cells(content, HEADER_SIZE, "<" if content[126:HEADER_SIZE] == b"IM" else ">")
