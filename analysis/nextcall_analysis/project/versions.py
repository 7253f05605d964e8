"""Order versions, and match them against the ranges of Maven and Gradle."""

import re
from functools import lru_cache

_RELEASE = 6
_QUALIFIERS = {
    "dev": 0,
    "alpha": 1,
    "a": 1,
    "beta": 2,
    "b": 2,
    "milestone": 3,
    "m": 3,
    "rc": 4,
    "cr": 4,
    "snapshot": 5,
    "ga": _RELEASE,
    "final": _RELEASE,
    "release": _RELEASE,
    "sp": 7,
}
_OTHER_WORD, _NUMBER = 8, 9
_ZERO, _END = (_NUMBER, 0, ""), (_RELEASE, 0, "")
_NEWEST = ("LATEST", "RELEASE", "latest.release", "latest.integration")


@lru_cache(maxsize=4096)
def version_key(version: str) -> tuple[tuple[int, int, str], ...]:
    """Maven's order: 1.0-rc1 < 1.0 = 1.0.0 = 1.0.Final < 1.0-jre < 1.0.1 < 1.10."""
    key: list[tuple[int, int, str]] = []
    for part in [*re.findall(r"[0-9]{1,30}|[a-z]+", version.lower()), "release"]:
        if part.isdigit():
            key.append((_NUMBER, int(part), ""))
            continue
        while key and key[-1] in (_ZERO, _END):
            key.pop()
        key.append((_QUALIFIERS[part], 0, "") if part in _QUALIFIERS else (_OTHER_WORD, 0, part))
    return tuple(key)


def is_range(version: str) -> bool:
    return version.startswith(("[", "(", "]")) or version.endswith("+") or version in _NEWEST


def in_range(version: str, written: str) -> bool:
    if written in _NEWEST:
        return True
    if written.endswith("+"):
        return version.startswith(written[:-1])
    key = version_key(version)
    for opening, bounds, closing in re.findall(r"([\[(\]])([^\[\]()]+)([\])\[])", written):
        low, high = bounds.split(",")[0].strip(), bounds.split(",")[-1].strip()
        above = not low or key > version_key(low) or (opening == "[" and key == version_key(low))
        below = not high or key < version_key(high) or (closing == "]" and key == version_key(high))
        if above and below:
            return True
    return False
