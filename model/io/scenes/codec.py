"""Conversion between a scene and the keys of its file."""

from dataclasses import replace
from typing import cast, get_args

import numpy as np

from ...arrays import as_finite_array
from ...classifier_inputs import check_class_count, generate_names
from ...document import edits
from ...document.palette import MARKERS, find_unused_style
from ...document.scene import ClassSpec, Scene, validate_names
from ...document.view import CAMERA_PLOTS, LAYERS, PROJECTIONS, SHADES, SLIDE_PANELS, View
from ...errors import InputError
from ...formatting import quote_text
from ...geometry.projection import compute_fisher_directions, compute_grand_mean
from ...geometry.three_d.camera import validate_camera
from ...geometry.viewport import ViewLimits, validate_view_limits
from ...limits import MAX_FEATURES, check_limit
from ...rules.families import parse_rule_name
from ...rules.spec import Criterion, OperatingPoint, RuleSpec, validate_costs
from ...stats.cases import parse_case
from ...stats.covariance import validate_covariance
from ...validation import find_name, parse_keyword
from .keys import ClassKeys, OperatingPointKeys, SceneKeys, ViewKeys, find_format
from .row_codec import decode_rows, encode_rows

_LISTED_LAYERS = tuple(layer for layer in LAYERS if layer != "rings")
"""The rings have a key of their own, because formats 1 and 2 show them without listing them."""


def decode_scene(keys: SceneKeys) -> Scene:
    """Validate `keys` and return their scene."""
    check_class_count(len(keys.classes))
    feature_count = len(keys.features or keys.classes[0].mean)
    check_limit(feature_count, MAX_FEATURES, "features")
    if not feature_count:
        raise InputError("The first class has an empty mean. Give it a number for each feature.")
    features = validate_names(keys.features or generate_names("x", feature_count), "feature")
    names = validate_names([item.name or f"ω{index + 1}" for index, item in enumerate(keys.classes)], "class")
    classes, colours = [], [(item.colour or "").lower() for item in keys.classes]
    for name, item in zip(names, keys.classes):
        colour, marker = find_unused_style(colours)
        colours.append(item.colour or colour)
        if item.prior is not None:
            as_finite_array(item.prior, f"The prior of {quote_text(name)}")
        spec = ClassSpec(
            name,
            edits.validate_point(item.mean, feature_count, f"The mean of {quote_text(name)}"),
            validate_covariance(item.covariance, feature_count, f"The covariance of {quote_text(name)}"),
            item.prior,
            item.colour or colour,
            parse_keyword(item.marker or marker, MARKERS, "marker"),
            item.weight,
        )
        classes.append(spec)
    rule = RuleSpec(
        parse_rule_name(keys.rule or "bayes"),
        reject_cost=keys.reject_cost,
        operating_point=_decode_operating_point(keys.operating_point) if keys.operating_point else None,
    ).with_costs(None if keys.costs is None else validate_costs(keys.costs, names))
    rows, fit = decode_rows(keys, features)
    scene = Scene(
        features,
        tuple(classes),
        parse_case("full" if keys.case is None else keys.case),
        rule if keys.positive is None else rule.with_positive_class(keys.positive, names),
        rows=rows,
        fit=fit,
        pinned=replace(decode_scene(keys.pinned), view=View()) if keys.pinned else None,
        title=keys.title,
        note=keys.note,
        question=keys.question or "",
    )
    scene = edits.add_points(scene, keys.points)
    view = _decode_view(keys.view or ViewKeys(), features).restrict_to_sizes(feature_count, len(scene.points))
    view = view if scene.has_sample else replace(view, estimate=False, fan=False)
    return replace(scene, view=replace(view, limits=_shift_fisher_limits(scene, view, -1)))


def _shift_fisher_limits(scene: Scene, view: View, sign: int) -> ViewLimits | None:
    """Add `sign` times the grand mean to the limits of a Fisher plane, which a file holds uncentred."""
    if view.limits is None or view.projection != "fisher" or len(scene.features) < 3:
        return view.limits
    classes = scene.classifier.classes
    offset = compute_fisher_directions(classes) @ compute_grand_mean(classes)
    return ViewLimits(*(np.array(view.limits) + sign * offset.repeat(2)).tolist())


