"""A bounded store for lists of candidates, which are costly to make and can always be made again."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from nextcall_analysis.semantics.classes import ClassInfo

MAX_KEPT_ITEMS = 12_000


class Keepable(Protocol):
    def __len__(self) -> int: ...

    def forget(self) -> None:
        """Break its cycles, so that it is freed at once and no collection of garbage has to find it."""


K = TypeVar("K", bound=Keepable)


class Kept:
    """The collections used most lately, each of one class, up to a limit on all their items."""

    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[ClassInfo, object], Any] = OrderedDict()
        self._items = 0

    def get(self, info: ClassInfo, key: object, make: Callable[[], K]) -> K:
        if (info, key) not in self._kept:
            made = self._kept[info, key] = make()
            self._items += 1 + len(made)
            while self._items > MAX_KEPT_ITEMS and len(self._kept) > 1:
                self._drop(next(iter(self._kept)))
        self._kept.move_to_end((info, key))
        found: K = self._kept[info, key]
        return found

    def drop(self, is_gone: Callable[[ClassInfo], bool]) -> None:
        for entry in [entry for entry in self._kept if is_gone(entry[0])]:
            self._drop(entry)

    def _drop(self, entry: tuple[ClassInfo, object]) -> None:
        dropped = self._kept.pop(entry)
        self._items -= 1 + len(dropped)
        dropped.forget()
