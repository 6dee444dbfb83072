"""Every result of one scene, as numbers. JSON, tables and all text are derived from them."""

from dataclasses import dataclass
from functools import cached_property
lazy from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ..classifier import Classifier
from ..data.dataset import Dataset
from ..document.scene import Scene
from ..metrics.error_rates import ErrorRate
from ..progress import Progress, ignore_progress
from ..stats.cases import CASES, Case
from .pairs import PairResult, analyse_pair, list_pairs
from .performance import Performance, iterate_performance
from .points import PointResult, classify_points
from .row_diagnostics import RowDiagnostics, diagnose_rows
lazy from ..document.fitting import get_rows
lazy from ..document.sampling import estimate_from_sample
lazy from ..estimation.validation.cross_validation import Validation, count_confusion
lazy from ..estimation.validation.empirical_roc import EmpiricalRoc, compute_test_rocs
lazy from ..estimation.validation.rates import Counts
lazy from . import canonical, distances
lazy from .validation import (
    cross_validate_case,
    cross_validate_scene,
    cross_validate_scene_rocs,
    weight_confusion,
)


@dataclass(frozen=True, eq=False)
class Results:
    """Each result of `scene` is computed when it is first read, and reports to `progress`."""

    scene: Scene
    progress: Progress = ignore_progress

    @cached_property
    def model(self) -> Classifier:
        return self.scene.classifier

    # The classes

    @cached_property
    def performance(self) -> Performance:
        *_, final = iterate_performance(self.model, self.progress)
        return final

    @cached_property
    def own_error(self) -> ErrorRate:
        """The integrated error of the classifier's own rule."""
        return self.model.error(self.model.rule, self.progress)

    @cached_property
    def pairs(self) -> list[PairResult]:
        pairs = zip(list_pairs(len(self.scene.names)), self.performance.bounds)
        return [analyse_pair(self.model, pair, bounds) for pair, bounds in pairs]

    @cached_property
    def points(self) -> list[PointResult]:
        return classify_points(self.model, self.scene.point_array)

    @cached_property
    def sample_error(self) -> ErrorRate:
        """The error of the estimate from the scene's sample. Raises InputError if that is singular."""
        return self.model.error_of(estimate_from_sample(self.scene), self.progress)

    # Errors counted on the rows

    @property
    def data(self) -> Dataset:
        """The rows in the fit. Raises InputError if there are none."""
        return get_rows(self.scene).get_dataset(self.scene.features)

    @cached_property
    def validation(self) -> Validation:
        """It has only the training counts unless the classes are the fit to the rows."""
        validation = cross_validate_scene(self.scene, self.progress)
        return validation or Validation(count_confusion(self.model, self.data, self.progress))

    @cached_property
    def training_counts(self) -> Counts:
        return weight_confusion(self.scene, self.data, self.validation.training)

    @cached_property
    def held_out_counts(self) -> Counts | None:
        confusion = self.validation.held_out
        return None if confusion is None else weight_confusion(self.scene, self.data, confusion)

    @cached_property
    def held_out_rocs(self) -> dict[int, EmpiricalRoc]:
        """By class index: that of the positive one of two classes, or else of each against the rest."""
        return cross_validate_scene_rocs(self.scene, self.progress) if self.held_out_counts else {}

    @cached_property
    def baseline_action(self) -> int:
        """The class whose constant decision has the least risk, under the scene's priors and costs."""
        class_count = len(self.scene.names)
        return int(
            (self.model.priors @ self.scene.rule.build_loss_matrix(class_count)[:, :class_count]).argmin()
        )

    @cached_property
    def case_validations(self) -> dict[Case, Validation | None]:
        """Of a fitted scene. It is empty after a choice from the data, which would flatter every case."""
        if self.scene.fit.automatic:
            return {}

        def validate_case(case: Case) -> Validation | None:
            return (
                self.validation
                if case == self.scene.case
                else cross_validate_case(self.scene, case, self.progress)
            )

        cases = sorted(CASES, key=lambda case: case != self.scene.case)  # the slowest starts first
        with ThreadPoolExecutor(2) as executor:
            return dict(zip(cases, executor.map(validate_case, cases)))

    @cached_property
    def test_counts(self) -> Counts | None:
        data = self.scene.test_data
        return (
            weight_confusion(self.scene, data, count_confusion(self.model, data, self.progress))
            if data
            else None
        )

    @cached_property
    def test_rocs(self) -> dict[int, EmpiricalRoc]:
        return compute_test_rocs(self.model, self.scene.test_data) if self.scene.test_data else {}

    @cached_property
    def row_diagnostics(self) -> RowDiagnostics:
        return diagnose_rows(self.scene, self.progress, keeps_posteriors=True)

    # The classical statistics

    @property
    def has_statistics(self) -> bool:
        """Whether the classes were fitted to the scene's rows, and each still has some."""
        return self.scene.has_training_rows and bool(self.data.count_class_rows().all())

    @cached_property
    def feature_tests(self) -> canonical.FeatureTests:
        return canonical.compute_feature_tests(self.data.moments)

    @cached_property
    def canonical_analysis(self) -> canonical.CanonicalAnalysis | None:
        return canonical.compute_canonical_analysis(self.data.moments)

    @cached_property
    def box_test(self) -> canonical.BoxTest | None:
        return canonical.compute_box_test(self.data.moments)

    @cached_property
    def separating_features(self) -> list[str]:
        return [self.scene.features[index] for index in canonical.find_separating_features(self.data)]

    @cached_property
    def collinear_features(self) -> list[str]:
        return [self.scene.features[index] for index in canonical.find_collinear_features(self.data.moments)]

    @cached_property
    def discrete_features(self) -> list[str]:
        return [self.scene.features[index] for index in distances.find_discrete_features(self.data)]

    @cached_property
    def distance_quantiles(self) -> list[distances.DistanceQuantiles]:
        """The distances of the rows from their own classes."""
        scene, estimator, degrees = self.scene, self.scene.fit.estimator, None
        if scene.is_fitted and scene.case.shape == "full" and not estimator.shrinkage:
            own = self.data.count_class_rows() - 1.0
            is_shared = scene.case.shared or estimator.pooling == 1
            degrees = np.full(len(own), own.sum()) if is_shared else None if estimator.pooling else own
        return distances.compute_distance_quantiles(self.model.classes, self.data, self.progress, degrees)
