"""Edits that can make a fitted covariance singular. A failure offers its remedies."""

from functools import partial

from PySide6.QtWidgets import QMessageBox, QWidget

from quadrica.model.analysis.validation import refit_by_procedure
from quadrica.model.document import edits
from quadrica.model.document.scene import Scene
from quadrica.model.errors import SingularError
from quadrica.model.estimation.estimator import Estimator
from quadrica.model.estimation.procedure import Procedure
from quadrica.model.stats.cases import Case

from ..dialogs.choices import ChoicesDialog
from ..dialogs.remedies import list_fit_remedies
from ..store import Store
from ..tasks.modal import run_modal_task
from ..widgets.messages import ask_choice, report_input_errors


def _offer_remedies(
    parent: QWidget, store: Store, error: SingularError, case: Case, estimator: Estimator
) -> None:
    choices = list_fit_remedies(error, case, estimator)
    choice = ask_choice(parent, str(error), *choices, "Cancel", icon=QMessageBox.Icon.Warning)
    if choice in choices:
        refit_scene(parent, store, *choices[choice])


def apply_fit(store: Store, result: Scene, label: str = "Fit") -> None:
    """Show `result` as the undo step `label`, and with its own view if it has other features."""
    has_new_features = result.features != store.scene.features
    store.apply_edit(label, lambda _: result)
    if has_new_features:
        store.set_view(
            projection=result.view.projection,
            axes=result.view.axes,
            through=None,
            limits=None,
            equal_axes=None,
        )


def choose_from_data(parent: QWidget, store: Store) -> None:
    """Ask which settings to choose from the rows, and fit with them as one undo step."""
    with report_input_errors(parent):
        store.require_valid_input()
        dialog = ChoicesDialog(parent, store.scene)
        is_accepted = dialog.exec()
        dialog.deleteLater()
        if is_accepted:
            apply_fit(store, dialog.scene)


def refit_scene(parent: QWidget, store: Store, case: Case, estimator: Estimator) -> None:
    """Fit the classes to the scene's data under `case`, as one undo step.

    A setting that was chosen from the data is chosen again, unless `case` or `estimator` changes it.
    """
    store.commit_pending_edit()
    scene = store.scene
    old, new = ({"case": item.case, **vars(item.estimator)} for item in (scene, Procedure(case, estimator)))
    procedure = Procedure(case, estimator, scene.automatic - {name for name in old if old[name] != new[name]})
    with report_input_errors(parent):
        try:
            apply_fit(store, run_modal_task(parent, "Fitting", partial(refit_by_procedure, scene, procedure)))
        except SingularError as error:
            _offer_remedies(parent, store, error, case, estimator)


def switch_case(parent: QWidget, store: Store, case: Case) -> None:
    """Set the covariance case, as one undo step."""
    store.commit_pending_edit()
    scene = store.scene

    def compute_scene(progress: object) -> Scene:
        result = edits.set_case(scene, case)
        covariances = result.classifier.classes.covariances
        # The next frame and its worked solution need these slow factors.
        _ = covariances.whiteners, covariances.log_determinants, covariances.pooled.whitener
        return result

    with report_input_errors(parent):
        try:
            result = run_modal_task(parent, "Changing the case", compute_scene)
            store.apply_edit("Change case", lambda _: result)
        except SingularError as error:
            if store.scene.fitted != "yes":
                raise
            _offer_remedies(parent, store, error, case, store.scene.estimator)
