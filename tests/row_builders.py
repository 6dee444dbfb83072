"""A table with a text id, two labels, a year, a positive feature and a feature with gaps."""

from dataclasses import dataclass

import numpy as np

ROW_COUNT = 90


@dataclass
class Birds:
    """`values` (n, 3) has the columns mass, wing and tail. Row i is on line i + 2."""

    path: object
    values: np.ndarray
    species: np.ndarray
    site: np.ndarray
    year: np.ndarray


def write_birds(path, seed=0):
    """Write the table to `path`. The first 6 rows lack a tail, and row 10 is an outlier."""
    generator, indices = np.random.default_rng(seed), np.arange(ROW_COUNT)
    values = generator.normal(size=(ROW_COUNT, 3)) + 1.3 * (indices % 3)[:, None] * [1, -1, 0.3]
    values[:, 0] = np.exp(values[:, 0] / 3)
    values[:6, 2], values[10, 1] = np.nan, 9
    species, site = np.array(["auk", "gull", "tern"])[indices % 3], np.array(["north", "south"])[indices % 2]
    birds = Birds(path, values.round(4), species, site, 2001 + indices // 15)
    lines = ["name,year,site,mass,wing,tail,species"] + [
        f"secret{index},{birds.year[index]},{site[index]},{','.join(map(str, row))},{species[index]}"
        for index, row in enumerate(birds.values.tolist())
    ]
    path.write_text("\n".join(lines).replace("nan", ""))
    return birds


def compute_posteriors(values, labels, points, priors=None):
    """Return the posteriors (m, K) at `points` of QDA with unbiased covariances, by SciPy."""
    from scipy.stats import multivariate_normal

    classes, counts = np.unique(labels, return_counts=True)
    densities = [
        multivariate_normal(values[labels == name].mean(axis=0), np.cov(values[labels == name].T)).pdf(points)
        for name in classes
    ]
    weighted = np.array(densities).reshape(len(classes), -1).T * (counts if priors is None else priors)
    return weighted / weighted.sum(axis=1, keepdims=True)
