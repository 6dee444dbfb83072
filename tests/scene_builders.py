"""Helpers that build scenes and read the product's outputs."""

import json

import msgspec
import numpy as np

from quadrica.model.commands.report_output import build_report_output
from quadrica.model.data.dataset import Dataset
from quadrica.model.document.fitting import build_fitted_scene
from quadrica.model.estimation.estimator import Estimator
from quadrica.model.stats.cases import parse_case


def get_report_json(scene):
    """Return the output of `quadrica report --json` for `scene`."""
    return json.loads(msgspec.json.encode(build_report_output(scene), enc_hook=lambda array: array.tolist()))


def build_scene_from_arrays(X, y, case=5, **estimator):
    """Return the scene fitted to the rows `X` (n, d) with the class indices `y` (n,)."""
    data = Dataset(X, y.astype(np.uint8), np.arange(len(y), dtype=np.uint32), int(y.max()) + 1)
    names, features = (
        tuple(f"{noun} {index}" for index in range(count))
        for noun, count in (("class", data.class_count), ("feature", X.shape[1]))
    )
    return build_fitted_scene(data, names, features, parse_case(case), Estimator(**estimator))
