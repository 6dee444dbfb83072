"""A minimal scene file, and accessors for its first mean."""

import json
import sys

import pytest

from quadrica.model.document import edits

SCENE_JSON = '{"classes": [{"mean": [%d], "covariance": [[1]]}, {"mean": [9], "covariance": [[1]]}]}'


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs XDG_DATA_HOME and byte file names")


def read_mean(path):
    return json.loads(path.read_bytes())["classes"][0]["mean"][0]


def get_mean(store):
    return store.scene.classes[0].mean[0]


def set_mean(store, x):
    store.apply_edit("Move mean", lambda scene: edits.set_mean(scene, 0, [x]))
