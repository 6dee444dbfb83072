"""The window keeps a sample consistent with its classes."""

import numpy as np
from pytest import approx

from quadrica.model.document.sampling import sample_scene


def test_changing_the_case_draws_the_sample_again_in_one_undo_step(app):
    app.open_scene(sampled := sample_scene(app.scene, (3_000,) * 3, 1))
    app.plot.setFocus()
    app.press_keys("1")
    variance = np.mean([spec.covariance.matrix.diagonal() for spec in sampled.classes])
    for index in range(3):
        covariance = np.cov(app.scene.data.values[app.scene.data.labels == index].T)
        assert covariance == approx(variance * np.eye(2), abs=0.1 * variance)
    app.press_keys("Ctrl+Z")
    assert app.scene.data is sampled.data
