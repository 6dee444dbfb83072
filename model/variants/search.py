"""The search for variants: draw simple parameters, and keep those that pose the same kind of problem."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from itertools import combinations

import numpy as np

from ..arrays import Floats
from ..classifier import Classifier
from ..document.scene import Scene
from ..errors import InputError
from ..geometry.conics import compute_boundary
from ..limits import MAX_DECK_SCENES
from ..progress import Progress, ignore_progress, scale_progress
from ..stats.covariance import Covariance
from . import parameters

MAX_CLASSES, MAX_FEATURES, MAX_CORRELATED_FEATURES, MAX_POINTS = 6, 8, 4, 8
MAX_ATTEMPTS = 300
"""For each variant. The last third move the scene's own classes, in case its boundaries are degenerate."""
SAMPLE_SIZE = 2000
SAMPLED_ERROR_RANGE = (0.03, 0.39)
"""Over five standard errors inside 1% to 45%, so that the slower integral is not needed."""
TIE_DISTANCE = 1e-3

_SYMBOL = re.compile(r"(?<=[^\W\d])_?\{?[0-9₀-₉]+|²|⁻¹|\^\{?(2|-1)")
_QUANTITY_WORD = re.compile(
    r"\b(zero|origin|unit|identity|half|thirds?|quarters?|twice|double|times)\b", re.I
)


class _RejectedDrawError(Exception):
    """The drawn parameters are no variant. The argument completes "In most attempts, …"."""


def _list_boundary_kinds(model: Classifier) -> dict[tuple[int, int], str]:
    rule = model.get_pair_rule()
    return {
        pair: compute_boundary(rule.scores, *pair).kind if rule.has_quadric_boundaries else "curve"
        for pair in combinations(range(len(model.names)), 2)
    }


def _is_general_question(scene: Scene) -> bool:
    """Test whether the question quotes no quantity, apart from digits in names and symbols such as x1."""
    text = _SYMBOL.sub("", scene.question)
    for name in (*scene.names, *scene.features):
        text = text.replace(name, "") if any(map(str.isalpha, name)) else text
    return not (any(map(str.isnumeric, text)) or _QUANTITY_WORD.search(text))


def _check_size(scene: Scene) -> None:
    is_full = scene.covariances.simplest_case.shape == "full"
    for count, limit, noun in (
        (len(scene.classes), MAX_CLASSES, "classes"),
        (len(scene.features), MAX_CORRELATED_FEATURES if is_full else MAX_FEATURES, "features"),
        (len(scene.points), MAX_POINTS, "test points"),
    ):
        if count > limit:
            raise InputError(
                f"The scene has {count:,} {noun}, too many for a variant that is solved by hand. "
                f"Keep at most {limit}."
            )


def _get_key(scene: Scene) -> Hashable:
    """Return the givens apart from the test points, so that distinct variants differ in more than those."""
    model = scene.classifier
    return model.means.tobytes(), (model.covariances + 0.0).tobytes(), model.priors.tobytes(), scene.rule


def _has_tie(model: Classifier, points: Floats) -> bool:
    """Test whether one of `points` (n, d) is within TIE_DISTANCE of another decision."""
    for _, marginal, values in model.split_by_missing(points):
        rule, steps = marginal.get_rule(), TIE_DISTANCE * np.eye(values.shape[1])
        neighbours = values[:, None] + np.vstack([steps, -steps])
        actions = rule.select_actions(neighbours.reshape(-1, len(steps))).reshape(len(values), -1)
        if np.ptp(actions, axis=1).any() or max(map(len, rule.list_optimal_actions(values))) > 1:
            return True
    return False


