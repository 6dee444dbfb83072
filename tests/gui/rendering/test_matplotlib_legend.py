"""Plots in a panel of a matplotlib figure."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.datasets import load_iris

from quadrica import fit_table, plot_scene
from quadrica.model.errors import InputError


def test_legend_covers_little_of_a_small_panel():
    figure = Figure(figsize=(4, 4), layout="constrained")
    ax = plot_scene(
        fit_table(load_iris(as_frame=True).frame, label="target"), ax=figure.subplots(), projection="fisher"
    )
    FigureCanvasAgg(figure).draw()
    box = ax.get_legend().get_window_extent()
    assert box.width < ax.bbox.width
    assert box.height < 0.16 * ax.bbox.height
    rows = [line for line in ax.lines if line.get_linestyle() == "None" and len(line.get_xdata()) == 50]
    assert box.count_contains(ax.transData.transform(np.vstack([line.get_xydata() for line in rows]))) == 0


@pytest.mark.parametrize(("shape", "remedy"), [((1, 2), r"axes\[0\]"), ((2, 2), r"axes\[0, 0\]")])
def test_array_of_axes_is_refused_with_its_index(shape, remedy):
    with pytest.raises(InputError, match=remedy):
        plot_scene("case5", ax=Figure().subplots(*shape))
