"""Each size that a user controls is refused beyond its stated limit, before memory is allocated for it."""

import gzip
import io
import math
import os
import struct
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pytest
from document_helpers import SCENE_JSON
from scipy.io import savemat
from table_builders import CLEAN_HEADER, CLEAN_ROWS, build_sav, build_zip, parse_content

from quadrica.main import main
from quadrica.model import InputError
from quadrica.model.document import edits
from quadrica.model.io import files
from quadrica.model.io.scenes.decks import load_deck
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.io.scenes.scene_file import parse_scene
from quadrica.model.io.tables.readers import archives
from quadrica.model.plots.registry import create_plot
from quadrica.model.plotting.style import Style

HUGE = "9" * 400


@pytest.fixture(autouse=True)
def _working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("learning-curve line --repeats 10001", "limit of 10,000"),
        ("learning-curve line --repeats HUGE", "limit of 10,000"),
        ("learning-curve line --sizes " + ",".join(map(str, range(2, 53))), "limit of 50"),
        ("learning-curve line --sizes 1000000001", "from 1 to 1e9"),
        ("report line --sample 8333334", "limit of 50,000,000"),  # 2 classes × (2 features + 1 label)
        ("report line --sample HUGE", "limit of 50,000,000"),
        ("fit --points 1,2 --classes HUGE", "limit of 64"),
    ],
)
def test_option_beyond_its_limit_is_refused(capfd, command, message):
    assert main(command.replace("HUGE", HUGE).split()) == 2
    assert message in capfd.readouterr().err


def test_deeply_nested_pinned_scenes_keep_only_the_first():
    scene = parse_scene(((SCENE_JSON % 0)[:-1] + ', "pinned": ') * 1500 + "null" + "}" * 1500)
    assert (scene.pinned.names, scene.pinned.pinned) == (("ω1", "ω2"), None)


@pytest.mark.skipif(os.name == "nt", reason="NTFS would allocate the files, which are sparse elsewhere")
def test_total_size_of_a_deck_is_limited():
    for name in "ab":
        Path(f"{name}.json").touch()
        os.truncate(f"{name}.json", 500_000_001)
    with pytest.raises(InputError, match="1,000,000,002 bytes in a deck"):
        load_deck(Path())


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/zero")
def test_endless_file_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match="limit of 1,000 bytes"):
        files.read_bytes(Path("/dev/zero"))


def test_decompressed_size_of_gzip_is_limited(monkeypatch):
    monkeypatch.setattr(archives, "MAX_DECOMPRESSED_BYTES", 1000)
    with pytest.raises(InputError, match="limit of 1,000 bytes"):
        parse_content(gzip.compress(b"1,a\n" * 251))


def build_npy_header(data_type, shape):
    header = {"descr": data_type, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    return file.getvalue()


def build_oversized_zip():
    content = bytearray(build_zip({"table.csv": "1,a\n"}))
    struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, 500_000_001)
    return bytes(content)


def build_oversized_mat(variable, is_compressed):
    """Return a file in which the array of shape (3, 7) inside `variable` declares 15,000 × 15,000."""
    savemat(file := io.BytesIO(), {"X": variable})
    content = file.getvalue().replace(
        struct.pack("=4i", 5, 8, 3, 7), struct.pack("=4i", 5, 8, 15_000, 15_000)
    )
    compressed = zlib.compress(content[128:])
    return content[:128] + struct.pack("=II", 15, len(compressed)) + compressed if is_compressed else content


def build_oversized_sav():
    content = bytearray(build_sav(CLEAN_HEADER, CLEAN_ROWS))
    struct.pack_into("=i", content, 80, 20_000_000)  # the row count
    return bytes(content)


CELL_ARRAY = np.full((3, 7), 1.0, object)
OVERSIZED_FILES = {
    "zip": (build_oversized_zip, "limit of 500,000,000"),
    "npy": (lambda: build_npy_header("<f8", (10**12, 2)), "limit of 50,000,000"),
    "npy without rows": (lambda: build_npy_header("<f8", (0, 10**12)), "limit of 50,000,000"),
    "npy without columns": (lambda: build_npy_header("<f8", (10**7, 0)), r"shape \(10000000, 0\)"),
    "npy of long strings": (lambda: build_npy_header("<U50000000", (5, 2)), "too few bytes"),
    "npy of empty strings": (lambda: build_npy_header("<U0", (10**7, 2)), "too few bytes"),
    "npz": (
        lambda: build_zip(
            dict.fromkeys(["a.npy", "b.npy"], build_npy_header("|u1", (26 * 10**6,)) + bytes(26 * 10**6))
        ),
        "52,000,000 cells",
    ),
    "mat": (lambda: build_oversized_mat(np.ones((3, 7)), True), "limit of 50,000,000"),
    "mat field": (
        lambda: build_oversized_mat({"a": "text", "b": np.ones((3, 7))}, True),
        "limit of 50,000,000",
    ),
    "mat nested cells": (lambda: build_oversized_mat({"a": CELL_ARRAY}, False), "limit of 50,000,000"),
    "sav": (build_oversized_sav, "60,000,000 cells"),
}


@pytest.mark.parametrize("name", OVERSIZED_FILES)
def test_file_that_declares_a_huge_size_is_refused_without_allocating_it(name):
    build_content, message = OVERSIZED_FILES[name]
    content = build_content()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            parse_content(content)
        assert tracemalloc.get_traced_memory()[1] < 40_000_000
    finally:
        tracemalloc.stop()


def test_pairs_plot_of_many_features_has_15_panels():
    scene = edits.add_features(load_example("case5"), 254)
    assert math.comb(len(create_plot("pairs", scene, scene.view, Style(13)).shown_features), 2) == 15
