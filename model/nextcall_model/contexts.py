"""The contexts in which words are counted, hashed to one number each."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain, takewhile

import numpy as np
from numpy.typing import NDArray

from nextcall_analysis.sites.site import Role, Site, SiteKind, Trace
from nextcall_analysis.syntax.tokens import is_name, tokenize
from nextcall_analysis.types import erased_name
from nextcall_model.words import word_id

_WINDOW = 16
_EARLIER_SITES = 200
_SITES_IN_A_WINDOW = 3 * _WINDOW
_PROSE_TOKENS = 24
_LONGEST_PROSE = 200
_FACTS = (
    *("kind", "type", "event", "event2", "call", "call2", "call3"),
    *("place", "around", "expected", "receiver", "method", "target", "block"),
)
# Tokens count back from the site. A shape is a token with the names of variables taken out.
_TOKENS = tuple(f"token{back}" for back in range(_WINDOW))
_SHAPES = tuple(f"shape{back}" for back in range(_WINDOW))
CONTEXTS = {
    "name": (),
    "type": ("kind", "type"),
    "last_event": ("kind", "type", "event"),
    "last_2_events": ("kind", "type", "event", "event2"),
    "last_call": ("kind", "call"),
    "last_2_calls": ("kind", "call", "call2"),
    "last_3_calls": ("kind", "call", "call2", "call3"),
    "near_last_call": ("call",),
    "near_2nd_last_call": ("call2",),
    "near_3rd_last_call": ("call3",),
    "place": ("type", "place", "around", "expected"),
    "receiver_name": ("kind", "receiver", "place"),
    "method_name": ("kind", "method"),
    "method_and_call": ("method", "call", "place"),
    "target_name": ("kind", "target", "around"),
    "block": ("block", "place", "type", "call"),
    "3_tokens": _TOKENS[:3],
    "5_tokens": _TOKENS[:5],
    "9_tokens": _TOKENS[:9],
    "16_tokens": _TOKENS,
    "7_shapes": _SHAPES[:7],
    "16_shapes": _SHAPES,
}


def _weight(context: str, fact: str) -> int:
    """The `near` contexts share theirs, so each counts a word that came anywhere in the three calls after its call."""
    return word_id("near" if context.startswith("near_") else f"{context} {fact}") | 1


# A context's hash is a weighted sum of its facts' hashes, so that one product gives all the contexts of all sites.
_WEIGHTS = np.array(
    [
        [_weight(name, fact) * (fact in facts) for name, facts in CONTEXTS.items()]
        for fact in (*_FACTS, *_TOKENS, *_SHAPES)
    ],
    np.uint64,
)
_KINDS = {SiteKind.MEMBER: 1, SiteKind.REFERENCE: 1, SiteKind.NAME: 2, SiteKind.STATEMENT: 2, SiteKind.NEW: 3}
_KEYWORDS = """assert boolean break byte case catch char class continue default do double else false final finally float
for if instanceof int long new null return short super switch synchronized this throw true try var when while yield"""
KEYWORDS = frozenset(_KEYWORDS.split())
_VARIABLE = word_id("variable")


def is_counted(site: Site) -> bool:
    """Variables inside expressions are left out: they are many, and their names say little elsewhere."""
    return site.word.endswith(Role.CALL) if site.kind is SiteKind.NAME else True


def receiver_words(site: Site, latest: int) -> list[str]:
    """The last few things done to the receiver before the site, and then what made it."""
    words = [event.word for event in site.trace.events_before(site.receiver_key, site.time, latest)]
    origin = site.receiver.origin if site.receiver else ""
    return [*words, origin] if origin and words[-1:] != [origin] else words


def enclosing_call(site: Site) -> str:
    context = site.context
    return f"{context.call_site.word}{len(context.arguments)}" if context.call_site else ""


@lru_cache(1 << 14)
def _read_token(token: bytes) -> tuple[str, int, int]:
    """Its text, hash and shape's hash. A literal is only its kind, so that none is ever stored."""
    text = token.decode(errors="replace")
    if text[0] in "\"'":
        text = text[0]
    elif text[0].isdigit() or (text[0] == "." and text[1:2].isdigit()):
        text = "0"
    is_variable = is_name(token) and text[0].islower() and text not in KEYWORDS
    return text, word_id(text), _VARIABLE if is_variable else word_id(text)


