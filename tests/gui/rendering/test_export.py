import io
import re
import statistics
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
import resvg_py
from driver import get_pixels
from numpy.lib.stride_tricks import sliding_window_view
from oracles import MARKUP_NAMES, build_scene, compute_log_joint, decide_by_scipy, get_pixel_centres
from PIL import Image
from pytest import approx
from scipy import ndimage, special, stats

from quadrica.gui.rendering.export import FORMATS, build_figure, export_figure, render_image
from quadrica.model import InputError
from quadrica.model.data.origin import Origin
from quadrica.model.document import edits
from quadrica.model.document.edits import replace_rows
from quadrica.model.document.sampling import sample_scene
from quadrica.model.document.view import CAMERA_PLOTS
from quadrica.model.geometry.viewport import ViewLimits
from quadrica.model.io.scenes.examples import EXAMPLES, load_example
from quadrica.model.plots.registry import PLOT_TYPES, create_plot
from quadrica.model.plotting.artists import Label
from quadrica.model.plotting.page import Page, build_page

SMALL, SVG = build_page("slide", (960, 640)), "{http://www.w3.org/2000/svg}"
CASE5 = load_example("case5")


@pytest.fixture
def draw(tmp_path):
    def draw(scene, kind, page=SMALL, bare=False, title="", **view):
        path = tmp_path / f"figure.{kind}"
        export_figure(
            replace(scene, view=replace(scene.view, **view)), replace(page, title=title, is_bare=bare), path
        )
        return path

    return draw


def render_file(path, page=SMALL):
    """(height, width, 3), by renderers other than Qt's."""
    if path.suffix == ".pdf":
        image = pypdfium2.PdfDocument(path.read_bytes())[0].render(scale=page.dpi / 72).to_pil()
    elif path.suffix == ".svg":
        image = Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg_path=str(path), dpi=page.dpi)))
    else:
        image = Image.open(path)
    return np.array(image.convert("RGB").resize((page.width, page.height)), float)


def compute_window_range(planes):
    """Return the maximum minus the minimum of each 5×5 window of `planes` (3, height, width)."""
    low = high = np.pad(planes, [(0, 0), (2, 2), (2, 2)], "symmetric")
    for axis in (1, 2):  # ten times as fast as ndimage's maximum_filter and minimum_filter
        low = np.moveaxis(sliding_window_view(low, 5, axis), -1, 0).min(axis=0)
        high = np.moveaxis(sliding_window_view(high, 5, axis), -1, 0).max(axis=0)
    return high - low


def assert_same_picture(actual, expected, max_mean_difference=np.inf):
    """Compare edges loosely, as renderers smooth them differently, and flat areas to within rounding."""
    actual, expected = (np.moveaxis(image, 2, 0).astype(np.int16, order="C") for image in (actual, expected))
    smoothed_difference = np.abs(ndimage.uniform_filter(actual - expected, (1, 5, 5), float))
    assert (smoothed_difference.max(axis=0) > 45).mean() < 0.003
    assert smoothed_difference.mean() < max_mean_difference
    is_flat = compute_window_range(expected).max(axis=0) <= 4
    assert is_flat.mean() > 0.2
    assert (np.abs(actual - expected).max(axis=0)[is_flat] > 4).mean() < 0.001


def list_svg_texts(path):
    return [item.text for item in ElementTree.parse(path).iter(f"{SVG}text")]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_agrees_in_every_format(draw, name):
    png, *vectors = (render_file(draw(load_example(name), kind)) for kind in FORMATS)
    assert png.std() > 10
    for vector in vectors:
        assert_same_picture(vector, png, max_mean_difference=1.5)


@pytest.mark.parametrize(
    ("name", "preset", "view"),
    [
        ("numerical", "slide", {"projection": "marginal"}),
        ("hypersphere", "slide", {"projection": "fisher"}),
        ("case5", "slide", {"shade": "posterior", "distances": True}),
        ("numerical", "paper", {"shade": "density"}),
        ("two-thresholds", "grey", {"shade": "posterior"}),
        ("rules-disagree", "grey", {}),
    ],
)
def test_other_views_agree_in_every_format(draw, name, preset, view):
    page, scene = (
        build_page(preset, (960, 640), dpi=144),
        edits.set_priors(edits.pin_boundary(load_example(name)), [0.7, None, None]),
    )
    png, *vectors = (render_file(draw(scene, kind, page, **view)) for kind in FORMATS)
    for vector in vectors:
        assert_same_picture(vector, png)


@pytest.mark.parametrize(
    ("row_count", "view"), [(0, {}), (0, {"compare": "linear", "shade": "posterior"}), (200, {}), (900, {})]
)
def test_the_screen_and_an_export_are_the_same_picture(app, row_count, view):
    scene = sample_scene(CASE5, row_count, 0) if row_count else CASE5
    app.open_scene(replace(scene, view=replace(scene.view, point=None, **view)))
    screen = get_pixels(app.plot.viewport().grab().toImage())
    figure = build_figure([app.plot.axes.plot], Page("slide", *app.plot.axes.bounds[2:], 96))
    assert_same_picture(screen, get_pixels(render_image(figure)))


