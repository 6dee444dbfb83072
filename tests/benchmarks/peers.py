"""The same work done with scikit-learn, SciPy, pandas and matplotlib.

Run as a script, it saves the picture of case 5 to the file named, importing nothing of Quadrica.
"""

import sys

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.inspection import DecisionBoundaryDisplay

MEANS = np.array([[3, 2], [5, 4], [2, 5.0]])
COVARIANCES = np.array([[[1, -1], [-1, 2]], [[1, -1], [-1, 7]], [[0.5, 0.5], [0.5, 3]]])
VIEW = (-9, 17, -2, 10)

FIT = """
import sys, pandas
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
X = pandas.read_csv(sys.argv[1]); y = X.pop("label")
model = QuadraticDiscriminantAnalysis().fit(X, y)
"""
FIT_AND_SCORE = FIT + "print(model.score(X, y))"
CLASSIFY = (
    FIT
    + """
X = pandas.read_csv(sys.argv[2]); features = X[list("abcde")]
X["decision"] = model.predict(features); X[list(model.classes_)] = model.predict_proba(features)
X.to_csv(sys.argv[3], index=False)
"""
)


def fit_qda():
    random = np.random.default_rng(0)
    X = np.vstack([random.multivariate_normal(mean, own, 200) for mean, own in zip(MEANS, COVARIANCES)])
    return QuadraticDiscriminantAnalysis().fit(X, np.repeat([0, 1, 2], 200)), X


def _create_axes():
    figure = Figure(figsize=(19.2, 10.8), dpi=100)
    FigureCanvasAgg(figure)
    return figure.add_subplot()


def build_redraw_function(resolution, keep_axes=False):
    """A function that redraws the regions on one figure: on cleared axes, or swapping only the regions."""
    (model, X), axes = fit_qda(), _create_axes()

    def frame():
        shown = DecisionBoundaryDisplay.from_estimator(
            model, X, grid_resolution=resolution, response_method="predict", ax=axes
        )
        axes.figure.canvas.draw()
        shown.surface_.remove() if keep_axes else axes.clear()

    return frame


def compute_log_densities(means, covariances, points):
    return np.array([multivariate_normal(mean, own).logpdf(points) for mean, own in zip(means, covariances)])


def build_grid(view, size):
    return np.dstack(np.meshgrid(np.linspace(*view[:2], size[0]), np.linspace(*view[2:], size[1])))


def compute_regions(model, view, size):
    return compute_log_densities(model.means, model.covariances, build_grid(view, size)).argmax(axis=0)


def estimate_error(means, covariances, count):
    wrong = 0
    for k, (mean, own) in enumerate(zip(means, covariances)):
        points = multivariate_normal(mean, own).rvs(count, random_state=k)
        wrong += np.count_nonzero(compute_log_densities(means, covariances, points).argmax(axis=0) != k)
    return wrong / (count * len(means))


def _save_figure(axes, path):
    for k, (mean, own) in enumerate(zip(MEANS, COVARIANCES)):
        variances, vectors = np.linalg.eigh(own)
        angle = np.degrees(np.arctan2(vectors[1, 0], vectors[0, 0]))
        for radius in (1, 2):
            axes.add_patch(
                Ellipse(mean, *(2 * radius * np.sqrt(variances)), angle=angle, fill=False, color=f"C{k}")
            )
        axes.plot(*mean, "os^"[k], color=f"C{k}", label=f"ω{k + 1}")
    axes.plot(4, 3, "kx")
    axes.set(xlabel="x1", ylabel="x2")
    axes.legend()
    axes.figure.savefig(path)


def export_grid_figure(path, size):
    axes, points = _create_axes(), build_grid(VIEW, size)
    winners = compute_log_densities(MEANS, COVARIANCES, points).argmax(axis=0)
    axes.contourf(
        *points.transpose(2, 0, 1), winners, [-0.5, 0.5, 1.5, 2.5], colors=["C0", "C1", "C2"], alpha=0.25
    )
    axes.contour(*points.transpose(2, 0, 1), winners, [0.5, 1.5], colors="k")
    _save_figure(axes, path)


if __name__ == "__main__":
    picture = _create_axes()
    DecisionBoundaryDisplay.from_estimator(*fit_qda(), response_method="predict", ax=picture, alpha=0.25)
    _save_figure(picture, sys.argv[1])
