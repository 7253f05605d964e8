"""Write suggestions as LSP items. They are plain JSON, for there may be hundreds on each keystroke."""

import re
from functools import lru_cache

from lsprotocol.types import CompletionItemKind, CompletionItemTag, InsertTextFormat

from nextcall_analysis.sites.site import SiteKind
from nextcall_analysis.syntax.imports import import_insertion
from nextcall_model.suggestion import Completion, Overload, Suggestion, SuggestionKind
from nextcall_server.lsp.abilities import Abilities
from nextcall_server.lsp.documents import Document
from nextcall_server.lsp.transport import Json
from nextcall_server.wording import overload_note, parameter_list, summary, written_name

OWN_DATA = "nextcall"  # The key, in an item's `data`, of what `completionItem/resolve` needs.
STAR = "★"
_MAX_LIKELY = 5
_LIKELY = 0.04

_KINDS = {
    SuggestionKind.METHOD: CompletionItemKind.Method.value,
    SuggestionKind.CONSTRUCTOR: CompletionItemKind.Constructor.value,
    SuggestionKind.FIELD: CompletionItemKind.Field.value,
    SuggestionKind.ENUM_CONSTANT: CompletionItemKind.EnumMember.value,
    SuggestionKind.VARIABLE: CompletionItemKind.Variable.value,
    SuggestionKind.CLASS: CompletionItemKind.Class.value,
}
_PLAIN_TEXT, _SNIPPET = InsertTextFormat.PlainText.value, InsertTextFormat.Snippet.value
_SNIPPET_ESCAPES = str.maketrans({"$": "\\$", "}": "\\}", "\\": "\\\\"})
_SHOW_SIGNATURE = {"title": "Show the signature", "command": "editor.action.triggerParameterHints"}
_NEXT_CHARACTER = re.compile(rb"[ \t]*(.?)")


def likely(suggestions: list[Suggestion]) -> list[Suggestion]:
    """The few worth showing beside another server's list. It has the variables already."""
    members = [it for it in suggestions if it.probability >= _LIKELY and it.kind is not SuggestionKind.VARIABLE]
    return members[:_MAX_LIKELY]


def put_in_order(items: list[Json]) -> list[Json]:
    """Fixed-width numbers that start with 0 sort ahead of jdtls's."""
    for rank, item in enumerate(items):
        item["sortText"] = f"{rank:06}"
    if items:
        items[0]["preselect"] = True
    return items


