"""A site and its candidates as the network's inputs. Training, evaluation and serving all come through here."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextcall_analysis.semantics.classes import ClassInfo
from nextcall_analysis.semantics.subtyping import View
from nextcall_analysis.sites.candidates import Candidate, Group, members_at, names_at
from nextcall_analysis.sites.class_candidates import creatable_at
from nextcall_analysis.sites.site import Site, SiteKind, Trace
from nextcall_model import pieces
from nextcall_model.contexts import CONTEXTS, MemberContexts
from nextcall_model.profiles import TRAITS, Facet, Profile, profile_of
from nextcall_model.queries import OVERLAPS, RELATIONS, Clues
from nextcall_model.tables import Table
from nextcall_model.usage import SCOPES, Scopes
from nextcall_model.words import topics

SIGNALS = (
    *(f"{scope}.{context}.{measure}" for measure in ("count", "share") for scope in SCOPES for context in CONTEXTS),
    *TRAITS,
    "outwardness",
    *RELATIONS,
    *(f"{source}.{measure}" for measure in ("covers_name", "is_covered", "singles_out") for source in OVERLAPS),
)
SIGNAL_SCALE = 255  # Signals lie between 0 and 1, and travel as bytes.


class Inputs(NamedTuple):
    history: NDArray[np.uint32]  # (start word + calls, CALL_PIECES)
    site: NDArray[np.uint32]  # (SITE_SLOTS, SLOT_PIECES)
    candidates: NDArray[np.uint32]  # (candidates, CANDIDATE_PIECES)
    signals: NDArray[np.uint8]  # (candidates, SIGNALS)
    strongest: NDArray[np.uint8]  # (SIGNALS,): each one's highest value, by which a candidate sees its rivals


class Encoded(NamedTuple):
    site: Site
    candidates: list[Candidate]
    words: list[str]
    groups: list[Group]  # Of each candidate.
    inputs: Inputs


def groups_at(site: Site, letters: str = "") -> list[Group]:
    if site.kind is SiteKind.NEW:
        return creatable_at(site, letters)
    return members_at(site) if site.receiver else names_at(site)


class Encoder:
    """Encodes the sites of one member."""

    def __init__(self, trace: Trace, scopes: Scopes) -> None:
        self.scopes, self._contexts = scopes, MemberContexts(trace)
        self._call_pieces = cache(pieces.call_pieces)
        self._in_method: tuple[int, Table] | None = None

    def encode(self, site: Site, groups: Sequence[Group]) -> Encoded | None:
        groups = [group for group in groups if group.candidates]
        if not groups:
            return None
        clues = Clues(site, self._contexts)
        views: dict[ClassInfo | None, View] = {view.info: view for view in site.views}
        profiles = [profile_of(clues.index, group, views.get(group.info)) for group in groups]
        candidates = list(chain.from_iterable(group.candidates for group in groups))
        words = list(chain.from_iterable(profile.untyped.words for profile in profiles))
        owners = list(chain.from_iterable([group] * len(group.candidates) for group in groups))
        bags = np.concatenate([profile.untyped.pieces for profile in profiles])
        starts = list(accumulate((len(group.candidates) for group in groups), initial=0))
        if site.receiver is None and site.kind is not SiteKind.NEW:
            _mark_states(site, profiles, starts, candidates, bags)

        word_ids = np.concatenate([profile.untyped.word_ids for profile in profiles])
        shadowed = _shadowed(profiles, starts)
        word_ids[shadowed] = 1  # So that they take no share of the counts.
        outwardness = np.repeat(np.arange(len(groups), dtype=np.float32) / 4, np.diff(starts))
        columns = [
            np.concatenate([profile.untyped.traits for profile in profiles]),
            outwardness[:, None],
            *_query_signals(clues, profiles, starts),
        ]
        signals = np.hstack([self._count_signals(site, word_ids), _as_bytes(np.hstack(columns))])
        if shadowed:
            for row in reversed(shadowed):
                del candidates[row], words[row], owners[row]
            bags, signals = np.delete(bags, shadowed, axis=0), np.delete(signals, shadowed, axis=0)
        site_bags = np.array(pieces.site_pieces(site, clues.tokens, clues.heading), np.uint32)
        return Encoded(
            site, candidates, words, owners, Inputs(self._history(site), site_bags, bags, signals, signals.max(axis=0))
        )

    def _history(self, site: Site) -> NDArray[np.uint32]:
        calls = pieces.history_calls(site)
        relations = pieces.relation_pieces(site, calls)
        steps = [[*self._call_pieces(call), relation] for call, relation in zip(calls, relations, strict=True)]
        return np.array([pieces.start_pieces(site), *steps], np.uint32)

    def _count_signals(self, site: Site, word_ids: NDArray[np.uint32]) -> NDArray[np.uint8]:
        if not self._in_method or self._in_method[0] != site.time:  # Imagined sites share their statement's.
            self._in_method = site.time, Table(bytearray(self._contexts.keys_before(site)))
        _, in_method = self._in_method
        contexts = self._contexts.of([site]).T  # The first is the name alone: without it, a word is in no other.
        used = self.scopes.may_hold(contexts[0] + word_ids, in_method)
        keys = (contexts + word_ids[used]).ravel()
        counts = self.scopes.count(keys, in_method).reshape(len(SCOPES) * len(CONTEXTS), len(used))
        # The half keeps one use in one from looking as sure as fifty in fifty.
        shares = counts / (counts.sum(axis=1, keepdims=True) + 0.5)
        signals = np.zeros((len(word_ids), 2 * len(counts)), np.uint8)
        signals[used] = _as_bytes(np.concatenate([np.log1p(counts) / 6, np.sqrt(shares)])).T
        return signals


def _as_bytes(signals: NDArray[np.float32]) -> NDArray[np.uint8]:
    return np.asarray(np.minimum(signals, 1) * SIGNAL_SCALE + 0.5, np.uint8)


def _shadowed(profiles: Sequence[Profile], starts: Sequence[int]) -> list[int]:
    """The rows of the words that an earlier candidate already has."""
    rows = set[int]()
    for position, (profile, start) in enumerate(zip(profiles, starts, strict=False)):
        rows.update(start + row for row in profile.untyped.repeats)
        for earlier in profiles[:position]:
            rows.update(
                start + profile.untyped.rows[word] for word in profile.untyped.rows.keys() & earlier.untyped.rows.keys()
            )
    return sorted(rows)


def _mark_states(
    site: Site,
    profiles: Sequence[Profile],
    starts: Sequence[int],
    candidates: list[Candidate],
    bags: NDArray[np.uint32],
) -> None:
    for profile, start in zip(profiles, starts, strict=False):
        by_name = profile.postings(Facet.NAME)
        for name in by_name.keys() & site.trace.events.keys():
            for event in site.trace.events_before(name, site.time, 1):
                for row in by_name[name]:
                    bags[start + row, -1] = pieces.state_piece(candidates[start + row], event.word)


def _query_signals(clues: Clues, profiles: Sequence[Profile], starts: Sequence[int]) -> list[NDArray[np.float32]]:
    queries: list[tuple[Facet, Mapping[str, float]]] = [(facet, terms(clues)) for facet, terms in RELATIONS.values()]
    for names in OVERLAPS.values():
        queries.append((Facet.TOPIC, dict.fromkeys(frozenset[str]().union(*map(topics, names(clues))), 1.0)))
    width = len(queries)
    hits: list[list[int]] = []  # For each term that is found, its rows in a group,
    facts: list[tuple[int, int, float]] = []  # how many they are, the cell of that group's first row, and its weight.
    for profile, start in zip(profiles, starts, strict=False):
        for column, (facet, terms) in enumerate(queries):
            if terms and (rows_of := profile.postings(facet)):
                for term in terms.keys() & rows_of.keys():
                    hits.append(rows_of[term])
                    facts.append((len(rows_of[term]), start * width + column, terms[term]))
    table = np.array(facts).reshape(-1, 3)
    sizes, first_cells, weights = table.repeat(table[:, 0].astype(np.intp), axis=0).T
    cells = np.fromiter(chain.from_iterable(hits), np.intp, len(sizes)) * width + first_cells.astype(np.intp)
    found, rarity = (
        np.bincount(cells, each, starts[-1] * width).astype(np.float32).reshape(-1, width)
        for each in (weights, 1 / sizes)
    )
    relations, shared = found[:, : len(RELATIONS)], found[:, len(RELATIONS) :]
    own_topics = np.concatenate([profile.untyped.topic_counts for profile in profiles])
    source_topics = np.array([len(terms) or 1 for _, terms in queries[len(RELATIONS) :]], np.float32)
    return [relations, shared / own_topics[:, None], shared / source_topics, rarity[:, len(RELATIONS) :] / 2]
