"""Who may use which member (JLS 6.6)."""

from collections.abc import Sequence

from nextcall_analysis.declarations import PRIVATE, PROTECTED, PUBLIC, STATIC
from nextcall_analysis.semantics.classes import ClassInfo, Method

# From the least access to the most.
_PUBLIC, _PROTECTED_STATIC, _PROTECTED, _PACKAGE, _PRIVATE = range(5)


def access_level(viewers: Sequence[ClassInfo], owner: ClassInfo, receiver: ClassInfo | None) -> int:
    """How far code in these nested classes sees into `owner`. `receiver` is None for `super` and for bare names."""
    if viewers[0].top_level.name == owner.top_level.name:
        return _PRIVATE
    if viewers[0].package == owner.package:
        return _PACKAGE
    heirs = [viewer for viewer in viewers if owner.name in viewer.ancestors]
    if any(receiver is None or heir.name in receiver.ancestors for heir in heirs):
        return _PROTECTED
    return _PROTECTED_STATIC if heirs else _PUBLIC


def may_see(viewers: Sequence[ClassInfo], info: ClassInfo) -> bool:
    return bool(info.flags & PUBLIC) or is_accessible(info.flags, access_level(viewers, info.outer or info, None))


def may_call(viewers: Sequence[ClassInfo], method: Method) -> bool:
    return is_accessible(method.flags, access_level(viewers, method.owner, None))


def is_accessible(flags: int, level: int) -> bool:
    if flags & PUBLIC:
        return True
    if flags & PROTECTED:
        return level >= (_PROTECTED_STATIC if flags & STATIC else _PROTECTED)
    return level >= (_PRIVATE if flags & PRIVATE else _PACKAGE)
