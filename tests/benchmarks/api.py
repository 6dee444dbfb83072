"""The benchmarks of the Python API."""

from functools import partial

import numpy as np
import peers
import problems
from problems import CASE5
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from timing import compare_calls, print_row, print_section

from quadrica.model import Classifier, fit, load
from quadrica.model.document import edits
from quadrica.model.io.scenes.scene_file import save_scene


def benchmark_api(directory):
    print_section("Python")
    view, size = (-6, 10, -4, 8), (1920, 1080)
    for classes in (3, 10, 32):
        model = CASE5.classifier if classes == 3 else problems.build_random_scene(classes).classifier
        actual, reference = compare_calls(
            partial(model.regions, view, size), partial(peers.compute_regions, model, view, size)
        )
        print_row(
            f"`regions`, 1920×1080, {classes} classes", actual, "SciPy on the grid", reference, faster=150
        )
        small, large = compare_calls(*(partial(model.regions, view, item) for item in (size, (3840, 2160))))
        print_row("Four times the pixels", large, "1920×1080", small, within=3)
    for name, model, points, goal in (
        ("case 5, to 1e-7", CASE5.classifier, 100_000, 2),
        (
            "case 5 with general costs, to 1e-5",
            edits.set_costs(CASE5, problems.GENERAL_COSTS).classifier,
            1_000_000,
            2,
        ),
        ("32 classes, to 1e-7", problems.build_random_scene(32).classifier, 100_000, 2),
        ("2 classes, 10 features, exact", problems.build_random_scene(2, 10).classifier, 100_000, 10),
        ("2 classes, 100 features, exact", problems.build_random_scene(2, 100).classifier, 20_000, 10),
        ("2 classes, 256 features, exact", problems.build_random_scene(2, 256).classifier, 20_000, 10),
        ("3 classes, 5 features, sampled", problems.build_random_scene(3, 5).classifier, 500_000, 2),
    ):
        actual, reference = compare_calls(
            model.error, partial(peers.estimate_error, model.means, model.covariances, points)
        )
        print_row(f"`error`: {name}", actual, f"SciPy, {points:,} points a class", reference, faster=goal)
    for rows in (1_000, 100_000, 1_000_000):
        frame = problems.build_table(rows)
        y, X = frame.pop("label").to_numpy(str), np.ascontiguousarray(frame)
        actual, reference = fit(X, y), QuadraticDiscriminantAnalysis().fit(X, y)
        times = compare_calls(partial(fit, X, y), partial(reference.fit, X, y))
        print_row(f"`fit`, {rows:,} rows", times[0], "scikit-learn QDA", times[1], faster=2)
        for method in ("predict", "predict_proba"):
            times = compare_calls(*(partial(getattr(model, method), X) for model in (actual, reference)))
            print_row(f"`{method}`, {rows:,} rows", times[0], "scikit-learn QDA", times[1], faster=4)
    scenes = [problems.fit_sample(problems.build_random_scene(3, 5), rows) for rows in (100_000, 1_000_000)]
    paths = [directory / "small.json", directory / "large.json"]
    for name, calls in (
        ("Save", [partial(save_scene, scene, path) for scene, path in zip(scenes, paths)]),
        ("Load", [partial(load, path) for path in paths]),
    ):
        small, large = compare_calls(*calls)
        print_row(f"{name} a scene with 1,000,000 rows", large, "100,000 rows", small, within=12)
    print_row(
        "`Classifier`, 64 classes of 256 features",
        *compare_calls(partial(Classifier, np.eye(64, 256), [np.eye(256)] * 64)),
    )
