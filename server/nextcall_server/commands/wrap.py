"""`nextcall wrap`."""

from typing import Annotated

import typer

from nextcall_server.commands.failure import fail
from nextcall_server.process import claim_streams, tune_interpreter


def wrap(command: Annotated[list[str], typer.Argument(help="The command that starts jdtls, after `--`.")]) -> None:
    """Run jdtls, with its completions re-ranked."""
    streams = claim_streams()
    tune_interpreter()

    from nextcall_server.lsp.transport import Connection
    from nextcall_server.wrap.child import Child

    try:
        jdtls = Child(command)  # Before our own imports: it is the slower of the two to start.
    except OSError as error:
        fail(f"cannot start {command[0]}: {error.strerror}")

    from nextcall_server.wrap.relay import Relay

    Relay(Connection(*streams), jdtls).run()
