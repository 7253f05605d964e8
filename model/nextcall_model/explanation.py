"""Why the first suggestions came first."""

from collections.abc import Sequence

import numpy as np

from nextcall_analysis.sites.site import Role, Site
from nextcall_analysis.types import simple_name
from nextcall_model.encoding import SIGNALS
from nextcall_model.pieces import history_calls
from nextcall_model.ranking import Choice, Scorer
from nextcall_model.suggestion import Explanation

_EXPLAINED = 3
_SIGNALS_SHOWN = 5


def explain(site: Site, choices: Sequence[Choice], scorer: Scorer) -> Explanation:
    signals = {}
    for choice in choices[:_EXPLAINED]:
        label = f"{choice.receiver}.{choice.candidate.name}".removeprefix(".")
        signals[label] = _strongest_signals(choice, scorer)
    return Explanation(tuple(map(_call_label, history_calls(site))), signals)


def _call_label(call: Site) -> str:
    name = simple_name(call.word[:-1])
    return f"new {name}" if call.word.endswith(Role.CREATION) else f"{simple_name(call.owner) or '?'}.{name}"


def _strongest_signals(choice: Choice, scorer: Scorer) -> list[tuple[str, float]]:
    """What the score loses without each signal. The candidate is scored once more for each, beside its rivals."""
    inputs = choice.encoded.inputs
    present = np.flatnonzero(inputs.signals[choice.row])
    without = np.tile(inputs.signals[choice.row], (len(present), 1))
    without[np.arange(len(present)), present] = 0
    copies = np.tile(inputs.candidates[choice.row], (len(present), 1))
    probed = inputs._replace(
        candidates=np.concatenate([inputs.candidates, copies]), signals=np.concatenate([inputs.signals, without])
    )
    scores = scorer.score([probed])
    gains = scores[choice.row] - scores[len(inputs.candidates) :]
    strongest = np.argsort(-gains)[:_SIGNALS_SHOWN]
    return [(SIGNALS[present[place]], round(float(gains[place]), 2)) for place in strongest if gains[place] > 0]