class ItemWriter:
    """Writes the items of one completion. Each replaces the whole name under the cursor."""

    def __init__(self, completion: Completion, document: Document, cursor: int, abilities: Abilities, key: int) -> None:
        self.completion = completion
        self.path = document.path
        self.key = key  # Tells this list's items from those of earlier ones.
        self.written: list[tuple[Suggestion, Overload | None]] = []  # By the number in each item's data.
        self._abilities = abilities
        self._document = document
        self._at_name_end = cursor == completion.end
        self._typed = document.text[completion.start : cursor].decode()
        self._range = document.range(completion.start, completion.end)
        match = _NEXT_CHARACTER.match(document.text, completion.end)
        following = match[1] if match else b""
        self._adds_diamond = completion.site is SiteKind.NEW and following not in (b"<", b"[")
        # The kinds that get brackets here.
        self._bracketed = [SuggestionKind.METHOD] if following != b"(" else []
        self._bracketed += [SuggestionKind.CONSTRUCTOR] if following not in (b"(", b"<", b"[") else []
        if completion.site is SiteKind.REFERENCE:
            self._bracketed.clear()

    def whole_list(self) -> list[Json]:
        """Every name with its likeliest overload, and then the other overloads."""
        suggestions = self.completion.suggestions
        items = [self.item(suggestion) for suggestion in suggestions]
        return put_in_order(
            items + [item for it in suggestions if len(it.overloads) > 1 for item in self.other_overloads(it)]
        )

    def starred_list(self) -> list[Json]:
        return put_in_order([self.item(it, starred=True) for it in likely(self.completion.suggestions)])

    def ghost_text(self) -> list[Json]:
        suggestion = self.completion.confident
        if suggestion is None or not self._at_name_end or not written_name(suggestion).startswith(self._typed):
            return []
        if suggestion.needs_import:  # An inline item has no way to add it.
            return []
        text = self._head(suggestion)
        if suggestion.kind in self._bracketed:
            text += f"({', '.join(suggestion.overloads[0].arguments if suggestion.overloads else ())})"
        return [{"insertText": text, "range": self._range}] if text != self._typed else []

    def item(self, suggestion: Suggestion, starred: bool = False) -> Json:
        note = overload_note(suggestion)
        return self._item(suggestion, suggestion.overloads[0] if suggestion.overloads else None, note, starred)

    def other_overloads(self, suggestion: Suggestion) -> list[Json]:
        """None where they would all insert the same bare name, nor for whole calls, which are many as it is."""
        if suggestion.receiver or suggestion.kind not in self._bracketed:
            return []
        return [self._item(suggestion, overload, "", False) for overload in suggestion.overloads[1:]]

    def _item(self, suggestion: Suggestion, overload: Overload | None, note: str, starred: bool) -> Json:
        name = written_name(suggestion)
        text, text_format = self._insertion(suggestion, overload)
        item: Json = {
            "label": name,
            "kind": _KINDS[suggestion.kind],
            "filterText": self._filter_text(suggestion, name) if suggestion.receiver else name,
            "textEdit": {"range": self._range, "newText": text},
            "insertTextFormat": text_format,
            "data": {OWN_DATA: [self.key, len(self.written)]},
        }
        self.written.append((suggestion, overload))
        self._describe(item, suggestion, overload, note, f"{STAR} " if starred else "")
        if overload.deprecated if overload else suggestion.deprecated:
            if self._abilities.deprecation_tags:
                item["tags"] = [CompletionItemTag.Deprecated.value]
            else:
                item["deprecated"] = True
        if suggestion.needs_import:
            offset, statement = import_insertion(self._document.source, suggestion.needs_import)
            item["additionalTextEdits"] = [{"range": self._document.range(offset, offset), "newText": statement}]
        if text_format == _SNIPPET and self._abilities.parameter_hints_command:
            item["command"] = _SHOW_SIGNATURE
        return item

    def _describe(self, item: Json, suggestion: Suggestion, overload: Overload | None, note: str, star: str) -> None:
        parameters, beside = parameter_list(suggestion, overload), star + summary(suggestion, overload)
        if self._abilities.label_details:
            item["labelDetails"] = {"detail": parameters + note, "description": beside}
        else:
            item["label"] += parameters
            item["detail"] = beside + note

    def _filter_text(self, suggestion: Suggestion, name: str) -> str:
        return suggestion.name if self._abilities.filters_by_prefix and not name.startswith(self._typed) else name

    def _insertion(self, suggestion: Suggestion, overload: Overload | None) -> tuple[str, int]:
        head = self._head(suggestion)
        if suggestion.kind not in self._bracketed:
            return head, _PLAIN_TEXT
        if overload and not overload.parameters:
            return f"{head}()", _PLAIN_TEXT
        if not self._abilities.snippets:
            return head, _PLAIN_TEXT  # The cursor could not be put between the brackets.
        return _snippet(head, overload.arguments if overload else ()), _SNIPPET

    def _head(self, suggestion: Suggestion) -> str:
        return written_name(suggestion) + "<>" * (suggestion.generic and self._adds_diamond)


@lru_cache(1 << 12)
def _snippet(head: str, arguments: tuple[str, ...]) -> str:
    stops = ", ".join([f"${{{number}:{text.translate(_SNIPPET_ESCAPES)}}}" for number, text in enumerate(arguments, 1)])
    return f"{head.translate(_SNIPPET_ESCAPES)}({stops or '$1'})"
