"""Plots of a 0/1 feature: jitter, ticks, picking and dragging."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from matplotlib.figure import Figure
from PySide6.QtWidgets import QApplication

from quadrica import fit_table, plot_scene
from quadrica.gui.plot.row_picking import build_selected_rows, pick_row
from quadrica.model.plots.layers import rows as row_layer
from quadrica.model.plotting.artists import Group, Markers


def fit_students(features=("balance", "student"), **options):
    rng, labels = np.random.default_rng(0), np.arange(60) % 2
    table = pl.DataFrame(
        {
            "balance": rng.normal(labels),
            "student": 1.0 * (rng.random(60) < 0.3 + 0.4 * labels),
            "income": rng.normal(size=60),
            "label": np.array(["no", "yes"])[labels],
        }
    )
    return fit_table(table, label="label", features=list(features), **options)


def get_row_pixels(app):
    """Return the pixels of the rows' markers, class by class."""
    axes = app.plot.axes
    (group,) = (
        artist
        for artist in axes.plot.build_artists(axes.viewport)
        if isinstance(artist, Group) and artist.artists and isinstance(artist.artists[0], Markers)
    )
    return np.vstack([markers.points for markers in group.artists])


def test_rows_are_spread_along_the_discrete_axis_only(app):
    app.open_scene(fit_students())
    data, axes = app.scene.data, app.plot.axes
    offsets = axes.viewport.to_data(get_row_pixels(app)) - data.values[np.argsort(data.labels, stable=True)]
    assert offsets[:, 0] == pytest.approx(0, abs=1e-9)
    assert np.abs(offsets[:, 1]).max() < 0.2 and offsets[:, 1].std() > 0.05
    assert axes.viewport.limits[2:] == pytest.approx((-0.6, 1.6), abs=0.05)
    assert axes.plot.build_ticks(1, -0.6, 1.6, 8) == [(0, "0"), (1, "1")]


@pytest.mark.parametrize(
    ("plot", "features"),
    [
        ("regions", ["student"]),
        ("regions", ["balance", "student"]),
        ("pairs", ["balance", "student", "income"]),
    ],
)
def test_selected_rows_are_marked_where_they_are_drawn(app, plot, features):
    scene = fit_students(features, test_fraction=0.3)
    app.open_scene(replace(scene, view=replace(scene.view, plot=plot)))
    app.store.select_rows(scene.rows.fit_indices)
    marks = build_selected_rows(app.plot)[0].points
    assert np.sort(marks, axis=0) == pytest.approx(np.sort(get_row_pixels(app), axis=0))
    assert "Rows are jittered along student." in app.plot.axes.caption


def test_dragged_row_is_picked_at_its_marker_and_stays_on_a_level(app):
    app.open_scene(fit_students())
    values = app.scene.data.values
    points = app.plot.axes.viewport.to_data(get_row_pixels(app))[:30]
    index = np.abs(points[:, 1] - values[::2, 1]).argmax()
    row, start = 2 * index, points[index]
    assert pick_row(app.plot, app.plot.map_from_data(start)) == row
    app.store.set_painting(True)
    QApplication.processEvents()
    stop = np.add(start, (0.5, 0))
    app.drag(start, stop)
    assert app.scene.data.values[row, 0] == pytest.approx(values[row, 0] + 0.5, abs=0.03)
    assert np.array_equal(app.scene.data.values[:, 1], values[:, 1])
    app.drag(stop, (0, 0.9 - 0.8 * values[row, 1]))
    assert app.scene.data.values[row, 1] == 1 - values[row, 1]


@pytest.mark.parametrize("max_markers", [10, 1_000])
def test_picture_does_not_depend_on_the_block_size(monkeypatch, tmp_path, qapp, max_markers):
    monkeypatch.setattr(row_layer, "MAX_MARKERS", max_markers)
    plot_scene(fit_students()).save(tmp_path / "whole.png")
    monkeypatch.setattr(row_layer, "BLOCK_ROW_COUNT", 7)
    plot_scene(fit_students()).save(tmp_path / "blocks.png")
    assert (tmp_path / "whole.png").read_bytes() == (tmp_path / "blocks.png").read_bytes()


def test_matplotlib_axis_has_ticks_only_at_the_levels():
    ax = plot_scene(fit_students(), ax=Figure().add_subplot())
    assert ax.get_yticks().tolist() == [0, 1]