def _decode_operating_point(keys: OperatingPointKeys) -> OperatingPoint | None:
    criterion = parse_keyword(keys.criterion, ("bayes", *get_args(Criterion.__value__)), "criterion")
    return None if criterion == "bayes" else OperatingPoint(cast(Criterion, criterion), keys.value)


def _decode_view(keys: ViewKeys, features: tuple[str, ...]) -> View:
    first, second = (find_name(name, features, "feature") for name in keys.axes) if keys.axes else (0, 1)
    layers = [*(_LISTED_LAYERS if keys.layers is None else keys.layers), *(["rings"] if keys.rings else [])]
    return View(
        None if keys.window is None else validate_view_limits(keys.window),
        keys.equal_axes,
        frozenset(parse_keyword(layer, LAYERS, "layer") for layer in layers),
        parse_keyword(keys.shade, SHADES, "shade"),
        parse_keyword(keys.projection, PROJECTIONS, "projection"),
        (first, second),
        None
        if keys.through is None
        else edits.validate_point(keys.through, len(features), "The slice's point"),
        None if keys.point is None else keys.point - 1,
        keys.compare and parse_rule_name(keys.compare),
        keys.distances,
        (keys.plot or "regions").lower(),
        keys.beside and keys.beside.lower(),
        keys.estimate,
        keys.fan,
        all_cases=keys.all_cases,
        cameras=frozendict(
            (parse_keyword(name, CAMERA_PLOTS, "plot with a camera"), validate_camera(values))
            for name, values in (keys.cameras or {}).items()
        ),
        third_axis=None if keys.third_axis is None else find_name(keys.third_axis, features, "feature"),
        translucent=keys.translucent,
        direction="fisher" if keys.direction is None else keys.direction,
        panels=frozenset(parse_keyword(panel, SLIDE_PANELS, "panel") for panel in keys.panels or ()),
    )


def encode_scene(scene: Scene) -> SceneKeys:
    """Return the keys of `scene`, in the oldest format that holds it."""
    view = scene.view.restrict_to_sizes(len(scene.features), len(scene.points))
    view_keys = ViewKeys(
        window=list(_shift_fisher_limits(scene, view, 1) or ()) or None,
        equal_axes=view.equal_axes,
        layers=None
        if view.layers >= {*_LISTED_LAYERS}
        else [item for item in _LISTED_LAYERS if item in view.layers],
        rings="rings" in view.layers,
        all_cases=view.all_cases,
        shade=view.shade,
        projection=view.projection,
        axes=None if view.axes == (0, 1) else (scene.features[view.axes[0]], scene.features[view.axes[1]]),
        through=None if view.through is None else list(view.through),
        point=view.point + 1 if view.point is not None else None if scene.points else 1,
        compare=view.compare,
        distances=view.distances,
        plot=None if view.plot == "regions" else view.plot,
        beside=view.beside,
        estimate=view.estimate and scene.has_sample,
        fan=view.fan and scene.has_sample,
        cameras={name: list(camera[: 2 if camera.zoom == 1 else 3]) for name, camera in view.cameras.items()}
        or None,
        third_axis=None if view.third_axis is None else scene.features[view.third_axis],
        translucent=view.translucent,
        direction=None if view.direction == "fisher" else view.direction,
        panels=[panel for panel in SLIDE_PANELS if panel in view.panels] or None,
    )
    point = scene.rule.operating_point
    encoded = SceneKeys(
        positive=scene.names[0] if scene.rule.positive_index == 0 else None,
        operating_point=OperatingPointKeys(point.criterion, point.value) if point else None,
        reject_cost=scene.rule.reject_cost,
        title=scene.title,
        note=scene.note,
        question=scene.question or None,
        features=list(scene.features),
        case=scene.case.name,
        rule=scene.rule.name,
        classes=[
            ClassKeys(
                name=spec.name,
                mean=list(spec.mean),
                covariance=spec.covariance.matrix,  # type: ignore[arg-type]  # converted as it is written
                prior=spec.prior,
                colour=spec.colour,
                marker=spec.marker,
                weight=spec.weight,
            )
            for spec in scene.classes
        ],
        costs=None if scene.rule.costs is None else list(map(list, scene.rule.costs)),
        points=list(map(list, scene.points)),
        view=None if view_keys == ViewKeys() else view_keys,
        pinned=encode_scene(scene.pinned) if scene.pinned else None,
        **encode_rows(scene),
    )
    encoded.format = find_format(encoded)
    return encoded
