"""The set-up and the end of a long-running process."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NoReturn


def claim_streams() -> tuple[BinaryIO, BinaryIO]:
    """Take standard input and output for a protocol, out of the libraries' reach.

    What they print goes to standard error. On Windows, loading one can hang while a thread reads standard input.
    """
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return streams


def tune_interpreter() -> None:
    gc.set_threshold(50_000, 20, 100)  # A collection stalls a keystroke, so the server makes its own, in pauses.
    sys.setswitchinterval(0.0002)  # A request waits this long, many times over, for a thread that is busy with files.


def collecting_young_garbage() -> Iterator[int]:
    young, collections, _ = gc.get_count()
    if young > 2000:
        yield gc.collect(1 if collections >= 5 else 0)


def collect_old_garbage() -> None:
    if gc.get_count()[2]:
        gc.collect()


def is_running(process_id: int) -> bool:
    import psutil

    try:
        return psutil.Process(process_id).status() != psutil.STATUS_ZOMBIE
    except psutil.AccessDenied:
        return True
    except (psutil.NoSuchProcess, ValueError, OverflowError):
        return False


def end(status: int, grace: float = 0) -> NoReturn:
    """Exit with all our descendants, which get `grace` seconds to leave by themselves."""
    import psutil

    try:
        alive = psutil.Process().children(recursive=True)
        for seconds, stop in ((grace, psutil.Process.terminate), (1, psutil.Process.kill)):
            _, alive = psutil.wait_procs(alive, timeout=seconds)
            for process in alive:
                with suppress(psutil.Error):
                    stop(process)
    finally:
        os._exit(status)  # An orderly exit would wait for threads that are reading stdin or walking folders.
