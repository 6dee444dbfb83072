"""The parts that make the 2-D error integral fast: the normal tail, critical points and score pruning."""

import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import multivariate_normal

from quadrica.model import Classifier
from quadrica.model.metrics.critical_points import find_critical_ordinates
from quadrica.model.metrics.row_tracer import RowTracer
from quadrica.model.stats.normal import compute_normal_mass


def create_tracer(model, half_width=7.5):
    return RowTracer([model.get_rule().restrict(np.zeros(2), np.eye(2))], half_width)


@pytest.mark.parametrize(("limit", "tolerance"), [(1, 2e-15), (8, 3e-14), (37.4, 5e-13)])
def test_normal_mass_matches_scipy_in_both_tails(limit, tolerance):
    x = np.linspace(-limit, limit, 20_001)
    infinity = np.full(len(x), np.inf)
    np.testing.assert_allclose(compute_normal_mass(-infinity, x), ndtr(x), rtol=tolerance)
    np.testing.assert_allclose(compute_normal_mass(x, infinity), ndtr(-x), rtol=tolerance)


def test_normal_mass_of_special_intervals():
    masses = compute_normal_mass(np.array([-np.inf, -0.0, 40, np.nan]), np.array([np.inf, 0.0, 50, 1]))
    np.testing.assert_array_equal(masses, [1, 0, 0, np.nan])


def test_vertex_of_three_spherical_classes_is_their_circumcentre():
    means = [1, 0.7] + 2 * np.array([[np.cos(angle), np.sin(angle)] for angle in (0.3, 2, 4)])
    [(vertices, tangents)] = find_critical_ordinates(create_tracer(Classifier(means, [np.eye(2)] * 3)), 6)
    assert vertices == pytest.approx([0.7]) and not tangents.size


def test_tangent_rows_of_a_circular_boundary_are_one_radius_from_its_centre():
    model, radius = Classifier([[0.5, 1]] * 2, [np.eye(2), 4 * np.eye(2)]), np.sqrt(8 * np.log(4) / 3)
    [(vertices, tangents)] = find_critical_ordinates(create_tracer(model), 6)
    assert tangents == pytest.approx([1 - radius, 1 + radius]) and not vertices.size


def test_pruned_rows_have_the_regions_of_all_classes():
    generator = np.random.default_rng(0)
    means, roots = 5 * generator.normal(size=(24, 2)), generator.normal(size=(24, 2, 2))
    covariances = (roots @ roots.mT + 0.1 * np.eye(2)) * generator.choice([1, 1e-3], (24, 1, 1))
    ordinates = np.concatenate([np.linspace(-7.5, 7.5, 200), means[np.abs(means[:, 1]) < 7.5, 1]])
    [runs] = create_tracer(Classifier(means, covariances)).trace_each_plane(ordinates, 0.0)
    for x in (*np.linspace(-7.4, 7.4, 50), *means[np.abs(means[:, 0]) < 7.5, 0]):
        points = np.column_stack([np.full(len(ordinates), x), ordinates])
        expected = np.argmax(
            [multivariate_normal(*item).logpdf(points) for item in zip(means, covariances)], axis=0
        )
        assert np.array_equal(runs.label[(runs.start <= x) & (x < runs.stop)], expected)


def test_error_of_a_square_lattice_of_classes_matches_its_closed_form():
    means = 2.0 * np.array([(x, y) for x in range(5) for y in range(5)])
    rate = Classifier(means, [np.eye(2)] * 25).error()
    assert abs(rate.value - (1 - (1 - 1.6 * ndtr(-1)) ** 2)) < rate.uncertainty < 1e-8
