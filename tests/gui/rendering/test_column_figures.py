"""Figures at a journal's column width, laid out with real font metrics."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from oracles import build_scene
from scipy import stats

from quadrica import load_scene, plot_scene, save_scene
from quadrica.gui.rendering.application import use_qt
from quadrica.gui.rendering.export import build_figure, render_image
from quadrica.gui.rendering.fonts import measure_text
from quadrica.main import main
from quadrica.model.api.figure_options import apply_view_options, convert_page_options
from quadrica.model.geometry.viewport import ViewLimits
from quadrica.model.io.scenes.examples import load_example
from quadrica.model.plots.registry import create_view_plots
from quadrica.model.plotting.artists import Group, Polygons, Polylines, Text

CASE5 = load_example("case5")
LONG_NAMES = ("Iris versicolor (wild)", "Chinstrap penguin", "Malignant tumour, stage II")


@pytest.fixture(autouse=True)
def start_qt():
    with use_qt():
        yield


def create_figure(scene, size="8.5x7cm", preset="paper", ellipse_labels=False, **options):
    page = convert_page_options(preset=preset, size=size, ellipse_labels=ellipse_labels)
    scene = apply_view_options(load_example(scene) if isinstance(scene, str) else scene, **options)
    return build_figure(create_view_plots(scene, page.get_style(is_vector=True)), page)


def rename_classes(scene, names):
    return replace(scene, classes=tuple(replace(spec, name=name) for spec, name in zip(scene.classes, names)))


def list_legend_entries(figure):
    """Return the text and y of each entry."""
    groups = [item for item in figure.build_decorations() if isinstance(item, Group)]
    return [(group.artists[-1].text, group.offset[1]) for group in groups]


def list_content(figure, artist_type):
    return [item for item in figure.axes[0].build_content() if isinstance(item, artist_type)]


@pytest.mark.parametrize(
    ("scene", "options"),
    [
        ("case5", {}),
        ("case5", {"preset": "grey"}),
        ("case5", {"plot": "surface", "beside": "regions"}),
        (rename_classes(CASE5, LONG_NAMES), {}),
        ("case3", {"compare": "euclidean"}),
        ("hyperbola", {"sample": 300}),
        ("ellipse", {"plot": "roc", "compare": "euclidean"}),
        ("minimax", {"plot": "risk"}),
        ("ellipse", {"plot": "scores"}),
        ("learning-curve", {"plot": "learning-curve", "all_cases": True}),
        ("two-thresholds", {"plot": "likelihood-ratio"}),
    ],
)
def test_plot_keeps_most_of_the_page_under_at_most_two_legend_rows(scene, options):
    figure = create_figure(scene, **options)
    assert figure.list_problems() == []
    area = sum(axes.area.width * axes.area.height for axes in figure.axes)
    assert area > figure.page.width * figure.page.height / 2
    assert len({y for _, y in list_legend_entries(figure)}) <= 2


@pytest.mark.parametrize("size", ["8.5x7cm", "8.5x16cm", "18x6cm"])
@pytest.mark.parametrize("beside", [None, "roc", "pairs"])
def test_units_are_equally_long_on_every_page_shape(size, beside):
    figure = create_figure("circle", size, beside=beside)
    viewports = [figure.axes[0].viewport]
    if beside == "pairs":
        viewports += [panel.viewport for panel in figure.axes[1].plot.arrange_panels(figure.axes[1].viewport)]
    for viewport in viewports:
        x0, x1, y0, y1 = viewport.limits
        assert (x1 - x0) / viewport.width == pytest.approx((y1 - y0) / viewport.height)


def test_each_class_is_named_once_in_the_plot_or_in_the_shared_legend():
    short, long = (
        create_figure(scene, beside="surface") for scene in (CASE5, rename_classes(CASE5, LONG_NAMES))
    )
    assert list_legend_entries(short) == []
    assert {text.text for text in list_content(short, Text)} == {"ω1", "ω2", "ω3", "A"}
    assert tuple(text for text, _ in list_legend_entries(long)) == LONG_NAMES
    assert {text.text for text in list_content(long, Text)} == {"A"}


@pytest.mark.parametrize("layers", ["regions,legend", "ellipses,legend"])
def test_classes_keep_their_names_without_the_means(layers):
    assert {text.text for text in list_content(create_figure(CASE5, layers=layers), Text)} == {
        "ω1",
        "ω2",
        "ω3",
    }


@pytest.mark.parametrize("example", ["case5", "hyperbola"])
def test_labels_cover_no_row(example):
    figure = create_figure(example, sample=300)
    rows = np.vstack([markers.points for markers in list_content(figure, Group)[0].artists])
    labels = list_content(figure, Text)
    assert len(labels) >= 2
    for label in labels:
        half_size = measure_text(label.text, label.size, label.is_bold) / 2, 0.6 * label.size
        assert not (np.abs(rows - (label.x, label.y + 0.6 * label.size)) < half_size).all(axis=1).any()


@pytest.mark.parametrize(
    ("scene", "problem"),
    [
        (
            rename_classes(CASE5, [f"{name}, measured in the field" for name in LONG_NAMES]),
            "legend is too long",
        ),
        (replace(CASE5, features=("length of the petal " * 4 + "(mm)", "x2")), "is cut off"),
        (replace(CASE5, points=((4.0, 3.0),) * 12), "overlap"),
    ],
)
def test_figure_that_cannot_fit_names_the_cause(scene, problem, caplog, capsys, tmp_path):
    plot_scene(scene, preset="paper", size="8.5x7cm")
    save_scene(scene, source := tmp_path / "scene.json")
    path = tmp_path / "figure.pdf"
    assert main(["export", str(source), str(path), "--preset", "paper", "--size", "8.5x7cm"]) == 0
    for text in (caplog.text, capsys.readouterr().err):
        assert re.search(f"8.5×7.0 cm: .*{problem}", text)
    assert path.exists()


def test_crowded_rings_are_a_layer_and_never_black():
    scene = build_scene([[0, 0], [0.2, 0]])
    images = [
        render_image(create_figure(scene, sample=2000, layers=layers, size="800x800"))
        for layers in ("regions,data,rings", "regions,data")
    ]
    with_rings, without_rings = (np.array(image.constBits()).reshape(-1, 4)[:, :3] for image in images)
    is_changed = (with_rings != without_rings).any(axis=1) & (without_rings.min(axis=1) < 250)
    assert is_changed.sum() > 1000
    assert with_rings[is_changed].max(axis=1).min() > 90


@pytest.mark.parametrize(("layers", "expected_format"), [("regions,data,rings", 1), ("regions,data", 3)])
def test_only_hidden_rings_need_format_3(tmp_path, layers, expected_format):
    path = tmp_path / "scene.json"
    save_scene(apply_view_options(CASE5, layers=layers), path)
    content = json.loads(path.read_text())
    assert (content["format"], content["view"]["layers"]) == (expected_format, ["regions", "data"])
    assert load_scene(path).view.layers == set(layers.split(","))


@pytest.mark.parametrize("has_labels", [False, True])
def test_ellipse_labels_are_optional_in_both_back_ends(has_labels):
    options = {"ellipse_labels": True} if has_labels else {}
    texts = [text.text for text in list_content(create_figure(CASE5, "12cm", **options), Text)]
    ax = plot_scene(CASE5, ax=Figure().add_subplot(), **options)
    assert ("86%" in texts, "86%" in [text.get_text() for text in ax.texts]) == (has_labels, has_labels)


def test_learning_curve_shows_lda_qda_and_bayes():
    entries = list_legend_entries(create_figure("learning-curve", plot="learning-curve"))
    assert [text for text, _ in entries] == ["LDA", "QDA", "Bayes"]


def test_roc_has_a_grid_and_its_operating_point_in_the_legend():
    figure = create_figure(build_scene([[0], [2]]), plot="roc")
    expected = f"operating point ({stats.norm.sf(1):.4f}, {stats.norm.cdf(1):.4f})"
    assert expected in [text for text, _ in list_legend_entries(figure)]
    assert len(list_content(figure, Polylines)[0].lines) == 12  # 0, 0.2, …, 1 on both axes


def test_scores_crop_a_spike_to_show_the_errors():
    figure = create_figure("ellipse", plot="scores")
    heights = [np.ptp(area[:, 1]) for item in list_content(figure, Polygons) for area in item.polygons]
    assert min(heights) > 0.15 * figure.axes[0].area.height


def test_pairs_diagonal_has_the_weighted_densities():
    figure = create_figure(build_scene([[0, 0], [1, 1]], [np.eye(2), np.diag([4, 9])]), plot="pairs")
    heights = [np.ptp(item.polygons[0][:, 1]) for item in list_content(figure, Polygons)]
    assert (heights[0] / heights[1], heights[2] / heights[3]) == pytest.approx((2, 3), rel=0.02)


def test_junction_on_the_frame_leaves_no_dot():
    scene = build_scene([[-2, 0], [1, 3**0.5], [1, -(3**0.5)]])  # the three boundaries meet at the origin
    scene = replace(scene, view=replace(scene.view, limits=ViewLimits(-0.02, 5, -2, 2), equal_axes=False))
    boundary = list_content(create_figure(scene, layers="boundaries"), Polylines)[0]
    assert all(np.ptp(line[:, 0]) > 100 for line in boundary.lines)
    assert boundary.lines
