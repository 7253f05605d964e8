"""The ranker: a GRU reads the method's earlier calls, and each candidate is scored against what it read."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nextcall_model.encoding import SIGNAL_SCALE
from nextcall_model.manifest import Dimensions
from nextcall_model.pieces import SITE_SLOTS


class PieceBags(nn.Module):
    """A symbol's vector is the sum of its pieces'. Row 0, for padding and unknown pieces, stays zero."""

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(rows, width) * 0.02)
        self.table.data[0] = 0

    def forward(self, pieces: Tensor) -> Tensor:
        flat = pieces.flatten(0, -2)
        known = flat != 0
        starts = functional.pad(known.sum(1).cumsum(0)[:-1], (1, 0))
        return functional.embedding_bag(flat[known], self.table, starts, mode="sum").view(*pieces.shape[:-1], -1)


class Network(nn.Module):
    def __init__(self, size: Dimensions, pieces: int, signals: int) -> None:
        super().__init__()
        self.size = size
        self.bags: nn.Module = PieceBags(pieces, size.embedding)
        self.recurrent = nn.GRU(size.embedding, size.recurrent, batch_first=True) if size.recurrent else None
        self.to_query = nn.Linear(size.recurrent + SITE_SLOTS * size.embedding + signals, 2 * size.query)
        # The query gives a vector to match with the candidate's, one to gate it, and a bias and a gain for the MLP.
        self.from_query = nn.Linear(2 * size.query, 2 * size.embedding + 2 * size.hidden)
        self.from_signals = nn.Linear(signals, size.hidden)
        self.from_candidate = nn.Linear(size.embedding, size.hidden, bias=False)
        self.head = nn.Sequential(nn.Linear(size.hidden, size.hidden // 2), nn.ReLU(), nn.Linear(size.hidden // 2, 1))

    def forward(
        self,
        history: Tensor,
        last_step: Tensor,
        site: Tensor,
        strongest: Tensor,
        candidates: Tensor,
        signals: Tensor,
        site_of: Tensor,
    ) -> Tensor:
        """Takes a `Batch`, and gives (candidates,) scores."""
        described = [self.bags(site).flatten(1), strongest.float() / SIGNAL_SCALE]
        if self.recurrent:
            states, _ = self.recurrent(self.bags(history))  # (sites, steps, recurrent)
            described.append(states.gather(1, last_step.view(-1, 1, 1).expand(-1, 1, self.size.recurrent)).squeeze(1))
        query = self.from_query(functional.relu(self.to_query(torch.cat(described, 1))))
        widths = [self.size.embedding, self.size.embedding, self.size.hidden, self.size.hidden]
        match, gate, bias, gain = (part.index_select(0, site_of) for part in query.split(widths, 1))
        candidate = self.bags(candidates)  # (candidates, embedding)
        evidence = self.from_signals(signals.float() * (2 / SIGNAL_SCALE))
        hidden = functional.relu(evidence * (1 + gain) + self.from_candidate(candidate * (1 + gate)) + bias)
        scores: Tensor = self.head(hidden).squeeze(1) + (match * candidate).sum(1)
        return scores
