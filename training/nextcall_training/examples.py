"""Sites with their answers, thinned out for training."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from nextcall_analysis.sites.site import Role, Site, SiteKind
from nextcall_model.encoding import SIGNALS, Encoded, Inputs, groups_at
from nextcall_model.profiles import TRAITS
from nextcall_training.repository import WalkedMember

# The share of sites kept, by kind and by whether a call is written there. Calls after a dot matter most.
_KEPT = {SiteKind.STATEMENT: (0.3, 0.3), SiteKind.NAME: (0.08, 0.5), SiteKind.MEMBER: (0.5, 1.0)}
_LIKELY_RIVALS, _OTHER_RIVALS = 28, 12
_COSTLY_SCOPE = 250  # Where more names than this are in scope, as in an Android view, fewer sites are kept.
_EVIDENCE = np.array([name not in TRAITS for name in SIGNALS], np.float32)


class Example(NamedTuple):
    kind: str  # The site's kind, followed by `(` if the answer is a call.
    inputs: Inputs
    answer: int
    # Added to the scores in the loss. They undo the thinning, so that the network learns true probabilities.
    offsets: NDArray[np.float32]


def examples_of(member: WalkedMember, all_rivals: bool = False) -> Iterator[Example]:
    """Sites whose answer is not among the candidates teach nothing, and are left out."""
    random = np.random.default_rng(crc32(member.trace.text))
    for site in member.trace.sites:
        if random.random() >= _share_kept(site, site.word.endswith(Role.CALL)):
            continue
        groups = groups_at(site)
        if not site.receiver and random.random() * sum(len(group.candidates) for group in groups) > _COSTLY_SCOPE:
            continue
        encoded = member.encoder.encode(site, groups)
        if encoded and len(encoded.words) > 1 and site.word in encoded.words:
            example = _example(encoded, encoded.words.index(site.word))
            yield example if all_rivals else _with_fewer_rivals(example, random)


def _share_kept(site: Site, is_call: bool) -> float:
    return _KEPT.get(site.kind, (1.0, 1.0))[is_call]


def _example(encoded: Encoded, answer: int) -> Example:
    site = encoded.site
    of_value, of_call = log(_share_kept(site, False)), log(_share_kept(site, True))
    offsets = np.array([of_call if word[-1:] == "(" else of_value for word in encoded.words], np.float32)
    return Example(site.kind + Role.CALL * site.word.endswith(Role.CALL), encoded.inputs, answer, offsets)


def _with_fewer_rivals(example: Example, random: np.random.Generator) -> Example:
    """Keep the candidates with the most evidence, and a sample that stands for the rest."""
    inputs = example.inputs
    if len(inputs.candidates) <= _LIKELY_RIVALS + _OTHER_RIVALS:
        return example
    by_evidence = np.argsort(-(inputs.signals.astype(np.float32) @ _EVIDENCE))
    rest = random.permutation(by_evidence[_LIKELY_RIVALS:])
    sample = rest[np.argsort(rest != example.answer, kind="stable")[:_OTHER_RIVALS]]
    kept = np.concatenate([by_evidence[:_LIKELY_RIVALS], sample])
    offsets = example.offsets[kept]
    offsets[_LIKELY_RIVALS:] += log(len(rest) / _OTHER_RIVALS)
    fewer = inputs._replace(candidates=inputs.candidates[kept], signals=inputs.signals[kept])
    return Example(example.kind, fewer, kept.tolist().index(example.answer), offsets)
