"""The requests that we answer: completion, documentation, signature help and ghost text."""

from collections import deque
from collections.abc import Mapping
from itertools import count

from lsprotocol import types as lsp

from nextcall_analysis.sites.site import SiteKind
from nextcall_server.engine import Engine
from nextcall_server.lsp.abilities import Abilities
from nextcall_server.lsp.documents import Document
from nextcall_server.lsp.items import OWN_DATA, ItemWriter
from nextcall_server.lsp.server import Server
from nextcall_server.lsp.signatures import signature_help
from nextcall_server.lsp.transport import Json, dig
from nextcall_server.wording import declaration

TRIGGERS = {".": SiteKind.MEMBER, ":": SiteKind.REFERENCE}
_SITE_AFTER = TRIGGERS | {" ": SiteKind.NEW}  # jdtls has the editor ask after every space.
_MAX_NAMES_AWAY_FROM_A_DOT = 200  # The editor asks again at each letter.
_LISTS_KEPT = 4  # An editor may still show, and resolve, a list from before the last request.


class Features:
    def __init__(self, server: Server, engine: Engine, documents: Mapping[str, Document]) -> None:
        self.abilities = Abilities()
        self._engine = engine
        self._documents = documents
        self._keys = count()
        self._recent: deque[ItemWriter] = deque(maxlen=_LISTS_KEPT)
        completion = lsp.CompletionOptions(trigger_characters=list(TRIGGERS), resolve_provider=True)
        server.handle(lsp.TEXT_DOCUMENT_COMPLETION, self._completion, completion)
        server.handle(lsp.COMPLETION_ITEM_RESOLVE, self._resolve)
        server.handle(lsp.TEXT_DOCUMENT_SIGNATURE_HELP, self._signature_help, lsp.SignatureHelpOptions(["(", ","]))
        server.handle(lsp.TEXT_DOCUMENT_INLINE_COMPLETION, self._inline_completion, lsp.InlineCompletionOptions())

    def rank(self, params: lsp.CompletionParams) -> ItemWriter | None:
        writer = self._writer(params.text_document.uri, params.position)
        trigger = params.context.trigger_character if params.context else None
        if writer is None or (trigger and _SITE_AFTER.get(trigger) is not writer.completion.site):
            return None  # Such as the colon of `case`, or the point of a number.
        self._recent.append(writer)
        return writer

    def is_incomplete(self, writer: ItemWriter | None) -> bool:
        """After a dot the list is whole, and the editor can narrow it. Elsewhere it depends on the letters typed."""
        whole = writer is None or writer.completion.site in TRIGGERS.values()
        return not (whole and self._engine.knows_workspace)

    def _completion(self, params: lsp.CompletionParams) -> Json:
        writer = self.rank(params)
        if writer and self._engine.settings.mode == "companion":
            return {"isIncomplete": True, "items": writer.starred_list()}  # The next letter makes others likely.
        return {"isIncomplete": self.is_incomplete(writer), "items": writer.whole_list() if writer else []}

    def _resolve(self, item: lsp.CompletionItem) -> lsp.CompletionItem:
        """An item that is not ours, or is from a list long gone, goes back as it came."""
        for writer in self._recent:
            match dig(item.data, OWN_DATA):
                case [writer.key, int(number)] if 0 <= number < len(writer.written):
                    suggestion, overload = writer.written[number]
                    item.detail = item.detail or declaration(suggestion, overload)
                    reference = overload.reference if overload else suggestion.reference
                    if text := reference and self._engine.documentation(writer.path, reference):
                        kind = lsp.MarkupKind.Markdown if self.abilities.markdown else lsp.MarkupKind.PlainText
                        item.documentation = lsp.MarkupContent(kind, text)
        return item

    def _signature_help(self, params: lsp.SignatureHelpParams) -> Json | None:
        document = self._documents.get(params.text_document.uri)
        if document is None or self._engine.settings.mode == "companion":
            return None
        found = self._engine.signatures(document.path, document.source, document.offset(params.position))
        return signature_help(found, self.abilities.parameter_offsets) if found and found.overloads else None

    def _inline_completion(self, params: lsp.InlineCompletionParams) -> Json:
        enabled = self._engine.settings.inline_completion
        writer = self._writer(params.text_document.uri, params.position) if enabled else None
        return {"items": writer.ghost_text() if writer else []}

    def _writer(self, uri: str, position: lsp.Position) -> ItemWriter | None:
        if (document := self._documents.get(uri)) is None:
            return None
        cursor = document.offset(position)
        completion = self._engine.complete(
            document.path, document.source, cursor, most_names=_MAX_NAMES_AWAY_FROM_A_DOT
        )
        return ItemWriter(completion, document, cursor, self.abilities, next(self._keys)) if completion else None
