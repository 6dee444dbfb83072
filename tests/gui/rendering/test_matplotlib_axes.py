import io
import pickle

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy.stats import multivariate_normal

from quadrica import Classifier, InputError, make_scene, plot_scene
from quadrica.model.plots.registry import PLOT_TYPES

# The boundary of these is a circle of centre (−1/2, 0) and squared radius 9/4 + (9/4)·ln 9.
CIRCLE = Classifier([[0, 0], [4, 0]], [np.eye(2), 9 * np.eye(2)])
SCENES = dict.fromkeys(PLOT_TYPES, "circle") | {
    "pairs": "numerical",
    "space": "quadric",
    "likelihood": "threshold",
    "likelihood-ratio": "likelihood-ratio",
    "chi-squared": "heights",
}


@pytest.fixture
def ax():
    figure = Figure(layout="constrained")
    FigureCanvasAgg(figure)
    return figure.subplots()


def render_svg(ax):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(text := io.StringIO(), format="svg")
    return text.getvalue()


def render_png(ax):
    ax.figure.savefig(content := io.BytesIO(), format="png")
    return content.getvalue()


def read_pixels(ax, points):
    ax.figure.canvas.draw()
    x, y = ax.transData.transform(points).astype(int).T
    return np.asarray(ax.figure.canvas.buffer_rgba())[::-1][y, x, :3].astype(int)


@pytest.mark.parametrize("plot", PLOT_TYPES)
def test_every_plot_is_vectors_except_a_surface(ax, plot):
    assert plot_scene(SCENES[plot], plot, ax=ax) is ax
    assert sum(len(line.get_xdata()) for line in ax.lines) > 10
    assert ("<image" in render_svg(ax)) == (plot in ("surface", "space"))
    ax.set(xlim=(3, 2), ylim=(0.1, 50))
    ax.figure.canvas.draw()


def test_boundary_is_in_data_coordinates_and_has_its_true_shape(ax):
    plot_scene(CIRCLE, ax=ax, layers=["boundaries"])
    ax.figure.canvas.draw()
    (line,) = ax.lines
    points = line.get_xydata()[~np.isnan(line.get_xdata())]
    assert np.hypot(*(points - [-0.5, 0]).T) == pytest.approx(1.5 * np.sqrt(1 + np.log(9)), abs=0.01)
    width, height = np.ptp(ax.transData.transform(points), axis=0)
    assert width == pytest.approx(height, rel=0.01)


@pytest.mark.parametrize("shade", ["regions", "posterior"])
def test_regions_follow_later_limits(ax, shade):
    model = Classifier([[0, 0], [2, 3]], [np.eye(2), [[4, 1], [1, 1]]])
    plot_scene(model, ax=ax, layers=["regions"], shade=shade)
    ax.set(xlim=(-30, 10), ylim=(-8, 20))
    points = np.random.default_rng(0).uniform((-29, -7), (9, 19), (300, 2))
    first, second = (
        multivariate_normal(*pair).logpdf(points) for pair in zip(model.means, model.covariances)
    )
    is_clear = np.abs(first - second) > 4
    for _ in range(2):
        _, green, blue = read_pixels(ax, points).T
        assert ((blue > green) == (first > second))[is_clear].all()


def test_later_plot_and_user_artists_stay_on_top(ax):
    plot_scene(CIRCLE, ax=ax, layers=["regions"])
    plot_scene(CIRCLE.replace(priors=[0, 1]), ax=ax, layers=["regions"], view=(-3, 3, -3, 3), bare=True)
    ax.scatter([1], [1], c="red")
    ax.figure.set_layout_engine("none")
    for _ in range(2):
        (_, green, blue), marker = read_pixels(ax, [[0, 0], [1, 1]])
        assert green > blue
        assert marker.tolist() == [255, 0, 0]


def test_shared_axes_show_both_plots():
    left, right = Figure().subplots(1, 2, sharex=True, sharey=True)
    plot_scene(CIRCLE, ax=left)
    plot_scene(CIRCLE.replace(means=[[100, 50], [104, 50]]), ax=right)
    assert all(left.viewLim.contains(*mean) for mean in [(0, 0), (104, 50)])


def test_draw_that_retraces_equals_the_next_draw(ax):
    plot_scene(CIRCLE, ax=ax)
    ax.figure.set_layout_engine("none")
    ax.scatter(*np.mgrid[-5:9:0.3, -5:5:0.3], c="red")
    ax.set_xlim(-6, 12)
    assert render_png(ax) == render_png(ax)


def test_logarithmic_axis_has_the_values_as_coordinates(ax):
    plot_scene(Classifier([[0], [2]], [[[1]], [[1]]]), "likelihood-ratio", ax=ax, layers=["ellipses"])
    assert ax.get_yscale() == "log"
    x, y = ax.lines[-1].get_xydata().T
    assert np.log(y) == pytest.approx(2 * x - 2, abs=0.02)


def test_names_stay_literal_in_matplotlib_labels_and_legend(ax):
    names, features = ["_a", r"$\bad$"], ["$x^$", "y_1"]
    plot_scene(make_scene(CIRCLE, names=names, features=features), ax=ax, title="$^$")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == names
    assert [ax.get_xlabel(), ax.get_ylabel()] == features
    svg = render_svg(ax)
    assert all(f">{text}<" in svg for text in (*names, *features, "$^$"))


def test_user_legend_includes_the_classes(ax):
    plot_scene(CIRCLE, ax=ax)
    ax.plot([0], [0], label="mine")
    assert [text.get_text() for text in ax.legend().get_texts()] == ["ω1", "ω2", "mine"]


def test_slice_is_identified(ax):
    plot_scene("numerical", ax=ax, through=[0, 0, 0.5])
    assert "x3 = 0.5" in ax.get_legend().get_title().get_text()


def test_figure_can_be_pickled(ax):
    plot_scene(CIRCLE, ax=ax)
    assert "ω2" in render_svg(pickle.loads(pickle.dumps(ax.figure)).axes[0])


@pytest.mark.parametrize("options", [{"beside": "roc"}, {"size": "8cm"}, {"dpi": 300}])
def test_page_option_is_refused(ax, options):
    with pytest.raises(InputError, match="does not apply"):
        plot_scene(CIRCLE, ax=ax, **options)
