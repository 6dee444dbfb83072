"""Scenes as JSON files. docs/scene-format.md describes the keys."""

import binascii
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, cast

import msgspec
import numpy as np

from ...document.scene import Scene
from ...errors import InputError
from ...formatting import quote_text
from ...limits import MAX_FILE_BYTES
from ...progress import Progress, ignore_progress
from .codec import decode_scene, encode_scene
from .keys import (
    FORMATS,
    ClassKeys,
    SceneKeys,
    ViewKeys,
)
lazy from ..files import decode_text, open_atomic, read_bytes

BASE64_CHUNK_SIZE = 3 * 2**16
"""In decoded bytes. It is a multiple of 3, so that only the last chunk is padded."""
MAX_HEADER_SIZE = 2**20
"""The rows are streamed if they start within this many bytes of a larger file."""


def load(path: str | PathLike[str]) -> Scene:
    """Read the scene file `path`. The scene's `classifier` makes the decisions."""
    with suppress(OSError, ValueError):  # parsing the whole text gives the error its exact position
        if scene := _load_streaming(Path(path)):
            return scene
    text = decode_text(read_bytes(Path(path)), Path(path).name)
    try:
        return parse_scene(text)
    except InputError as error:
        raise error.with_context(Path(path).name) from None


def _load_streaming(path: Path) -> Scene | None:
    """Load a file of many rows without holding their text. Return None unless it has the saved layout."""
    if not MAX_HEADER_SIZE < (file_size := path.stat().st_size) <= MAX_FILE_BYTES:
        return None
    with path.open("rb") as file:
        header, marker, _ = file.read(MAX_HEADER_SIZE).partition(b'"values": "')
        if not marker:
            return None
        file.seek(len(header + marker))
        values = _read_base64_string(file, file_size)
        keys = _parse_keys((header + marker + file.read()).decode())
    if not keys.data or keys.data.values:  # the string that was cut out belongs to another key
        return None
    keys.data.values = cast(bytes, values)
    return decode_scene(keys)


def _read_base64_string(file: BinaryIO, file_size: int) -> memoryview:
    """Decode `file` up to the next quotation mark, and leave its position there."""
    buffer, size = np.empty(file_size * 3 // 4, np.uint8).data, 0
    while True:
        text, quote, remainder = file.read(BASE64_CHUNK_SIZE * 4 // 3).partition(b'"')
        chunk = binascii.a2b_base64(text, strict_mode=True)
        buffer[size : size + len(chunk)] = chunk
        size += len(chunk)
        if len(chunk) < BASE64_CHUNK_SIZE:
            file.seek(-len(quote + remainder), os.SEEK_CUR)
            return buffer[:size]


def save_scene(
    scene: Scene, path: Path, progress: Progress = ignore_progress, *, source_paths: Iterable[Path] = ()
) -> None:
    """Write `scene` to `path` atomically. With rows, the file is no more readable than `source_paths`."""
    with open_atomic(path, source_paths if scene.rows else ()) as file:
        file.writelines(_iterate_scene_chunks(scene))
        progress(1)


def parse_scene(text: str) -> Scene:
    """Parse and validate the JSON `text`."""
    return decode_scene(_parse_keys(text))


def _parse_keys(text: str) -> SceneKeys:
    try:
        document = json.loads(text, object_pairs_hook=_reject_duplicate_keys)
        if re.search(r"\\u[dD][89a-fA-F]", text):  # an unpaired surrogate cannot be saved as UTF-8
            document = json.loads(re.sub("[\ud800-\udfff]", " ", json.dumps(document, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        raise InputError(
            f"This is not valid JSON: {error.msg.lower()} at line {error.lineno}, column {error.colno}. "
            "Correct it there, or open a scene that Quadrica saved."
        ) from None
    except InputError:
        raise
    except RecursionError, ValueError:
        raise InputError("The JSON is nested too deeply or has too long a number to be a scene.") from None
    version = document.get("format") if isinstance(document, dict) else None
    if version not in (None, *FORMATS, *map(str, FORMATS)):
        raise InputError(
            f"The scene has format {version}, and this version reads formats 1 to {FORMATS[-1]}. "
            'Update Quadrica to open a newer scene, or omit "format" from your own.'
        )
    pinned = document.get("pinned") if isinstance(document, dict) else None
    if isinstance(pinned, dict):  # only one pinned scene is drawn, and deep nesting would exhaust the stack
        pinned.pop("pinned", None)
    try:
        return msgspec.convert(document, SceneKeys, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(_explain_validation_error(str(error), document)) from None


def _reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, value in pairs:
        if key in keys:
            raise InputError(f"The key {quote_text(key)} appears twice in one object. Keep one.")
        keys[key] = value
    return keys


def _explain_validation_error(message: str, document: Any) -> str:
    """Add the class name and the valid keys to the validation `message` for the JSON value `document`."""
    keys, context = SceneKeys.__struct_fields__, ""
    if match := re.search(r"`\$\.classes\[(\d+)\]", message):
        index = int(match[1])
        name = (
            document["classes"][index].get("name") if isinstance(document["classes"][index], dict) else None
        )
        keys, context = ClassKeys.__struct_fields__, f"Class {quote_text(str(name or f'ω{index + 1}'))}: "
    elif "`$.view" in message:
        keys = ViewKeys.__struct_fields__
    remedy = f"The keys here are: {', '.join(keys)}." if "unknown field" in message else "Correct that entry."
    return f"{context}{message.replace('`', chr(34)).replace(' - at', ' at').replace('$.', '')}. {remedy}"


def serialise_scene(scene: Scene) -> bytes:
    """Return JSON with a line for each key and each class, in which every float reads back exactly."""
    return b"".join(_iterate_scene_chunks(scene))


def _iterate_scene_chunks(scene: Scene) -> Iterator[bytes]:
    """Yield `serialise_scene(scene)` in parts, so that the text of many rows is never held in memory."""
    keys = msgspec.to_builtins(
        encode_scene(scene), builtin_types=[bytes, memoryview, np.ndarray], enc_hook=float
    )
    for index, (key, value) in enumerate(keys.items()):
        yield b"%s\n  %s: " % (b"," if index else b"{", _encode_line(key))
        if key == "classes":  # one at a time, so that a worker does not hold the GIL for long
            for class_index, item in enumerate(value):
                yield b"%s\n    %s" % (b"," if class_index else b"[", _encode_line(item))
            yield b"\n  ]"
        else:
            yield from _iterate_value_chunks(value)
    yield b"\n}\n"


def _encode_line(value: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value, enc_hook=np.ndarray.tolist), indent=0)


def _iterate_value_chunks(value: Any) -> Iterator[bytes]:
    """Yield `_encode_line(value)` in parts."""
    if isinstance(value, dict) and value:
        for index, (key, item) in enumerate(value.items()):
            yield b"%s%s: " % (b", " if index else b"{", _encode_line(key))
            yield from _iterate_value_chunks(item)
        yield b"}"
    elif isinstance(value, bytes | memoryview):
        yield b'"'
        for start in range(0, len(value), BASE64_CHUNK_SIZE):
            yield binascii.b2a_base64(value[start : start + BASE64_CHUNK_SIZE], newline=False)
        yield b'"'
    else:
        yield _encode_line(value)
