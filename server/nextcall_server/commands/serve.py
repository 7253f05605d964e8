"""`nextcall serve`."""

from typing import Annotated

import typer


def serve(
    stdio: Annotated[bool, typer.Option("--stdio", help="Talk over standard input and output, as always.")] = True,
    client_process_id: Annotated[int | None, typer.Option("--clientProcessId", hidden=True)] = None,
) -> None:
    """Run the language server."""
    from nextcall_server.lsp.transport import claim_stdio

    editor = claim_stdio()

    from nextcall_server.lsp.session import Session

    Session(editor).run()
