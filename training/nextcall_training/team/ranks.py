"""The processes that `torchrun` starts. Without it there is one, the leader."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

import torch
from torch import distributed

_LONGEST_WAIT = timedelta(days=1)  # The others wait while the leader extracts.

T = TypeVar("T")


def is_leader() -> bool:
    return not distributed.is_torchelastic_launched() or os.environ["RANK"] == "0"


@contextmanager
def process_group() -> Iterator[None]:
    if not distributed.is_torchelastic_launched():
        yield
        return
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    has_nccl = torch.cuda.is_available() and distributed.is_nccl_available()
    distributed.init_process_group("cpu:gloo,cuda:nccl" if has_nccl else "gloo", timeout=_LONGEST_WAIT)
    try:
        yield
    finally:
        distributed.destroy_process_group()


def from_leader(compute: Callable[[], T]) -> T:
    """The leader computes, and every rank gets the result."""
    if not distributed.is_initialized():
        return compute()
    box = [compute() if is_leader() else None]
    distributed.broadcast_object_list(box, device=torch.device("cpu"))
    assert box[0] is not None
    return box[0]
