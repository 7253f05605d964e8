"""Type into the example project as an editor would, and print what the real server offers."""

import asyncio
import sys
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

PROJECT = Path(__file__).resolve().parent / "library"
NEW_FILE = PROJECT / "src/main/java/library/Fines.java"  # Only ever a buffer, so no answer is on disk.
HEAD = """\
package library;

import java.util.*;
import java.util.concurrent.locks.Lock;

class Fines {
    void charge(Loan loan, List<Loan> loans, Lock lock, java.time.LocalDate today) {
"""
CURSOR = "▌"
TYPED = (
    "String reader = loan.▌",
    "Iterator<Loan> rest = loans.iterator(); while (rest.▌) {}",
    "lock.lock(); try { loans.add(loan); } finally { ▌ }",
    "Map<String, Long> fines = new ▌",
)
SHOWN = 5


async def main() -> None:
    client = LanguageClient("demo", "1")
    indexed = asyncio.Event()

    @client.feature(lsp.WINDOW_WORK_DONE_PROGRESS_CREATE)
    @client.feature(lsp.WINDOW_LOG_MESSAGE)
    def ignore(_: lsp.WorkDoneProgressCreateParams | lsp.LogMessageParams) -> None: ...

    @client.feature(lsp.WINDOW_SHOW_MESSAGE)
    def show(params: lsp.ShowMessageParams) -> None:
        print(params.message, file=sys.stderr)

    @client.feature(lsp.PROGRESS)
    def progress(params: lsp.ProgressParams) -> None:
        if params.value and params.value["kind"] == "end":
            indexed.set()

    await client.start_io(sys.executable, "-m", "nextcall_server", "serve")
    capabilities = lsp.ClientCapabilities(window=lsp.WindowClientCapabilities(work_done_progress=True))
    await client.initialize_async(lsp.InitializeParams(capabilities, root_uri=PROJECT.as_uri()))
    client.initialized(lsp.InitializedParams())
    await asyncio.wait_for(indexed.wait(), 120)

    for line in TYPED:
        items = await complete(client, line)
        print(f"\n{line}")
        for rank, item in enumerate(items[:SHOWN], 1):
            print(f"  {rank}. {item.label:48} {item.detail}")

    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]


async def complete(client: LanguageClient, line: str) -> list[lsp.CompletionItem]:
    document = lsp.TextDocumentIdentifier(NEW_FILE.as_uri())
    text = HEAD + line.replace(CURSOR, "") + "\n    }\n}\n"
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(document.uri, "java", 1, text)))
    cursor = lsp.Position(HEAD.count("\n"), line.index(CURSOR))
    result = await client.text_document_completion_async(lsp.CompletionParams(document, cursor))
    client.text_document_did_close(lsp.DidCloseTextDocumentParams(document))
    assert isinstance(result, lsp.CompletionList)
    return list(result.items)


if __name__ == "__main__":
    asyncio.run(main())
