"""The surface and space plots, against densities from SciPy and plane geometry."""

import json
from dataclasses import replace

import numpy as np
import pytest
from oracles import build_scene
from scipy.optimize import brentq
from scipy.stats import multivariate_normal

from quadrica.model.errors import InputError
from quadrica.model.geometry.three_d.camera import Camera
from quadrica.model.geometry.three_d.ray_casting import Ellipsoid, Volume, compute_boundary_normals
from quadrica.model.geometry.three_d.sections import trace_sections
from quadrica.model.geometry.viewport import ViewLimits, Viewport
from quadrica.model.io.scenes.examples import EXAMPLES, load_example
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene
from quadrica.model.plots.registry import create_plot
from quadrica.model.plotting.artists import Image, Label, Markers, Polylines
from quadrica.model.plotting.style import Style

VIEWPORT = Viewport(ViewLimits(0, 1, 0, 1), 400, 360)


def draw_plot(name, scene, camera=None, is_draft=False, **view):
    """Return the plot, the view of its box, its artists, and the RGBA (height, width, 4) of its image."""
    view = replace(scene.view, cameras=frozendict({name: camera} if camera else {}), **view)
    plot = replace(create_plot(name, scene, view, Style(10)), is_draft=is_draft)
    box_view = plot.layout_box(VIEWPORT, lambda text, size, _: 0.6 * size * len(text)).view
    artists = plot.build_artists(VIEWPORT)
    (image,) = (artist for artist in artists if isinstance(artist, Image))
    return plot, box_view, artists, (image.pixels[..., None] >> np.array([16, 8, 0, 24])) & 255


def compute_densities(scene, points):
    model = scene.classifier
    parameters = zip(model.priors, model.means, model.covariances)
    return np.array(
        [prior * multivariate_normal(mean, matrix).pdf(points) for prior, mean, matrix in parameters]
    )


def test_camera_follows_the_matlab_convention():
    assert np.allclose(Camera(0, 90).basis, np.eye(3))
    assert np.allclose(Camera(90, 0).basis, [[0, 1, 0], [0, 0, 1], [1, 0, 0]])


@pytest.mark.parametrize("camera", [Camera(-35, 30), Camera(130, 12), Camera(0, 60), Camera(90, 90)])
def test_surface_shows_the_least_risk_at_the_first_point_that_each_ray_meets(camera):
    costs = [[0, 4], [1, 0]]
    scene = build_scene([[0, 0], [2, 1]], [np.eye(2), [[2, 0.5], [0.5, 0.6]]], costs=costs, reject_cost=0.45)
    scene = replace(
        scene,
        classes=tuple(
            replace(spec, colour=colour) for spec, colour in zip(scene.classes, ["#ff0000", "#0000ff"])
        ),
    )
    _, view, _, image = draw_plot("surface", scene, camera)
    pixels = np.random.default_rng(0).integers((400, 360), size=(1000, 2))
    world = (view.to_screen(pixels + 0.5) @ view.basis[:2])[:, None] + np.linspace(2, -2, 1500)[
        :, None
    ] * view.basis[2]
    points = view.box.centre + world * view.box.units
    densities = compute_densities(scene, points[..., :2])
    is_solid = (np.abs(world[..., :2]) <= view.box.half_sizes[:2]).all(axis=2) & (
        points[..., 2] <= densities.max(axis=0)
    )
    is_solid &= world[..., 2] >= -view.box.half_sizes[2] - 0.003
    first = densities[:, np.arange(len(pixels)), is_solid.argmax(axis=1)]
    expected = np.where(is_solid.any(axis=1), (first.T @ [[0, 4, 0.45], [1, 0, 0.45]]).argmin(axis=1), -1)
    red, _, blue, alpha = image[pixels[:, 1], pixels[:, 0]].T
    shown = np.select([alpha < 128, red > blue + 10, blue > red + 10], [-1, 0, 1], 2)
    assert set(expected) == {-1, 0, 1, 2}
    assert (shown == expected).mean() > 0.985


def test_a_peak_hides_the_mean_behind_it():
    scene = build_scene([[0, 0], [0, 5]], priors=[0.9, 0.1])
    for azimuth, is_hidden in ((0, True), (180, False)):
        artists = draw_plot("surface", scene, Camera(azimuth, 5))[2]
        (marker,) = (
            artist for artist in artists if isinstance(artist, Markers) and artist.symbol == "square"
        )
        assert (marker.opacity < 1) == is_hidden
        assert ("ω2 (hidden)" in [item.text for item in artists if isinstance(item, Label)]) == is_hidden


