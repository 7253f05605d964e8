"""Means over repositories, with their confidence intervals."""

from collections.abc import Callable, Iterable, Sequence
from math import sqrt
from statistics import NormalDist, fmean

import numpy as np
from msgspec import Struct

_Z_95 = NormalDist().inv_cdf(0.975)
# Two hits and two misses, as Agresti and Coull add: three hits in three must not look certain.
_DOUBT = (0.0, 0.0, 1.0, 1.0)


class Estimate(Struct, frozen=True):
    """A share between 0 and 1, and its 95% interval."""

    value: float
    low: float
    high: float


class Accuracy(Struct, frozen=True):
    sites: int
    top1: Estimate
    top5: Estimate
    top10: Estimate
    top20: Estimate
    mrr: Estimate
    listed: Estimate


def estimate(samples: Iterable[Sequence[float]]) -> Estimate:
    """Each repository's sample weighs the same, whatever its size. None may be empty."""
    means, variances = [], []
    for sample in samples:
        means.append(fmean(sample))
        variances.append(float(np.var([*sample, *_DOUBT])) / (len(sample) + len(_DOUBT)))
    value, margin = fmean(means), _Z_95 * sqrt(sum(variances)) / len(means)
    return Estimate(round(value, 4), round(max(0.0, value - margin), 4), round(min(1.0, value + margin), 4))


def accuracy(ranks: Sequence[Sequence[int]]) -> Accuracy:
    """Takes each repository's ranks, in which 0 stands for an answer that was not listed."""

    def mean_of(credit: Callable[[int], float]) -> Estimate:
        return estimate([credit(rank) if rank else 0.0 for rank in sample] for sample in ranks)

    def top(k: int) -> Estimate:
        return mean_of(lambda rank: rank <= k)

    sites = sum(map(len, ranks))
    return Accuracy(sites, top(1), top(5), top(10), top(20), mean_of(lambda rank: 1 / rank), mean_of(lambda _: 1))