@pytest.mark.parametrize("plot", PLOT_TYPES)
@pytest.mark.parametrize("preset", ["slide", "grey"])
def test_every_plot_type_agrees_in_every_format(draw, plot, preset):
    page, scene = (
        build_page(preset, (960, 640), dpi=144),
        edits.set_rule(
            load_example("numerical" if plot in CAMERA_PLOTS else "two-thresholds"), reject_cost=0.3
        ),
    )
    scene = sample_scene(scene, 60, 0) if plot == "chi-squared" else scene
    scene = sample_scene(edits.add_features(scene, 2), 60, 0) if plot == "pairs" else scene
    png, *vectors = (render_file(draw(scene, kind, page, plot=plot)) for kind in FORMATS)
    assert png.std() > 10
    assert preset != "grey" or np.ptp(png, axis=2).max() == 0
    for vector in vectors:
        assert_same_picture(vector, png)


def test_a_bare_reject_region_is_one_more_flat_colour(draw):
    scene, limits = edits.set_rule(CASE5, reject_cost=0.2), ViewLimits(-2, 9, -3, 10)
    image = render_file(
        draw(scene, "png", bare=True, layers=frozenset({"regions"}), limits=limits, equal_axes=False)
    )
    posteriors = special.softmax(
        compute_log_joint(scene.classifier, get_pixel_centres(limits, (960, 640))), axis=1
    )
    is_rejected = (posteriors.max(axis=1) < 0.8).reshape(640, 960)[::-1]
    assert ((image == image[is_rejected][0]).all(axis=2) == is_rejected).all()


def test_a_plot_that_does_not_apply_is_refused_with_the_reason(draw):
    with pytest.raises(InputError, match="2 classes only"):
        draw(CASE5, "png", plot="scores")


def lay_out(page, **view):
    """Return the axes of case 5 on `page`."""
    return build_figure(
        [create_plot("regions", CASE5, replace(CASE5.view, **view), page.get_style(False))], page
    ).axes[0]


@pytest.mark.parametrize("kind", FORMATS)
def test_bare_regions_are_flat_exact_and_without_seams(draw, kind):
    view = ViewLimits(-9, 12, -6, 14)
    image = render_file(
        draw(CASE5, kind, bare=True, layers=frozenset({"regions"}), limits=view, equal_axes=False)
    )
    decisions = decide_by_scipy(CASE5.classifier, get_pixel_centres(view, (960, 640))).reshape(640, 960)[::-1]
    for k in range(3):
        item = decisions == k if kind == "png" else ndimage.binary_erosion(decisions == k, iterations=2)
        assert np.ptp(image[item], axis=0).max() <= (0 if kind == "png" else 2)


@pytest.mark.parametrize("shade", ["posterior", "density"])
def test_shading_follows_its_quantity(draw, shade):
    view, scene = ViewLimits(-3, 1.9, -0.01, 0.01), build_scene([[0, 0], [4, 0]])
    red = render_file(
        draw(
            scene, "png", bare=True, layers=frozenset({"regions"}), limits=view, equal_axes=False, shade=shade
        )
    )[320, :, 0]
    x = get_pixel_centres(view, (960, 1))[:, 0]
    expected = 2 * stats.logistic.cdf(8 - 4 * x) - 1 if shade == "posterior" else np.exp(-(x**2) / 4)
    assert np.median(np.abs((255 - red) / (0.48 * (255 - 0x1B)) - expected)) < 0.01


def test_vectors_are_small_with_real_text_and_no_bitmap(draw):
    svg, pdf = (draw(CASE5, kind, build_page("paper")) for kind in ("svg", "pdf"))
    assert max(svg.stat().st_size, pdf.stat().st_size) < 300_000
    assert (
        b"<image" in svg.read_bytes(),
        b"/Subtype /Image" in pdf.read_bytes(),
        b"/FontFile" in pdf.read_bytes(),
    ) == (False, False, True)
    page = pypdfium2.PdfDocument(pdf)[0]
    assert page.get_width() == approx(12 / 2.54 * 72, abs=0.5)
    root = ElementTree.parse(svg).getroot()
    size = next(float(item.get("font-size")) for item in root.iter(f"{SVG}text") if item.text == "x1")
    assert (root.get("width")[:3], size / 300 * 72) == ("119", approx(9, abs=0.15))


@pytest.mark.parametrize(("rows", "bitmap"), [(3_000, False), (30_000, True)])
def test_only_very_many_rows_become_a_bitmap(draw, rows, bitmap):
    scene = sample_scene(CASE5, rows, 0)
    assert (b"<image" in draw(scene, "svg").read_bytes()) == bitmap


def test_a_png_records_its_resolution(draw):
    image = Image.open(draw(CASE5, "png", build_page("paper", (10, 8), "cm", 254)))
    assert (image.size, image.info["dpi"]) == ((1000, 800), approx((254, 254), abs=0.1))