def test_a_mean_under_another_density_is_hidden_unless_the_surfaces_are_translucent():
    scene = build_scene([[0, 0], [0.3, 0]], priors=[0.8, 0.2])
    for translucent, expected in ((False, "ω2 (hidden)"), (True, "ω2")):
        artists = draw_plot("surface", scene, translucent=translucent)[2]
        assert expected in [item.text for item in artists if isinstance(item, Label)]


@pytest.mark.parametrize("is_draft", [False, True])
def test_translucent_surfaces_are_blended_with_the_higher_density_in_front(is_draft):
    scene = build_scene([[0, 0], [1, 0]])
    colours = ["#ff0000", "#0000ff"]
    scene = replace(scene, classes=tuple(replace(c, colour=x) for c, x in zip(scene.classes, colours)))
    _, view, _, image = draw_plot("surface", scene, Camera(0, 90), is_draft, translucent=True)
    x, y = view.to_pixels(view.box.to_world(np.array([[0, 0, 0], [1, 0, 0]]))).astype(int).T
    red, green, blue, alpha = image[y, x].T
    assert (red > blue).tolist() == [True, False]
    assert (np.minimum(red, blue) > green + 20).all()  # the lower surface shows through
    assert alpha == pytest.approx(255 * (1 - 0.4**2), abs=6)


@pytest.mark.parametrize("camera", [None, Camera(130, 12), Camera(20, 80)])
def test_a_peak_in_a_corner_of_the_floor_stays_in_the_image(camera):
    scene = build_scene([[-9, 9], [9, -9]], [0.05 * np.eye(2)] * 2)
    alpha = draw_plot("surface", scene, camera, limits=ViewLimits(-10, 10, -10, 10))[3][..., 3]
    assert alpha.any()
    assert not alpha[0].any()


def test_space_marks_a_slice_only_beside_it_and_has_a_grey_boundary():
    scene, layers = load_example("hyperellipsoid"), frozenset({"boundaries"})
    for beside in (None, "regions"):
        _, _, artists, image = draw_plot("space", scene, beside=beside, layers=layers)
        assert any(isinstance(item, Polylines) and item.dashes for item in artists) == bool(beside)
        assert image.any()
        assert np.ptp(image[..., :3], axis=2).max() == 0


@pytest.mark.parametrize("translucent", [False, True])
def test_a_class_with_prior_zero_has_its_mean_on_the_floor_and_no_surface(translucent):
    scene = build_scene([[0, -6], [-4, 3], [4, 3]], priors=[0, 0.5, 0.5])
    _, view, artists, image = draw_plot("surface", scene, Camera(0, 40), translucent=translucent)
    markers = {
        item.symbol: item.points[0] for item in artists if isinstance(item, Markers) and len(item.points)
    }
    expected = view.to_pixels(view.box.to_world(np.array([[0, -6, 0], [4, 3, 0.5 / (2 * np.pi)]])))
    assert np.allclose([markers["circle"], markers["triangle"]], expected, atol=0.5)
    x, y = expected[1].astype(int)
    assert image[y + 10, x, :3].argmax() == 0  # the third class is red


def test_examples_titled_3d_open_in_space():
    scenes = [scene for scene in map(load_example, EXAMPLES) if "3-D" in scene.title]
    assert {scene.view.plot for scene in scenes} == {"space"}


def test_numerical_example_has_its_plane_and_names_the_decision():
    plot, view, artists, _ = draw_plot("space", load_example("numerical"))
    curves = trace_sections(plot.subspace.restrict_rule(view.box), view.box.half_sizes, [(0, 0.3), (2, -1.0)])
    points = view.box.centre + np.vstack(curves) * view.box.units
    assert points.sum(axis=1) == pytest.approx(1.5 - np.log(2) / 4, abs=0.01)
    assert "A: ω2" in [artist.text for artist in artists if isinstance(artist, Label)]


def test_the_plane_covers_a_point_from_one_side_only():
    scene, layers = load_example("numerical"), frozenset({"boundaries"})
    for camera, is_covered in ((Camera(135, 35), False), (Camera(-45, -35), True)):
        plot, view, _, _ = draw_plot("space", scene, camera, layers=layers, projection="marginal")
        assert (plot.compute_transmittance(view, view.box.to_world(scene.point_array))[0] < 1) == is_covered


