"""The set-up and the end of a long-running process."""

import gc
import os
import sys
from contextlib import suppress
from typing import BinaryIO, NoReturn


def claim_stdout() -> BinaryIO:
    """Take standard output for a protocol, so that whatever a library prints goes to standard error."""
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return output


def tune_interpreter() -> None:
    gc.set_threshold(50_000, 20, 100)  # The heap is large and long-lived, and a full collection stalls a keystroke.
    sys.setswitchinterval(0.0002)  # A request waits this long for a thread that is busy with files.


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
