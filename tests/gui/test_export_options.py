"""`quadrica export` with seeded random options and scenes. `--fuzz N` runs N // 25 commands."""

import json

import numpy as np
from random_scenes import USER_TEXTS, draw_scene_keys, pick_item, pick_subset

from quadrica.main import main
from quadrica.model import load
from quadrica.model.document.view import CAMERA_PLOTS, PROJECTIONS, SHADES
from quadrica.model.plots.registry import PLOT_TYPES
from quadrica.model.rules.families import RULE_FAMILIES

FLAGS = ["no-answers", "equal-axes", "bare", "no-caption", "ellipse-labels"]
PLOT_OPTIONS = {
    "regions": ["--sample=20", "--fan"],
    "projection": ["--direction=means", "--direction=90"],
    "surface": ["--translucent", "--camera=0,0", "--camera=-400,20"],
    "space": ["--camera=30,90"],
    "chi-squared": ["--sample=20"],
    "learning-curve": ["--all-cases"],
}
OPTION_VALUES = {
    "beside": PLOT_TYPES,
    "title": USER_TEXTS,
    "view": ["-5,5,-5,5", "0,1e-6,0,1e-6", "1e6,2e6,0,1"],
    "camera": ["0,0"],
    "direction": ["0"],
    "layers": ["regions", "means,points", "data,rings,legend"],
    "shade": SHADES,
    "axes": ["x2,x1"],
    "projection": PROJECTIONS,
    "compare": RULE_FAMILIES,
    "rule": RULE_FAMILIES,
    "case": "12345",
    "sample": ["3", "20"],
    "reject-cost": ["0", "0.1"],
}
SIGNATURES = {"png": b"\x89PNG", "svg": b"<", "pdf": b"%PDF", "gif": b"GIF89a"}


def draw_arguments(random, directory):
    """Write scene files to `directory`, and return the input path, the output suffix and the options."""
    keys, suffix = draw_scene_keys(random), pick_item(random, [*SIGNATURES, "gif"])
    (input_path := directory / "scene.json").write_text(json.dumps(keys))
    if suffix == "pdf" and random.random() < 0.5:
        return directory, suffix, pick_subset(random, ["--exercises", "--no-answers"], 0.6)
    scene = load(input_path)
    plot_names = [name for name, plot_type in PLOT_TYPES.items() if plot_type.is_applicable(scene)]
    plot_name = pick_item(random, PLOT_TYPES if random.random() < 0.15 else plot_names)
    options = [
        f"--plot={plot_name}",
        *pick_subset(random, PLOT_OPTIONS.get(plot_name, []), 0.5),
        f"--preset={pick_item(random, ['slide', 'paper', 'grey'])}",
    ]
    options += [f"--size={pick_item(random, ['640x360', '8cm', '300x500', '6x3cm'])}", "--dpi=96"]
    options += [f"--{flag}" for flag in pick_subset(random, FLAGS, 0.1)]
    for name in pick_subset(random, OPTION_VALUES, 0.08):
        options.append(f"--{name}={pick_item(random, OPTION_VALUES[name])}")
    if suffix == "gif":
        moved_classes = [
            item | {"mean": random.normal(size=len(item["mean"])).tolist()} for item in keys["classes"]
        ]
        target_keys = draw_scene_keys(random) if random.random() < 0.2 else keys | {"classes": moved_classes}
        (target_path := directory / "target.json").write_text(json.dumps(target_keys))
        motion = ["--orbit"] if plot_name in CAMERA_PLOTS else []
        options += ["--frames=3", *pick_item(random, [motion, [f"--to={target_path}"]])]
    return input_path, suffix, options


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(metafunc.config.getoption("--fuzz") // 25))


def test_export_writes_a_file_or_reports_an_input_error(seed, tmp_path, capfd):
    random = np.random.default_rng(seed)
    (input_directory := tmp_path / "deck").mkdir()
    input_path, suffix, options = draw_arguments(random, input_directory)
    output_path = tmp_path / f"figure.{suffix}"
    status = main(["export", str(input_path), str(output_path), *options])
    message = capfd.readouterr().err
    print(f"Status {status}:", suffix, *options, message)
    assert "Traceback" not in message
    if status == 0:
        assert output_path.read_bytes().startswith(SIGNATURES[suffix])
    else:
        assert (status, output_path.exists(), "quadrica: " in message) == (2, False, True)
