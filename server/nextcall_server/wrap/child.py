"""The wrapped server's process."""

import ctypes
import shutil
import signal
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import PIPE, Popen

from nextcall_server.lsp.transport import Connection

_PR_SET_PDEATHSIG = 1


class Child(Connection):
    """Its standard error is ours, so that its log reaches the editor."""

    def __init__(self, command: Sequence[str]) -> None:
        program = shutil.which(command[0]) or command[0]  # On Windows, only this finds `jdtls.bat` for `jdtls`.
        tie = _die_with_parent if sys.platform == "linux" else None
        process = Popen([program, *command[1:]], stdin=PIPE, stdout=PIPE, preexec_fn=tie)
        assert process.stdin and process.stdout
        super().__init__(process.stdout, process.stdin)
        self._process = process
        self._sender = ThreadPoolExecutor(1)  # A server that is too busy to read must not hold up our answers.

    def send_body(self, body: bytes) -> None:
        self._sender.submit(super().send_body, body)

    def hang_up(self) -> None:
        """Close its input, after all that has been sent."""

        def close() -> None:
            with suppress(OSError):
                self._writer.close()

        self._sender.submit(close)


def _die_with_parent() -> None:
    """If we are killed outright, jdtls would take a minute to act on its closed input."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
