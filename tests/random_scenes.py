"""Seeded random scenes and tables that combine every option of a scene file."""

import json
from contextlib import suppress

import numpy as np

from quadrica.model import InputError
from quadrica.model.document.view import LAYERS, PROJECTIONS, SHADES, SLIDE_PANELS
from quadrica.model.io.scenes.scene_file import parse_scene
from quadrica.model.plots.registry import PLOT_TYPES
from quadrica.model.rules.families import list_rule_names

MAX_RETRIES = 5
USER_TEXTS = [
    "Plain text",
    r"Where is $g_1(x) = g_2(x)$, if $\Sigma_i = \sigma^2 I$?",
    r"$\frac{1}{\sqrt{2\pi}} e^{-x^2/2}$ and $\begin{bmatrix} 1 & 0 \\ 0 & 2 \end{bmatrix}$",
    "First step\n\n- $\\hat\\mu_1$\n- $P(\\omega_2 \\mid x)$\n\nLast step",
    r"$\frac{1}$ $x^$ $}{$ $\left($ $\unknown$ $$",
    "From $5 to $10, <b>#[x]* _ @a // \\ `",
    "long " * 80,
]


def pick_item(random, options):
    options = list(options)
    return options[random.integers(len(options))] if options else None


def pick_subset(random, options, probability):
    return [option for option in options if random.random() < probability]


def _draw_classes(random, class_count, feature_count):
    """The means are small integers, so that coincident means and exact ties occur."""
    roots = random.integers(-1, 2, size=(class_count, feature_count, feature_count))
    return [
        {
            "mean": random.integers(-3, 4, feature_count).tolist(),
            "covariance": (root @ root.T + np.eye(feature_count)).tolist(),
            "prior": pick_item(random, [None] * 8 + [0, 0.01]) if index else None,
        }
        for index, root in enumerate(roots)
    ]


def _draw_decision_keys(random, class_count):
    costs = random.integers(1, 6, (class_count, class_count)) * (1 - np.eye(class_count))
    options = [{}, {"rule": pick_item(random, list_rule_names(class_count))}]
    options += [
        {"costs": costs.tolist()},
        {"reject_cost": 0.2},
        {"costs": costs.tolist(), "reject_cost": 0.6},
    ]
    if class_count == 2:
        criterion, value = pick_item(
            random, [("minimax", None), ("neyman-pearson", 0.05), ("threshold", 0.8)]
        )
        options.append({"operating_point": {"criterion": criterion, "value": value}})
    return {"case": int(random.integers(1, 6)), **pick_item(random, options)}


def _draw_candidate_keys(random):
    class_count, feature_count = pick_item(random, [2, 2, 2, 3, 4, 9]), pick_item(random, [1, 2, 2, 3, 8])
    keys = {"classes": _draw_classes(random, class_count, feature_count)}
    keys |= _draw_decision_keys(random, class_count)
    keys |= {
        key: pick_item(random, USER_TEXTS) for key in pick_subset(random, ["title", "note", "question"], 0.5)
    }
    keys["points"] = random.integers(-3, 4, (random.integers(3), feature_count)).tolist()
    if keys["points"] and feature_count > 1 and random.random() < 0.3:
        keys["points"][0][0] = None
    if random.random() < 0.5:
        classes = pick_item(random, [keys["classes"], _draw_classes(random, class_count, feature_count)])
        keys["pinned"] = {"classes": classes, **_draw_decision_keys(random, class_count)}
    keys["view"] = {
        "plot": pick_item(random, ["regions"] * 6 + ["projection", "surface", *PLOT_TYPES]),
        "beside": pick_item(random, [None] * 12 + ["projection", *PLOT_TYPES]),
        "layers": pick_subset(random, LAYERS, 0.9),
        "shade": pick_item(random, SHADES),
        "projection": pick_item(random, PROJECTIONS),
        "compare": pick_item(random, [None] * 12 + [*list_rule_names(class_count)]),
        "translucent": pick_item(random, [False, True]),
        "direction": pick_item(random, ["fisher", "means", 0, 135]),
        "panels": pick_subset(random, SLIDE_PANELS, 0.25),
    }
    return keys


def draw_scene_keys(random):
    """Return the JSON value of a valid scene file with 2 to 9 classes and 1 to 8 features."""
    for _ in range(MAX_RETRIES):
        with suppress(InputError):  # identical classes have no operating point
            parse_scene(json.dumps(keys := _draw_candidate_keys(random)))
            return keys
    raise AssertionError(f"{MAX_RETRIES} consecutive random scenes were invalid")


def draw_scene(random):
    return parse_scene(json.dumps(draw_scene_keys(random)))


def draw_table_text(random, header_probability=0.5):
    """Return 30 tab-separated rows. A table with a header also has ids, groups, a text column and gaps."""
    values = random.normal(size=(30, random.integers(1, 7))).round(2)
    labels = "abc"[: random.integers(2, 4)]
    rows = [[*map(str, row), labels[index % len(labels)]] for index, row in enumerate(values)]
    if random.random() < header_probability:
        gap_probability = pick_item(random, [0, 0.1, 0.7])
        for index, row in enumerate(rows):
            if random.random() < gap_probability:
                row[random.integers(values.shape[1])] = ""
            row[:0] = [f"r{index}", f"s{index // 3}", pick_item(random, ["north", "south", "west"])]
        rows.insert(0, ["id", "subject", "site", *(f"v{index}" for index in range(values.shape[1])), "class"])
    return "\n".join(map("\t".join, rows))