class _Search:
    """Draws variants of `scene` that differ from it and from one another."""

    def __init__(self, scene: Scene, seed: int | None) -> None:
        _check_size(scene)
        self._scene, self._model, self._generator = scene, scene.classifier, np.random.default_rng(seed)
        self._case, self._kinds = scene.covariances.simplest_case, _list_boundary_kinds(self._model)
        self._crossing_pairs = {pair for pair, kind in self._kinds.items() if kind == "crossing lines"}
        self._codes = parameters.classify_covariance_pairs(self._model.covariances)
        self._candidates = parameters.draw_candidate_matrices(
            self._generator, self._case, len(scene.features)
        )
        self._normals = self._generator.standard_normal((SAMPLE_SIZE, len(scene.features)))
        self._keys = {_get_key(scene)}
        self._question = scene.question if _is_general_question(scene) else ""
        self._view = replace(
            scene.view, limits=None, through=None, cameras=frozendict(), estimate=False, fan=False
        )

    def find_variant(self, number: int, progress: Progress) -> Scene:
        """Return the next variant, titled with `number`, or raise InputError with the main obstacle."""
        reasons = Counter[str]()
        for attempt in range(MAX_ATTEMPTS):
            progress(0)
            is_moved = attempt >= 2 * MAX_ATTEMPTS / 3
            try:
                variant = self._draw_scene(*(self._move_classes() if is_moved else self._draw_classes()))
                self._check_variant(variant)
                points = self._draw_points(variant.classifier)
            except _RejectedDrawError as error:
                reasons[str(error)] += 1
            except InputError:
                reasons["the rule could not be applied. Choose another rule or operating point"] += 1
            else:
                self._keys.add(_get_key(variant))
                return replace(variant, points=points, title=f"Variant {number}")
        found_count = len(self._keys) - 1
        subject = f"Only {found_count} of the variants" if found_count else "No variant with small numbers"
        remedy = f" Or use a count of at most {found_count}." if found_count else ""
        raise InputError(
            f"{subject} could be found. In most attempts, {reasons.most_common(1)[0][0]}.{remedy}"
        )

    def _reject_kinds(self) -> _RejectedDrawError:
        kinds = ", ".join(dict.fromkeys(self._kinds.values()))
        return _RejectedDrawError(
            f"the boundaries were not of the scene's kinds ({kinds}). Use fewer classes or a simpler case"
        )

    def _draw_classes(self) -> tuple[Floats, Floats]:
        generator = self._generator
        matrices = parameters.draw_covariances(generator, self._candidates, self._codes, self._crossing_pairs)
        if matrices is not None:
            for _ in range(20):
                if (means := parameters.draw_means(generator, self._model.means, matrices)) is not None:
                    return means, matrices
        raise self._reject_kinds()

    def _move_classes(self) -> tuple[Floats, Floats]:
        means, matrices = self._model.means, parameters.round_to_halves(self._model.covariances)
        means = parameters.round_to_halves(means - means.mean(axis=0).round())
        means += self._generator.integers(-4, 6, means.shape[1])
        is_small = max(np.abs(means).max(), matrices.max()) <= parameters.MAX_COORDINATE
        if not is_small or np.linalg.eigvalsh(matrices).min() < 0.01:
            raise self._reject_kinds()
        return means, matrices

    def _draw_scene(self, means: Floats, matrices: Floats) -> Scene:
        scene, priors = self._scene, parameters.draw_priors(self._generator, self._model.priors)
        tenths = 10 * self._model.priors
        if "none" in self._kinds.values() and np.allclose(tenths, tenths.round()):
            priors = (tenths.round() / 10).tolist()  # few other priors would leave a pair without a boundary
        classes = tuple(
            replace(spec, mean=tuple(mean), covariance=Covariance(matrix), prior=prior, weight=1.0)
            for spec, mean, matrix, prior in zip(scene.classes, means.tolist(), matrices, priors)
        )
        rule = parameters.draw_rule(self._generator, scene.rule)
        return Scene(scene.features, classes, scene.case, rule, view=self._view, question=self._question)

    def _check_variant(self, variant: Scene) -> None:
        model = variant.classifier
        if _get_key(variant) in self._keys:
            raise _RejectedDrawError("the numbers repeated an earlier variant's. Add a class or a feature")
        if variant.covariances.simplest_case != self._case or _list_boundary_kinds(model) != self._kinds:
            raise self._reject_kinds()
        sample = model.means[:, None] + self._normals @ np.linalg.cholesky(model.covariances).mT
        actions = model.get_rule().select_actions(np.concatenate(sample)).reshape(len(sample), -1)
        is_error = (actions != np.arange(len(sample))[:, None]) & (actions < len(sample))
        error = is_error.mean(axis=1) @ model.priors
        if error < SAMPLED_ERROR_RANGE[0]:
            raise _RejectedDrawError("the error was near or below 1%. Use less extreme priors or rejection")
        if error > SAMPLED_ERROR_RANGE[1]:
            raise _RejectedDrawError("the error was near or above 45%. Move the classes apart")
        if (
            "none" not in self._kinds.values()
            and not np.bincount(actions.flat, None, len(sample))[: len(sample)].all()
        ):
            raise _RejectedDrawError("some class was never decided. Use less extreme priors or costs")

    def _draw_points(self, model: Classifier) -> tuple[tuple[float | None, ...], ...]:
        if not self._scene.points:
            return ()
        for _ in range(30):
            array = parameters.draw_points(self._generator, model.means, np.isnan(self._scene.point_array))
            points = tuple(tuple(None if np.isnan(x) else x for x in row) for row in array.tolist())
            is_distinct = len(set(points) - set(map(tuple, model.means.tolist()))) == len(points)
            if is_distinct and not _has_tie(model, array):
                return points
        raise _RejectedDrawError("a test point was a tie. Use fewer test points, or move equal classes apart")


def generate_variants(
    scene: Scene, count: int, seed: int | None, progress: Progress = ignore_progress, first_number: int = 1
) -> list[Scene]:
    """Return `count` distinct variants of `scene`. A larger `count` extends the list of the same `seed`.

    They have no rows and no note, and keep the question only if it quotes no number. A `seed` of None is
    unpredictable. Raises InputError, with the reason, if too few are found.
    """
    if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_DECK_SCENES:
        raise InputError(
            f"The count is {count!r}. Use an integer from 1 to {MAX_DECK_SCENES}, a deck's limit."
        )
    if seed is not None and (not isinstance(seed, int | np.integer) or seed < 0):
        raise InputError(f"The seed is {seed!r}. Use an integer, 0 or more.")
    search = _Search(scene, seed)
    return [
        search.find_variant(
            first_number + index, scale_progress(progress, index / count, (index + 1) / count)
        )
        for index in range(count)
    ]


def get_next_number(scene: Scene) -> int:
    """Return the number that follows the one in the title of `scene`, or 1 if it is no variant."""
    match = re.fullmatch("Variant ([0-9]{1,9})", scene.title)
    return int(match[1]) + 1 if match else 1
