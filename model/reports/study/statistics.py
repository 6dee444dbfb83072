"""The tables of a classical discriminant analysis, each with a sentence on what it means."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ...analysis.results import Results
from ...arrays import Floats
from ...document.scene import Scene
from ...formatting import format_coordinate, format_count, format_list, quote_text
from ..blocks import Block, Cell, Math, Paragraph, TableBlock, make_heading, typeset_number
from ..digits import adjust_digits
lazy from ...analysis.canonical import (
    MIN_UNEXPLAINED_VARIANCE,
    CanonicalAnalysis,
)
lazy from ...analysis.distances import (
    TAIL_PROBABILITY,
)
lazy from ...analysis.validation import has_groups

SIGNIFICANCE_LEVEL = 0.05
BOX_SIGNIFICANCE_LEVEL = 0.001
"""The conventional level for Box's test, which also reacts to heavy tails."""


def typeset_p_value(value: float) -> Math:
    """Return `value` with three decimals, or "< 0.001"."""
    return Math("< 0.001" if value < 0.001 else "undefined" if np.isnan(value) else f"{value:.3f}")


def format_p_value(value: float) -> str:
    """Return a phrase such as "p = 0.120" or "p < 0.001"."""
    return f"p {'' if value < 0.001 else '= '}{typeset_p_value(value)}"


def _tabulate_columns(header: Sequence[str], names: Iterable[str], *columns: Iterable[Cell]) -> TableBlock:
    return TableBlock([list(header), *map(list, zip(names, *columns))])


def _typeset_decimals(value: float, decimals: int = 3) -> Math:
    return Math(f"{value:z.{adjust_digits(decimals)}f}".replace("-", "−"))


def _tabulate_functions(
    title: str,
    names: Sequence[str],
    values: Floats,
    typeset: Callable[[float], Math] = _typeset_decimals,
    noun: str = "Feature",
) -> list[Block]:
    """Return `values` (m, len(names)) with a column for each canonical function."""
    prefix = "Function" if len(values) <= 3 else "Fn"
    titles = [f"{prefix} {number}" for number in range(1, len(values) + 1)]
    header = [noun, *(titles if len(values) > 1 else ["Score"])]
    return [
        make_heading(title),
        _tabulate_columns(header, names, *(map(typeset, row) for row in values.tolist())),
    ]


def _tabulate_coefficients(features: Sequence[str], analysis: CanonicalAnalysis) -> list[Block]:
    """Return the three matrices of coefficients, in one table if there is a single function."""
    names, raw = [*features, "(constant)"], np.column_stack([analysis.raw_coefficients, analysis.constants])
    if len(raw) == 1:
        scaled = (
            [*map(_typeset_decimals, values[0]), ""]
            for values in (analysis.standardised_coefficients, analysis.structure)
        )
        table = _tabulate_columns(
            ["Feature", "Standardised", "Structure", "Raw"], names, *scaled, map(typeset_number, raw[0])
        )
        return [make_heading("Coefficients and structure matrix"), table]
    return [
        *_tabulate_functions("Standardised coefficients", features, analysis.standardised_coefficients),
        *_tabulate_functions("Structure matrix (loadings)", features, analysis.structure),
        *_tabulate_functions("Raw coefficients", names, raw, typeset_number),
    ]


def _typeset_statistics(values: Floats, scale: float) -> list[Math]:
    """Return one feature's `values` (K,), to three significant digits of its standard deviation `scale`."""
    if not 1e-4 < scale < 1e6:
        return [Math(format_coordinate(value, scale, 3)) for value in values]
    decimals = max(0, 2 - int(np.floor(np.log10(scale))))
    return [_typeset_decimals(value, decimals) for value in values]


def describe_separating_features(results: Results) -> list[Block]:
    """Return a warning if one of several features separates the classes perfectly on its own."""
    # With a handful of rows, that happens by chance.
    if (
        len(results.scene.features) < 2
        or len(results.data) < 20
        or not (features := results.separating_features)
    ):
        return []
    names = format_list(map(quote_text, features))
    subject = f"{names} alone" if len(features) == 1 else f"Each of {names}"
    text = (
        f"{subject} separates the classes perfectly. It may be the label in disguise: "
        "check that it is known before the class is."
    )
    return [Paragraph(text, "warning")]


def describe_collinear_features(results: Results) -> list[Block]:
    """Return a warning if some features are almost linear functions of the others."""
    if not results.collinear_features:
        return []
    text = (
        f"Almost a linear function of the other features (1 − R² < {MIN_UNEXPLAINED_VARIANCE}): "
        f"{format_list(map(quote_text, results.collinear_features))}. "
        "Such coefficients are unstable, and their sizes do not show importance. Consider leaving one out."
    )
    return [Paragraph(text, "warning")]


