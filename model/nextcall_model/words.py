"""Names as numbers, and as the parts that people read in them."""

import re
from functools import lru_cache
from zlib import crc32

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\dA-Za-z_]+")
_FILLERS = frozenset({"get", "set", "is", "has", "with", "to", "m", "s", "of", "the"})
_CACHED = 1 << 14


@lru_cache(_CACHED)
def word_id(word: str) -> int:
    """The same on every machine and in every process, which Python's own hash is not."""
    return crc32(word.encode(errors="replace"))


@lru_cache(_CACHED)
def name_parts(name: str) -> tuple[str, ...]:
    """`parseURLString` and `PARSE_URL_STRING` are both (parse, url, string)."""
    return tuple([part.lower() for part in _PART.findall(name)])


@lru_cache(_CACHED)
def topics(name: str) -> frozenset[str]:
    """What a name is about: `getItems`, `setItem` and `mItems` agree."""
    parts = [part for part in name_parts(name) if part not in _FILLERS] or name_parts(name)
    return frozenset([part[:-3] + "y" if part.endswith("ies") else part.removesuffix("s") for part in parts])