def test_spherical_boundary_has_the_radius_of_the_closed_form():
    scene = build_scene([[0, 0, 0], [0, 0, 0]], [np.eye(3), 4 * np.eye(3)])
    _, view, _, image = draw_plot("space", scene, layers=frozenset({"boundaries"}), projection="marginal")
    radius = np.sqrt(3 * np.log(4) / (1 - 1 / 4)) / view.box.units[0] * view.scale
    assert (image[..., 3] > 60).sum() == pytest.approx(np.pi * radius**2, rel=0.02)


def test_the_nearer_ellipsoid_dominates():
    spheres = [
        Ellipsoid(np.array([0, y, 0]), 4 * np.eye(3), np.eye(3)[index]) for index, y in enumerate((-0.5, 0.5))
    ]
    volume, ray = Volume((1, 1, 1), spheres, None, np.zeros((3, 1))), np.array([[0], [0], [-np.inf]])
    assert [volume.cast_rays(Camera(azimuth, 0).basis, ray)[:3].argmax() for azimuth in (0, 180)] == [0, 1]


def test_reject_boundary_is_normal_to_the_gradient_of_the_risk():
    scene = build_scene(
        [[0, 0, 0], [2, 1, 0], [0, 2, 1]], [np.eye(3), np.diag([2, 1, 0.5]), np.eye(3)], reject_cost=0.3
    )
    rule = scene.classifier.get_rule().restrict(np.zeros(3), np.eye(3))
    direction, steps = np.array([1, 0.7, 0.2]), 1e-5 * np.eye(3)

    def compute_risk_difference(points):
        return np.array([-0.3, 0.7, 0.7]) @ compute_densities(scene, points)

    point = direction * brentq(lambda t: compute_risk_difference(t * direction), -1, 2)
    expected = compute_risk_difference(point + steps) - compute_risk_difference(point - steps)
    normal = compute_boundary_normals(rule, point[:, None], np.array([0]), np.array([3]))[:, 0]
    assert abs(normal @ expected) == pytest.approx(
        np.linalg.norm(normal) * np.linalg.norm(expected), rel=1e-6
    )


@pytest.mark.parametrize(("name", "point"), [("surface", [1, None]), ("space", [1, None, 0.5])])
def test_a_missing_feature_is_a_dotted_line(name, point):
    artists = draw_plot(name, build_scene([[0] * len(point), [2] * len(point)], points=[point]))[2]
    assert any(
        isinstance(artist, Polylines) and artist.dashes == (0.1, 3.0) and artist.lines for artist in artists
    )


@pytest.mark.parametrize("name", ["surface", "space"])
def test_picture_is_independent_of_units(name):
    def draw_scaled(scales):
        matrices = [np.diag(scales**2 * variances) for variances in ([1, 2, 1], [2, 1, 0.5])]
        scene = build_scene([1e3 * scales, (1e3 + np.array([2, 1, 1])) * scales], matrices)
        return draw_plot(name, scene, Camera(-30, 25), equal_axes=False)[3]

    images = [draw_scaled(np.array(scales)) for scales in ([1.0, 1, 1], [1e6, 1, 1e-6])]
    coverages = [np.argwhere(image[..., 3]) for image in images]
    shapes = [
        len(pixels) / np.prod(np.ptp(pixels, axis=0)) for pixels in coverages
    ]  # tick labels move the box
    assert shapes[0] == pytest.approx(shapes[1], abs=0.02)


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_is_drawn_or_explained(example):
    scene = load_example(example)
    for name, feature_count in (("surface", 2), ("space", 3)):
        if len(scene.features) < feature_count:
            with pytest.raises(InputError, match=f"needs {feature_count} features"):
                draw_plot(name, scene)
        else:
            assert draw_plot(name, scene, is_draft=True)[3][..., 3].mean() > 1


@pytest.mark.parametrize("plot", ["regions", "surface"])
def test_camera_is_saved_whichever_plot_is_shown(plot):
    scene, cameras = load_example("case5"), frozendict(surface=Camera(10, 20))
    content = serialise_scene(replace(scene, view=replace(scene.view, plot=plot, cameras=cameras)))
    assert json.loads(content)["format"] == 2
    assert parse_scene(content.decode()).view.cameras == cameras
    with pytest.raises(InputError, match="-90 to 90"):
        build_scene([[0, 0], [1, 1]], view={"cameras": {"surface": [0, 91]}})
