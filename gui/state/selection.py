"""The selected class, class pair and test point, identified by stable ids."""

from quadrica.model.document.scene import Scene

type Pair = tuple[int, int]


class Selection:
    """Maps ids to indices in a scene.

    An index is None while its item is absent from the scene. The id is kept, so an undo or redo that
    restores the item selects it again.
    """

    def __init__(self) -> None:
        self._class_id: int | None = None
        self._pair_ids: tuple[int, ...] = ()
        self._point_id: int | None = None

    def select_class(self, scene: Scene, index: int | None) -> None:
        """Select class `index` of `scene`, or no class."""
        self._class_id = None if index is None else scene.classes[index].id

    def select_pair(self, scene: Scene, pair: Pair | None) -> None:
        """Select the classes of `scene` with the indices `pair`, or no pair."""
        self._pair_ids = tuple(scene.classes[index].id for index in pair or ())

    def select_point(self, scene: Scene, index: int | None) -> None:
        """Select test point `index` of `scene`, or no point. An index past the end selects the last."""
        self._point_id = None if index is None or not scene.points else scene.point_ids[: index + 1][-1]

    def get_class_index(self, scene: Scene) -> int | None:
        """Return the index of the selected class in `scene`."""
        return next((index for index, spec in enumerate(scene.classes) if spec.id == self._class_id), None)

    def get_pair_indices(self, scene: Scene) -> Pair | None:
        """Return the ascending indices of the selected pair in `scene`."""
        indices = [index for index, spec in enumerate(scene.classes) if spec.id in self._pair_ids]
        return (indices[0], indices[1]) if len(indices) == 2 else None

    def get_point_index(self, scene: Scene) -> int | None:
        """Return the index of the selected test point in `scene`."""
        return scene.point_ids.index(self._point_id) if self._point_id in scene.point_ids else None
