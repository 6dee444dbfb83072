"""A recovery file: the copy of one document's unsaved work, with its lock and the record of its origin."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QStandardPaths

from quadrica.model.document.scene import Scene
from quadrica.model.io.scenes.scene_file import save_scene
lazy from quadrica.model.io.files import open_atomic


@dataclass(frozen=True)
class Origin:
    """The document that a recovery file is a copy of. It is stored in a sidecar file."""

    name: str = "Unnamed scene"
    path: str | None = None
    file_signature: str | None = None


def get_recovery_directory() -> Path:
    """Return the directory of all recovery files, which may not exist yet."""
    location = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(location) / "unsaved"


class RecoveryFile:
    """The file at `path`, by default a new one. Its process holds `lock` for as long as it uses the file.

    Attributes:
        content: What `flush` writes, or None if there is no unsaved work.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or get_recovery_directory() / f"{os.urandom(8).hex()}.json"
        self._origin_path = self.path.with_suffix(".origin")
        self.lock = QLockFile(str(self.path.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)  # stale only once its process is gone
        self.content: tuple[Scene, Origin] | None = None
        self._written_content: object = None

    def read_origin(self) -> Origin:
        """Return the saved origin, or a default one if its file is missing or damaged."""
        try:
            return Origin(**json.loads(self._origin_path.read_bytes()))
        except OSError, ValueError, TypeError:
            return Origin()

    def flush(self) -> None:
        """Make the file match `content`. A worker may call this while the main thread sets `content`."""
        if (content := self.content) is None:
            self.delete()
        elif content is not self._written_content:
            self._write_scene(*content)
        self._written_content = content

    def _write_scene(self, scene: Scene, origin: Origin) -> None:
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        if not self.lock.isLocked():
            self.lock.tryLock(0)
        if origin != (old_origin := self.read_origin()):
            if origin.path != old_origin.path:  # never pair one document's scene with another's path
                self.delete()
            with open_atomic(self._origin_path) as file:
                file.write(json.dumps(asdict(origin)).encode())  # json escapes a path that is not UTF-8
        save_scene(scene, self.path)

    def delete(self) -> None:
        """Remove the copy and its origin, if they exist."""
        for path in (self.path, self._origin_path):
            with suppress(OSError):
                path.unlink()

    def move_from(self, other: RecoveryFile) -> None:
        """Replace this copy with `other`, and lock it."""
        self.lock.tryLock(0)
        self.delete()
        with suppress(OSError):
            other.path.replace(self.path)
            other._origin_path.replace(self._origin_path)
