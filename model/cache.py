"""Memoisation whose storage belongs to one owner, so that owners never evict each other's entries."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast


class Cache:
    """Keeps the `size` most recent results of each function that is called through it. Thread-safe."""

    def __init__(self, size: int = 1) -> None:
        self._size = size
        self._values: dict[str, tuple[object, Any]] = {}
        self._functions: dict[Callable[..., Any], Callable[..., Any]] = {}

    def __reduce__(self) -> tuple[type[Cache], tuple[int]]:
        return Cache, (self._size,)

    def memoise[*Arguments, Result](
        self, function: Callable[[*Arguments], Result], size: int | None = None
    ) -> Callable[[*Arguments], Result]:
        """Return this owner's memoised version of the pure `function`, which keeps `size` results."""
        if function not in self._functions:
            self._functions[function] = lru_cache(size or self._size)(function)
        return cast("Callable[[*Arguments], Result]", self._functions[function])

    def call[*Arguments, Result](
        self, function: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """Return `function(*arguments)`. `function` must be pure and `arguments` hashable."""
        return self.memoise(function)(*arguments)

    def get_or_compute[Result](self, name: str, key: object, compute: Callable[[], Result]) -> Result:
        """Return the value stored under `name` if it was computed for an equal `key`, and else a new one."""
        entry = self._values.get(name)
        if entry is None or entry[0] != key:
            entry = self._values[name] = key, compute()
        result: Result = entry[1]
        return result
