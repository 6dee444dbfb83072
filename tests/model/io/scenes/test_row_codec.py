"""Scene files whose rows are written and read in chunks."""

import base64
import json

import numpy as np
import pytest

from quadrica.model import InputError, load
from quadrica.model.data.dataset import Dataset
from quadrica.model.data.origin import Origin
from quadrica.model.data.rows import create_rows
from quadrica.model.document.edits import replace_rows
from quadrica.model.io.scenes import scene_file
from quadrica.model.io.scenes.examples import load_example


def insert_pinned_rows(text):
    """Put other rows of the same size, in a pinned scene, before the scene's own."""
    keys = json.loads(text)
    zeros = base64.b64encode(bytes(len(base64.b64decode(keys["data"]["values"])))).decode()
    return json.dumps({"pinned": {**keys, "data": {**keys["data"], "values": zeros}}, **keys}).encode()


def save_rows(path, row_count=70_001, order="F"):
    values, rows = np.random.default_rng(0).normal(size=(row_count, 2)), np.arange(row_count)
    data = create_rows(
        Dataset(np.asarray(values, order=order), rows % 3, 3), ("x1", "x2"), Origin(), rows + 2
    )
    scene_file.save_scene(replace_rows(load_example("case5"), data), path)
    return values


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("row_count", [70_001, 6 * scene_file.BASE64_CHUNK_SIZE // 16])
def test_rows_round_trip_without_reading_the_whole_file(tmp_path, monkeypatch, row_count, order):
    values = save_rows(path := tmp_path / "scene.json", row_count, order)
    assert base64.b64decode(json.loads(path.read_bytes())["data"]["values"]) == values.T.tobytes()
    monkeypatch.delattr(scene_file, "read_bytes")
    assert np.array_equal(load(path).data.values, values)


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: text.replace("/", "\\/").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(json.loads(text), separators=(",", ":")).encode(),
        insert_pinned_rows,
    ],
)
def test_equivalent_json_has_the_same_rows(tmp_path, rewrite):
    values = save_rows(path := tmp_path / "scene.json")
    path.write_bytes(rewrite(path.read_text("utf-8")))
    assert np.array_equal(load(path).data.values, values)


def test_truncated_file_reports_the_position_of_the_error(tmp_path):
    save_rows(path := tmp_path / "scene.json")
    path.write_bytes(content := path.read_bytes()[:-4])
    with pytest.raises(json.JSONDecodeError) as expected:
        json.loads(content)
    with pytest.raises(InputError, match=f"line {expected.value.lineno}, column {expected.value.colno}"):
        load(path)
