"""Put jdtls's own items in our order, and add ours where it has none."""

import re
from collections import defaultdict

from lsprotocol.types import CompletionItemKind

from nextcall_model.suggestion import Suggestion
from nextcall_server.lsp.items import ItemWriter, likely, put_in_order
from nextcall_server.lsp.transport import Json, dig
from nextcall_server.wording import CALLED

_CALLED_KINDS = (CompletionItemKind.Method, CompletionItemKind.Function, CompletionItemKind.Constructor)
_NAME = re.compile(r"[\w$]*")
_PARAMETERS = re.compile(r"\((.*)\)")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")


def merged(theirs: list[Json], writer: ItemWriter) -> list[Json]:
    """Our names with their likeliest overloads, then jdtls's other items as it ordered them, then other overloads."""
    theirs = sorted(theirs, key=lambda item: item.get("sortText") or item["label"])
    by_name: defaultdict[tuple[str, bool], list[Json]] = defaultdict(list)
    for item in theirs:
        if item.get("kind") != CompletionItemKind.Snippet:
            by_name[_NAME.findall(item["label"])[0], item.get("kind") in _CALLED_KINDS].append(item)
    knows_methods = any(called for _, called in by_name)
    whole_calls = [it for it in likely(writer.completion.suggestions) if it.receiver]

    leading: list[Json] = []
    overloads: list[Json] = []
    for suggestion in writer.completion.suggestions:
        if suggestion.receiver:
            leading += [writer.item(suggestion)] if suggestion in whole_calls else []
        elif matches := _take_matches(by_name, suggestion):
            leading.append(matches[0])
            overloads += matches[1:]
        elif not (suggestion.guess and knows_methods):
            leading.append(writer.item(suggestion))
            overloads += writer.other_overloads(suggestion)

    placed = {id(item) for item in leading + overloads}
    rest = [item for item in theirs if id(item) not in placed]
    # Copies, so that a fault from here on still leaves jdtls's list as it was.
    return put_in_order([_without_preselect(item) for item in leading + rest + overloads])


def _take_matches(by_name: dict[tuple[str, bool], list[Json]], suggestion: Suggestion) -> list[Json]:
    """jdtls's items for a suggestion, with the one most like its likeliest overload first."""
    key = (suggestion.name.rpartition(".")[2], suggestion.kind in CALLED)
    matches = by_name.pop(key, [])
    if suggestion.needs_import:  # Several packages may have a class of this name.
        by_name[key] = [item for item in matches if suggestion.needs_import not in str(item.get("detail"))]
        matches = [item for item in matches if item not in by_name[key]]
    if len(matches) > 1 and suggestion.overloads:
        wanted = _parameter_types(", ".join(suggestion.overloads[0].parameters))
        matches.sort(key=lambda item: _distance(_item_parameter_types(item), wanted))
    return matches


def _item_parameter_types(item: Json) -> list[str]:
    listed = _PARAMETERS.search(item["label"] + (dig(item, "labelDetails", "detail") or ""))
    return _parameter_types(listed[1] if listed else "")


def _parameter_types(parameters: str) -> list[str]:
    while (erased := _TYPE_ARGUMENTS.sub("", parameters)) != parameters:
        parameters = erased
    return [parameter.split()[0] for parameter in parameters.split(",") if parameter.strip()]


def _distance(types: list[str], wanted: list[str]) -> tuple[int, int]:
    return abs(len(types) - len(wanted)), sum(one != other for one, other in zip(types, wanted, strict=False))


def _without_preselect(item: Json) -> Json:
    return {name: value for name, value in item.items() if name != "preselect"}
