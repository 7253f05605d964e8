"""How well a name matches the letters typed."""

import re
from collections.abc import Callable
from functools import lru_cache

from nextcall_model.words import name_parts

_LONGEST_FUZZY = 40


@lru_cache(64)
def matcher(letters: str) -> Callable[[str], float]:
    """Gives the likelihood that someone who means a name types these letters for it; 0 if they cannot mean it."""
    lowered = letters.lower()
    scattered = re.compile("".join(f"[^{re.escape(c)}]*+{re.escape(c)}" for c in lowered[:_LONGEST_FUZZY]))

    def likelihood(name: str) -> float:
        if name.startswith(letters):
            return 1.0
        folded = name.lower()
        if folded.startswith(lowered):
            return 0.1
        if not scattered.match(folded):
            return 0.0
        if _follows_humps(lowered, name):
            return 0.02 if folded[0] == lowered[0] else 0.005
        return 0.0002

    return likelihood


def _follows_humps(letters: str, name: str) -> bool:
    """`gAP`, `getabs` and `path` all follow the humps of `getAbsolutePath`."""
    reached = {0}  # How many letters the humps so far can account for.
    for hump in name_parts(name):
        for done in list(reached):
            length = 0
            while length < len(hump) and letters[done + length : done + length + 1] == hump[length]:
                length += 1
                reached.add(done + length)
    return len(letters) in reached
