"""The markers on the selected rows."""

import numpy as np
import polars as pl
import pytest
from scene_builders import set_rows_excluded
from sklearn.datasets import load_breast_cancer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from quadrica import fit_table
from quadrica.gui.plot.row_picking import build_selected_rows
from quadrica.model.plots.projection_1d import ProjectionPlot

GAP_INDEX = 2


@pytest.mark.parametrize(("indices", "is_excluded"), [([GAP_INDEX], True), ([GAP_INDEX, 0], False)])
def test_imputed_row_is_marked_at_the_training_mean_whatever_else_is_selected(app, indices, is_excluded):
    table = pl.DataFrame(
        {
            "mass": [1.1, 2.3, 3.2, 1.7, 4.4, 5.9, 6.1, 4.8],
            "wing": [1.5, 2.5, None, 3.25, 6.5, 4.75, 7.5, 9.0],
            "kind": ["auk"] * 4 + ["gull"] * 4,
        }
    )
    scene = fit_table(table, label="kind", missing="impute")
    app.open_scene(set_rows_excluded(scene, np.array([GAP_INDEX]), is_excluded))
    app.store.select_rows(np.array(indices))
    points = app.plot.axes.viewport.to_data(build_selected_rows(app.plot)[0].points)
    assert points[points[:, 0].argmax()] == pytest.approx([3.2, 35 / 7])


def test_a_click_on_the_projection_selects_and_marks_a_row(app):
    X, y = load_breast_cancer(return_X_y=True)
    app.open_scene(fit_table(pl.DataFrame(X).with_columns(kind=y), label="kind"))
    plot, viewport = app.plot.axes.plot, app.plot.axes.viewport
    assert isinstance(plot, ProjectionPlot)
    index = LinearDiscriminantAnalysis().fit(X, y).decision_function(X).argmin()
    pixel = plot.locate_rows(X[[index]], plot.scene.data.labels[[index]], viewport)[0]
    app.click(viewport.to_data(pixel))
    assert app.store.selected_rows.tolist() == [index]
    assert build_selected_rows(app.plot)[0].points[0] == pytest.approx(pixel)