class MemberContexts:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        counted = [site for site in trace.sites if site is not trace.cursor and is_counted(site)]
        # A walk to the cursor is made for that site alone, which looks only so far back.
        self.counted = counted[-_EARLIER_SITES:] if trace.cursor else counted
        self._fresh = [site for site in self.counted if not site.keys]  # The others come from an earlier walk.
        skipped = len(counted) - len(self._fresh) - _SITES_IN_A_WINDOW if trace.cursor else 0
        self._raw_tokens, self._offsets = tokenize(trace.text, counted[skipped].offset if skipped > 0 else 0)
        self._texts, ids, shapes = zip(*map(_read_token, self._raw_tokens), ("", 0, 0), strict=True)
        self._ids = (0,) * _WINDOW + ids
        self._shapes = [0] * _WINDOW + [
            id_ if following == "(" else shape
            for id_, shape, following in zip(ids, shapes, self._texts[1:], strict=False)
        ]
        self._call_ids = [word_id("")] * 3 + [word_id(call.word) for call in trace.calls]

    def _position(self, site: Site) -> int:
        return bisect_left(self._offsets, site.offset)

    def tokens_before(self, site: Site, count: int) -> list[str]:
        position = self._position(site)
        return [*self._texts[max(0, position - count) : position], *_imagined_tokens(site)][-count:]

    @cached_property
    def heading(self) -> list[str]:
        """The member's tokens before its parameters or initializer: annotations, modifiers and type."""
        tokens, _ = tokenize(self.trace.text[: self.trace.sites[0].offset])
        return list(takewhile(lambda text: text not in "(={", (_read_token(token)[0] for token in tokens[:_WINDOW])))

    def prose_before(self, site: Site) -> tuple[str, str]:
        """The nearest string literal and the nearest comment. They are compared with names, and never hashed."""
        position = self._position(site)
        literal = comment = b""
        end = site.offset
        for back in range(position - 1, max(-1, position - 1 - _PROSE_TOKENS), -1):
            token, start = self._raw_tokens[back], self._offsets[back]
            comment = comment or self.trace.text[start + len(token) : end].strip()
            literal = literal or token * (token.startswith(b'"') and position - back <= _WINDOW)
            end = start
        return literal[-_LONGEST_PROSE:].decode(errors="replace"), comment[-_LONGEST_PROSE:].decode(errors="replace")

    def of(self, sites: Sequence[Site]) -> NDArray[np.uint32]:
        """(sites, contexts)"""
        listed = array("Q", chain.from_iterable(map(self._facts, sites)))
        facts = np.frombuffer(listed, np.uint64).reshape(len(sites), len(_WEIGHTS))
        mixed = (facts @ _WEIGHTS) * np.uint64(0x9E3779B97F4A7C15)
        return (mixed >> np.uint64(32)).astype(np.uint32)

    def keys_before(self, site: Site | None = None) -> bytes:
        """Each counted site's word in each of its contexts: of the latest before this site, or else of all."""
        if self._fresh:
            words = np.array([word_id(fresh.word) for fresh in self._fresh], np.uint32)
            for fresh, keys in zip(self._fresh, self.of(self._fresh) + words[:, None], strict=True):
                fresh.keys = keys.tobytes()
            self._fresh = []
        end = bisect_left(self.counted, site.time, key=lambda counted: counted.time) if site else len(self.counted)
        return b"".join([counted.keys for counted in self.counted[max(0, end - _EARLIER_SITES) if site else 0 : end]])

    def _facts(self, site: Site) -> list[int]:
        context = site.context
        events = ["", "", *receiver_words(site, 2)]
        calls = self._call_ids[site.calls_before : site.calls_before + 3]
        # An argument's type is costly to find, and the call around it says as much.
        expected = () if context.call else context.expected()
        facts = (
            context.place,
            enclosing_call(site),
            erased_name(expected[0]) if expected else "",
            site.receiver.name if site.receiver else "",
            site.around.method_name,
            context.target,
            site.around.block,
        )
        position = self._position(site)
        ids, shapes = self._ids[position : position + _WINDOW], self._shapes[position : position + _WINDOW]
        for token in _imagined_tokens(site):
            _, id_, shape = _read_token(token.encode())
            ids, shapes = (*ids[1:], id_), [*shapes[1:], shape]
        on_receiver = word_id(site.type_name), word_id(events[-1]), word_id(events[-2])
        return [_KINDS[site.kind], *on_receiver, *calls[::-1], *map(word_id, facts), *ids[::-1], *shapes[::-1]]


def _imagined_tokens(site: Site) -> tuple[str, ...]:
    return (site.receiver.name, ".") if site.is_imagined and site.receiver else ()
