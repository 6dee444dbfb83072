"""The state of a slide while it is presented."""

from dataclasses import dataclass

from quadrica.model.document.view import View
from quadrica.model.plotting.cameras import get_camera

from .document import Document


@dataclass(eq=False)
class OpenSlide:
    """A slide's `document`, which holds its edits, and the `view` in which it was left."""

    document: Document
    view: View

    @property
    def is_dirty(self) -> bool:
        """Whether it has an edit, or other panels, another second plot or another camera than its file."""
        scene, view = self.document.scene, self.view
        return (
            self.document.is_dirty
            or (view.panels, view.beside) != (scene.view.panels, scene.view.beside)
            or any(camera != get_camera(name, scene, scene.view) for name, camera in view.cameras.items())
        )
