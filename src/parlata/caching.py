"""Caches that take no lock, so that threads never wait and a forked process never inherits a held one."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

T = TypeVar("T")


class Memo(dict[Any, Any]):
    """A dictionary that computes what it lacks. Its owner bounds it."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        self[key] = value = self._compute(key)
        return value


class RowCache:
    """Remembers the rows of a structured array by key. `compute` makes those of many keys at once."""

    def __init__(self, compute: Callable[[list[str]], np.ndarray], most: int) -> None:
        self._compute, self._most = compute, most
        self._known: dict[str, bytes] = {}
        self._dtype: Any = None

    def __call__(self, keys: list[str]) -> np.ndarray:
        """There must be at least one key."""
        known = self._known = self._known if len(self._known) < self._most else {}
        if missing := [key for key in keys if key not in known]:
            rows = self._compute(missing)
            self._dtype = rows.dtype
            known.update(zip(missing, rows.view(f"V{rows.itemsize}").tolist(), strict=True))
        return np.frombuffer(b"".join(map(known.__getitem__, keys)), self._dtype)


class lazy(Generic[T]):
    """`functools.cached_property`, without the lock that Python 3.11 shares among all of a class's instances."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        return self if instance is None else vars(instance).setdefault(self._compute.__name__, self._compute(instance))  # type: ignore[return-value]
