"""`nextcall serve`."""

from typing import Annotated

import typer

from nextcall_server.process import claim_streams, tune_interpreter


def serve(
    stdio: Annotated[bool, typer.Option("--stdio", help="Talk over standard input and output, as always.")] = True,
    client_process_id: Annotated[int | None, typer.Option("--clientProcessId", hidden=True)] = None,
) -> None:
    """Run the language server."""
    streams = claim_streams()
    tune_interpreter()

    from nextcall_server.lsp.session import Session
    from nextcall_server.lsp.transport import Connection

    Session(Connection(*streams)).run()
