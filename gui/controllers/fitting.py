"""Edits that can make a fitted covariance singular. A failure offers its remedies."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMessageBox, QWidget

from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError, SingularError
from quadrica.model.estimation.estimator import Estimator
from quadrica.model.progress import Progress
from quadrica.model.stats.cases import Case
lazy from quadrica.model.document import edits, fitting

from ..store import Store
from ..tasks.runner import TaskCancelledError
lazy from ..dialogs.choices import ChoicesDialog
lazy from ..dialogs.remedies import list_fit_remedies
lazy from ..tasks.modal import run_modal_task
lazy from ..widgets.messages import ask_choice, report_input_errors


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


def retune_after_edits(parent: QWidget, store: Store) -> None:
    """From now on, tune the settings again when an edit changes the priors or costs that they depend on."""

    def retune_settings(before: Scene) -> None:
        if not fitting.needs_retuning(before, scene := store.committed_scene):
            return
        try:
            store.amend_edit(run_modal_task(parent, "Fitting", partial(fitting.refit_scene, scene, None)))
        except InputError, TaskCancelledError:
            store.amend_edit(
                replace(scene, fit=replace(scene.fit, automatic=scene.fit.automatic & {"features"}))
            )
            store.post_message("The settings were not chosen again, so they now count as set by hand.")

    store.edit_committed.connect(retune_settings)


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
    old, new = {"case": scene.case, **vars(scene.fit.estimator)}, {"case": case, **vars(estimator)}
    automatic = scene.fit.automatic - {name for name in old if old[name] != new[name]}

    def compute_scene(progress: Progress) -> Scene:
        procedure = replace(fitting.get_procedure(scene), case=case, estimator=estimator, automatic=automatic)
        return fitting.refit_scene(scene, procedure, progress)

    with report_input_errors(parent):
        try:
            apply_fit(store, run_modal_task(parent, "Fitting", compute_scene))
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
            if not store.scene.is_fitted:
                raise
            _offer_remedies(parent, store, error, case, store.scene.fit.estimator)
