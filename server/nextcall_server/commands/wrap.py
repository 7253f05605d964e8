"""`nextcall wrap`."""

from typing import Annotated

import typer

from nextcall_server.commands.failure import fail


def wrap(command: Annotated[list[str], typer.Argument(help="The command that starts jdtls, after `--`.")]) -> None:
    """Run jdtls, with its completions re-ranked."""
    from nextcall_server.lsp.transport import claim_stdio
    from nextcall_server.wrap.child import Child

    editor = claim_stdio()
    try:
        jdtls = Child(command)  # Before our own imports: it is the slower of the two to start.
    except OSError as error:
        fail(f"cannot start {command[0]}: {error.strerror}")

    from nextcall_server.wrap.relay import Relay

    Relay(editor, jdtls).run()