def describe_feature_tests(results: Results) -> list[Block]:
    """Return the class statistics and the one-way F test of each feature, and any stepwise selection."""
    scene, moments, tests = results.scene, results.data.moments, results.feature_tests
    scales = np.sqrt(np.einsum("kjj->j", moments.scatters) / len(results.data))
    means = map(_typeset_statistics, moments.means.T, scales)
    variances = np.einsum("kjj->jk", moments.scatters) / np.maximum(moments.counts - 1, 1)
    deviations = map(_typeset_statistics, np.sqrt(variances), scales)
    best, count = (
        scene.features[int(np.nan_to_num(tests.f_values).argmax())],
        int((tests.p_values <= SIGNIFICANCE_LEVEL).sum()),
    )
    blocks: list[Block] = [
        Paragraph("Features one at a time", "verdict"),
        Paragraph(
            f"The class means differ (p ≤ {SIGNIFICANCE_LEVEL}) in {count} of "
            f"{format_count(len(scales), 'feature')}"
            + (f", and most clearly in {quote_text(best)}." if count and len(scales) > 1 else ".")
        ),
        *_qualify_p_values(scene),
        *describe_separating_features(results),
        _tabulate_columns(
            ["Feature", "F({}, {})".format(*tests.degrees_of_freedom), "p"],
            scene.features,
            map(typeset_number, tests.f_values),
            map(typeset_p_value, tests.p_values),
        ),
        make_heading("Class means"),
        _tabulate_columns(["Feature", *scene.names], scene.features, *zip(*means)),
        make_heading("Class standard deviations"),
        _tabulate_columns(["Feature", *scene.names], scene.features, *zip(*deviations)),
    ]
    if (stepwise := scene.fit.stepwise) and scene.rows:
        rows: list[list[Cell]] = [
            [f"{step}  {name}", typeset_number(value)] for step, (name, value) in enumerate(stepwise, 1)
        ]
        blocks += [
            make_heading(f"Stepwise selection: {len(stepwise)} of {len(scene.rows.columns):,} features"),
            TableBlock([["Order of entry", "F to enter"], *rows]),
        ]
    return blocks


def _qualify_p_values(scene: Scene) -> list[Block]:
    reasons = ["the features were selected on these rows"] if "features" in scene.fit.automatic else []
    reasons += ["the tests treat the rows of one group as independent"] if has_groups(scene) else []
    return (
        [Paragraph(f"These p-values are too small, as {' and '.join(reasons)}.", "muted")] if reasons else []
    )


def _describe_single_function(analysis: CanonicalAnalysis, feature: str) -> list[Block]:
    """Return the statistics of the only canonical function, whose largest loading is that of `feature`."""
    values = analysis.eigenvalues, analysis.correlations, analysis.wilks_lambda, analysis.chi_squared
    cells: list[Cell] = [typeset_number(value[0]) for value in values]
    return [
        Paragraph(f"The discriminant function follows {feature} most closely."),
        TableBlock(
            [
                ["Eigenvalue", "Correlation", "Wilks' Λ", "χ²", "df", "p"],
                [*cells, str(analysis.df[0]), typeset_p_value(analysis.p_values[0])],
            ]
        ),
    ]


def _describe_functions(analysis: CanonicalAnalysis, feature: str) -> list[Block]:
    """Return the statistics of several canonical functions. `feature` has the first one's largest loading."""
    numbers = [str(number) for number in range(1, len(analysis.eigenvalues) + 1)]
    shares = analysis.eigenvalues / (analysis.eigenvalues.sum() or 1)
    significant_count = int(np.cumprod(analysis.p_values <= SIGNIFICANCE_LEVEL).sum())
    return [
        Paragraph(
            f"Function 1 carries {shares[0]:.1%} of the separation, and follows {feature} most closely. "
            f"Significant functions (p ≤ {SIGNIFICANCE_LEVEL}): {significant_count} of {len(numbers)}."
        ),
        _tabulate_columns(
            ["Function", "Eigenvalue", "Share", "Correlation"],
            numbers,
            map(typeset_number, analysis.eigenvalues),
            (f"{share:.1%}" for share in shares),
            map(typeset_number, analysis.correlations),
        ),
        make_heading("Wilks' tests"),
        _tabulate_columns(
            ["From function", "Λ", "χ²", "df", "p"],
            numbers,
            map(typeset_number, analysis.wilks_lambda),
            map(typeset_number, analysis.chi_squared),
            map(str, analysis.df),
            map(typeset_p_value, analysis.p_values),
        ),
    ]


