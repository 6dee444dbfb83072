"""Helpers that build scenes and read the product's outputs."""

import json
from dataclasses import replace

import numpy as np

from quadrica.model.analysis.results import Results
from quadrica.model.data import splits
from quadrica.model.data.dataset import Dataset
from quadrica.model.data.origin import Origin
from quadrica.model.data.rows import create_rows
from quadrica.model.document.fitting import create_fitted_scene
from quadrica.model.document.row_edits import apply_rows
from quadrica.model.estimation.procedure import parse_procedure
from quadrica.model.reports.data.json_values import build_report_keys, encode_json


def get_report_json(scene):
    """Return the output of `quadrica report --json` for `scene`."""
    return json.loads(encode_json(build_report_keys(Results(scene))))


def build_scene_from_arrays(X, y, case=5, names=None, features=None, priors=None, **options):
    """Return the scene fitted to all columns of the rows `X` (n, d), with the class indices `y` (n,)."""
    data = Dataset(np.asarray(X, float), np.asarray(y, np.uint8), int(max(y)) + 1)
    names = names or [f"class {index}" for index in range(data.class_count)]
    features = features or [f"feature {index}" for index in range(data.values.shape[1])]
    options = {"divisor": "n-1", "pooling": 0, "shrinkage": 0, "select": None} | options
    procedure = replace(parse_procedure(case, **options), keeps_redundant=True)
    return create_fitted_scene(create_rows(data, features, Origin()), names, procedure, priors)


def set_rows_excluded(scene, indices, is_excluded):
    """Exclude or restore the rows `indices`, as the Rows tab does."""
    return apply_rows(scene, splits.set_excluded(scene.rows, indices, is_excluded))
