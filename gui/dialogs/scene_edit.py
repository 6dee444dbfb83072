"""The base of dialogs that compute a new scene, and stay open while that fails."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from quadrica.model.document.scene import Scene
from quadrica.model.errors import InputError
from quadrica.model.progress import Progress

from ..tasks.modal import run_modal_task
from ..tasks.runner import TaskCancelledError
from ..theme import Role
from ..widgets.controls import make_label, set_optional_text
from ..widgets.layouts import LayoutItem, make_column
from ..widgets.messages import make_dialog_buttons

type SceneJob = Callable[[Progress], tuple[Scene, list[str]]]


class SceneEditDialog(QDialog):
    """Once accepted, `scene` is the edited scene, and `notes` are sentences on the change."""

    def __init__(self, parent: QWidget, scene: Scene) -> None:
        super().__init__(parent)
        self.scene, self.notes = scene, list[str]()
        self.problem = make_label(role=Role.BrightText, word_wrap=True)

    def set_content(self, title: str, *items: LayoutItem) -> None:
        """Lay out `items` above the error message and the buttons."""
        self.setWindowTitle(title)
        buttons = make_dialog_buttons(self, "Apply")[0]
        self.setLayout(make_column(*items, self.problem, buttons, margin=12, spacing=8))
        self.problem.hide()

    def create_job(self) -> SceneJob:
        """Read the controls, and return the computation of the scene and its notes."""
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.scene, self.notes = run_modal_task(self, "Fitting", self.create_job())
        except InputError as error:
            set_optional_text(self.problem, str(error))
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        except TaskCancelledError:
            pass
        else:
            super().accept()