def describe_canonical_analysis(results: Results) -> list[Block]:
    """Return the eigenvalues, Wilks' tests, coefficients, structure matrix and centroids."""
    scene, analysis, title = (
        results.scene,
        results.canonical_analysis,
        Paragraph("Canonical analysis", "verdict"),
    )
    if analysis is None:
        return [
            title,
            Paragraph(
                "There is none, as the shared covariance is singular without shrinkage. Use fewer features."
            ),
        ]
    feature = quote_text(scene.features[int(np.abs(analysis.structure[0]).argmax())])
    describe_functions = _describe_functions if len(analysis.eigenvalues) > 1 else _describe_single_function
    return [
        title,
        *describe_functions(analysis, feature),
        *_qualify_p_values(scene),
        *_tabulate_coefficients(scene.features, analysis),
        *describe_collinear_features(results),
        *_tabulate_functions("Centroids", scene.names, analysis.centroids.T, noun="Class"),
    ]


def format_distance_verdict(results: Results) -> str:
    """Return what the distances of the rows from their classes mean for the choice of case."""
    scene, quantiles = results.scene, results.distance_quantiles
    unusual = [item for item in quantiles if item.p_value <= SIGNIFICANCE_LEVEL / len(quantiles)]

    def format_subject(has_more: bool) -> str:
        items = [item for item in unusual if (item.tail_count > item.expected_count) == has_more]
        names = format_list((quote_text(scene.names[item.class_index]) for item in items), 3)
        return names and f"{names} {'has' if len(items) == 1 else 'have'}"

    advice = (
        "try own matrices for the classes, or logarithms"
        if scene.classifier.classes.covariances.is_shared
        else "own matrices may be distorted; try pooling or logarithms"
        if scene.case.shape == "full"
        else "try a case with full matrices, or logarithms"
    )
    sentences = []
    if subject := format_subject(True):
        sentences.append(f"{subject} more distant rows than a Gaussian would, so {advice}.")
    if subject := format_subject(False):
        sentences.append(f"{subject} fewer distant rows than a Gaussian would.")
    if names := format_list(map(quote_text, results.discrete_features), 5):
        sentences.append(f"Discrete, and so not Gaussian: {names}. Rely on counted errors.")
    sentences = sentences or ["No class has more or fewer distant rows than a Gaussian would."]
    if scene.is_estimate and scene.fit.estimator.shrinkage:
        sentences.append("Shrinkage distorts these distances.")
    return " ".join(sentences)


def describe_assumptions(results: Results) -> list[Block]:
    """Return Box's test of equal covariances, and the share of distant rows in each class."""
    blocks: list[Block] = [Paragraph("Assumptions", "verdict"), make_heading("Equal covariances? Box's M")]
    if (test := results.box_test) is None:
        blocks.append(
            Paragraph(
                "Some class's own covariance is singular, so there is no test, and case 5 needs pooling "
                "or shrinkage."
            )
        )
    else:
        cells: list[Cell] = [
            typeset_number(test.statistic, 5),
            typeset_number(test.chi_squared, 5),
            str(test.df),
            typeset_p_value(test.p_value),
        ]
        verdict = (
            "The covariances differ, so own matrices (case 5) may do better than a shared one, if the "
            "cross-validated error agrees."
            if test.p_value < BOX_SIGNIFICANCE_LEVEL
            else f"There is some evidence that the covariances differ ({format_p_value(test.p_value)}), "
            f"short of this test's usual level of {BOX_SIGNIFICANCE_LEVEL}. Compare the cases' errors."
            if test.p_value <= SIGNIFICANCE_LEVEL
            else "The test finds no difference. That does not prove the covariances equal, but it gives no "
            "reason against a shared matrix (case 3)."
        )
        blocks += [Paragraph(verdict), TableBlock([["M", "χ²", "df", "p"], cells])]
    scene, quantiles = results.scene, results.distance_quantiles
    return [
        *blocks,
        make_heading("Gaussian classes? Mahalanobis distances"),
        Paragraph(format_distance_verdict(results)),
        _tabulate_columns(
            ["Class", f"Beyond χ² {1 - TAIL_PROBABILITY:.0%}", "Expected", "p"],
            (scene.names[item.class_index] for item in quantiles),
            (f"{item.tail_count:,}" for item in quantiles),
            (f"{item.expected_count:,.1f}" for item in quantiles),
            (typeset_p_value(item.p_value) for item in quantiles),
        ),
    ]


def describe_analysis(results: Results) -> list[Block]:
    """Return all of the statistics, which `results` must have."""
    return [
        *describe_feature_tests(results),
        *describe_canonical_analysis(results),
        *describe_assumptions(results),
    ]
