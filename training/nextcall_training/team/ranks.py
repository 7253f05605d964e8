"""The processes that `torchrun` starts. Without it there is one, the leader, and PyTorch is not imported here."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

_LONGEST_WAIT = timedelta(days=1)  # The others wait while the leader extracts.

T = TypeVar("T")


def is_leader() -> bool:
    return _is_alone() or os.environ["RANK"] == "0"


@contextmanager
def process_group() -> Iterator[None]:
    if _is_alone():
        yield
        return
    from torch import cuda, distributed

    if cuda.is_available():
        cuda.set_device(int(os.environ["LOCAL_RANK"]))
    has_nccl = cuda.is_available() and distributed.is_nccl_available()
    distributed.init_process_group("cpu:gloo,cuda:nccl" if has_nccl else "gloo", timeout=_LONGEST_WAIT)
    try:
        yield
    finally:
        distributed.destroy_process_group()


def from_leader(compute: Callable[[], T]) -> T:
    """The leader computes, and every rank gets the result."""
    if _is_alone():
        return compute()
    from torch import device, distributed

    box = [compute() if is_leader() else None]
    distributed.broadcast_object_list(box, device=device("cpu"))
    assert box[0] is not None
    return box[0]


def _is_alone() -> bool:
    return "TORCHELASTIC_RUN_ID" not in os.environ
