"""A bounded store for lists of candidates, which are costly to make and can always be made again."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

MAX_KEPT_ITEMS = 12_000


class Keepable(Protocol):
    def __len__(self) -> int: ...

    def forget(self) -> None:
        """Break its cycles, so that it is freed at once and no collection of garbage has to find it."""


K = TypeVar("K", bound=Keepable)


class Kept:
    """The collections used most lately, up to a limit on all their items."""

    def __init__(self) -> None:
        self._kept: OrderedDict[object, Any] = OrderedDict()
        self._items = 0

    def get(self, key: object, make: Callable[[], K]) -> K:
        if key not in self._kept:
            self._kept[key] = make()
            self._items += 1 + len(self._kept[key])
            while self._items > MAX_KEPT_ITEMS and len(self._kept) > 1:
                _, oldest = self._kept.popitem(last=False)
                self._items -= 1 + len(oldest)
                oldest.forget()
        self._kept.move_to_end(key)
        found: K = self._kept[key]
        return found
