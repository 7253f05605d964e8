"""Symbols as bags of hashed pieces, padded with 0. A name that no corpus holds still has familiar pieces."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from nextcall_analysis.sites.candidates import Candidate
from nextcall_analysis.sites.site import Role, Site
from nextcall_analysis.types import erased_name, simple_name
from nextcall_model.contexts import enclosing_call, receiver_words
from nextcall_model.words import name_parts, word_id

CANDIDATE_PIECES = 8
CALL_PIECES = 10
SITE_SLOTS, SLOT_PIECES = 4, 10
HISTORY_LENGTH = 24


def bag(texts: Sequence[str], size: int) -> list[int]:
    pieces = [word_id(text) for text in texts[:size] if text]
    return pieces + [0] * (size - len(pieces))


def _word_pieces(owner: str, word: str, name: str) -> list[str]:
    parts = name_parts(name)
    return [
        f"{owner} {word}" if owner else "",
        f"word {word}",
        f"first {parts[:1]}{word[-1:] * (word != name)}",
        *parts[1:][-3:],
    ]


def candidate_pieces(candidate: Candidate) -> list[int]:
    """The last piece is left free for `state_piece`."""
    is_variable = candidate.role is not Role.CALL and not candidate.is_class
    type_piece = f"type{candidate.role * is_variable} {erased_name(candidate.type)}"
    return _candidate_bag(type_piece, candidate.owner.name if candidate.owner else "", candidate.word, candidate.name)


@lru_cache(1 << 13)  # Inherited members and locals come up again and again.
def _candidate_bag(type_piece: str, owner: str, word: str, name: str) -> list[int]:
    return [*bag([type_piece, *_word_pieces(owner, word, name)], CANDIDATE_PIECES - 1), 0]


def state_piece(candidate: Candidate, last_event: str) -> int:
    """What was last done to a variable: a lock that was locked is about to be unlocked."""
    return word_id(f"state{candidate.role} {last_event}")


def history_calls(site: Site) -> list[Site]:
    return site.trace.calls[max(0, site.calls_before - HISTORY_LENGTH) : site.calls_before]


def call_pieces(call: Site) -> list[int]:
    """All but the last, which says how the call relates to the site that reads it."""
    name = simple_name(call.word[:-1])
    receiver = f"name {call.receiver.name}" if call.receiver else "bare"
    situation = [f"place {call.context.place}", f"block {call.around.block}", receiver]
    return bag([*situation, *_word_pieces(call.owner, call.word, name)], CALL_PIECES - 1)


def start_pieces(site: Site) -> list[int]:
    """The history's first word. Without one, an empty sequence would abort ONNX Runtime."""
    return bag(["start", *_method_pieces(site)], CALL_PIECES)


def relation_pieces(site: Site, calls: Iterable[Site]) -> list[int]:
    unfinished, call = set(), site.context.call_site
    while call:
        unfinished.add(call.time)
        call = call.context.call_site
    key, type_name = site.receiver_key, site.type_name
    return [
        _RELATIONS[call.time in unfinished][2 if call.receiver_key == key else call.type_name == type_name]
        for call in calls
    ]


_RELATIONS = [[word_id(f"{state} {kin}") for kin in ("other", "same type", "same")] for state in ("finished", "open")]


def _method_pieces(site: Site) -> list[str]:
    info, name = site.around.frames[0].info, site.around.method_name
    above = info.supertypes[0].name if info.supertypes else ""
    class_parts = name_parts(simple_name(info.name))
    return [
        f"in {name}",
        f"extends {above}",
        f"class {class_parts[-1:]}",
        f"verb {name_parts(name)[:1]}",
        *name_parts(name)[1:],
    ]


def site_pieces(site: Site, tokens: Sequence[str], heading: Sequence[str]) -> list[list[int]]:
    """Four bags, for the receiver, the place, the enclosing method and the last tokens."""
    context, receiver = site.context, site.receiver
    events = ["", "", *receiver_words(site, 2)]
    name = receiver.name if receiver else ""
    receiver_slot = [f"{site.kind} {receiver and receiver.meaning.name}", f"receiver {site.type_name}", f"name {name}"]
    receiver_slot += [f"after {events[-1]}", f"{site.type_name} after {events[-1]}", f"earlier {events[-2]}"]
    receiver_slot += [*name_parts(name)[-2:], *name_parts(simple_name(site.type_name))[-2:]]

    target = next(iter(context.target_names()), "")
    place_slot = [f"place {context.place}", f"block {site.around.block}", f"inside {enclosing_call(site)}"]
    place_slot += [f"expects {erased_name(type_)}" for type_ in context.expected()[:3]]
    place_slot += [f"target {target}", *name_parts(target)[-3:]]

    token_slot = [f"token{back} {token}" for back, token in enumerate(reversed(tokens[-8:]))]
    token_slot += [" ".join(tokens[-3:]), f"{context.place} {site.type_name}"]
    method_slot = [f"starts {heading[:2]}", f"gives {heading[-2:-1]}", *_method_pieces(site)]
    return [bag(slot, SLOT_PIECES) for slot in (receiver_slot, place_slot, method_slot, token_slot)]