def test_awkward_names_appear_as_typed(draw):
    scene = build_scene([[3 * k, k % 2] for k in range(6)], names=MARKUP_NAMES, features=MARKUP_NAMES[2:4])
    assert {*MARKUP_NAMES, 'a < b & font-family="c"'} <= set(
        list_svg_texts(draw(scene, "svg", title='a < b & font-family="c"'))
    )
    text = pypdfium2.PdfDocument(draw(scene, "pdf"))[0].get_textpage().get_text_range()
    assert all(name in text for name in MARKUP_NAMES)


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e9, 1), (0, 1e-6), (-5e7, 1e7)])
def test_tick_labels_sit_at_their_true_coordinates(draw, shift, scale):
    scene = build_scene(np.array([[0, 0], [4, 0]]) * scale + shift, [np.eye(2) * scale**2] * 2)
    layers = frozenset({"boundaries"})
    page = pypdfium2.PdfDocument(draw(scene, "pdf", layers=layers))[0].get_textpage()
    row = []
    for word in re.finditer(r"(?<!\w)(−\s*)?\d[−\d.e]*", page.get_text_range()):
        first, last = (page.get_charbox(k, loose=True) for k in (word.start(), word.end() - 1))
        row.append(
            (round(first[1]), first[0] + last[2], float("".join(word[0].split()).replace("−", "-")))
        )  # 2 px to a point
    level = statistics.mode(height for height, _, _ in row)
    row = [(position, (value - shift) / scale) for height, position, value in row if height == level]
    positions, values = np.transpose(row)
    line = np.polyfit(values, positions, 1)
    assert (len(row) >= 3, np.polyval(line, values)) == (True, approx(positions, abs=2))
    dark = render_file(draw(scene, "png", layers=layers))[200:400].mean(axis=(0, 2))
    assert dark.argmin() == approx(np.polyval(line, 2), abs=2)


def test_hiding_layers_keeps_the_axes():
    question, answer = lay_out(SMALL, layers=frozenset({"means"})), lay_out(SMALL)
    assert (question.area, question.viewport) == (answer.area, answer.viewport)


def test_grey_preset_has_no_colour_and_labels_every_component(draw):
    page, view = build_page("grey"), {"limits": ViewLimits(-20, 20, -12, 20), "equal_axes": False}
    assert np.ptp(render_file(draw(CASE5, "png", page, **view), page), axis=2).max() == 0
    axes = lay_out(page, layers=frozenset({"regions"}), **view)
    labels = [artist for artist in axes.plot.build_artists(axes.viewport) if isinstance(artist, Label)]
    decisions = decide_by_scipy(CASE5.classifier, get_pixel_centres(view["limits"], (400, 320))).reshape(
        320, 400
    )
    assert len(labels) == sum(ndimage.label(decisions == k, np.ones((3, 3)))[1] for k in range(3))
    positions = axes.viewport.to_data([label.candidates[0, :2] for label in labels])
    assert [label.text for label in labels] == [
        CASE5.names[k] for k in decide_by_scipy(CASE5.classifier, positions)
    ]


@pytest.mark.parametrize("character", ["\x01", "\x1b", "\udce9", "\uffff"])
def test_control_characters_leave_well_formed_files(draw, character):
    text = f"a{character}b"
    scene = build_scene([[0, 0], [4, 0]], names=[text, "B"], features=[text, "y"], title=text, note=text)
    scene = replace_rows(scene, replace(sample_scene(scene, 20, 0).rows, origin=Origin(text)))
    expected_title = ascii(text)[1:-1]
    assert expected_title in list_svg_texts(draw(scene, "svg", title=text))
    document = pypdfium2.PdfDocument(draw(scene, "pdf", title=text))
    assert document.get_metadata_value("Title") == expected_title


@pytest.mark.parametrize("title", ["כלב (1)", "(a) كلب [2]!", "dog (כלב) 1"])
def test_right_to_left_text_in_svg_matches_the_png(draw, title):
    page = build_page("paper", (960, 640), dpi=300)
    png, svg = (render_file(draw(CASE5, kind, page, title=title))[:65] for kind in ("png", "svg"))
    assert png.min() < 50
    assert np.abs(ndimage.uniform_filter(svg - png, (3, 3, 1))).max() < 130


def test_pdf_bitmap_is_lossless(draw):
    view = {"bare": True, "shade": "posterior", "layers": frozenset({"regions"})}
    document = pypdfium2.PdfDocument(draw(CASE5, "pdf", **view))
    (image,) = document[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    stored_pixels = np.array(image.get_bitmap().to_pil().convert("RGB"))
    assert np.array_equal(stored_pixels, render_file(draw(CASE5, "png", **view)))


def test_a_failed_export_leaves_the_file_as_it_was(draw, tmp_path):
    before = draw(CASE5, "png").read_bytes()
    with pytest.raises(InputError, match="no room"):
        draw(CASE5, "png", build_page("slide", (40, 30)))
    assert [item.read_bytes() for item in tmp_path.iterdir()] == [before]
