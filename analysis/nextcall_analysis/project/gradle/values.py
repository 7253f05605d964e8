"""Work out the expressions that scripts build their coordinates from. What cannot be known is None."""

import os
import re
from collections import ChainMap
from collections.abc import Mapping

from msgspec import Struct

from nextcall_analysis.project.gradle.syntax import MAX_DEPTH, Group, Node, inside, parse, split, word

MAX_LENGTH = 1000  # Of a string or a list: doubling one at each line must not exhaust memory.
UNKNOWN = "\0"  # Stands for the part of a string that cannot be known.

_PLACEHOLDER = re.compile(r"\$\{([^{}]*)}|\$([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)")
_NAMES_OF_THE_SCOPE = ("project", "parent", "ext", "extra", "properties", "providers", "gradle", "this")
_LOOKUPS = ("property", "findProperty", "getProperty", "gradleProperty", "get")
_CATALOG_LOOKUPS = {"findLibrary": [], "findBundle": ["bundles"], "findVersion": ["versions"]}
_WRAPPERS = ("of", "toVersion", "release", "testFixtures", "create", "variantOf", "extra")
_LISTS = ("listOf", "setOf", "arrayOf", "mutableListOf", "files")
_CONVERSIONS = re.compile(r"get|orNull|getOr\w+|orElse|to[A-Z]\w*|as[A-Z]\w*|trim|requiredVersion")


class Call(Struct):
    """A call that means something to whoever receives it: `project(":core")`, `platform(...)`."""

    name: str
    positional: "list[Value]" = []
    named: "dict[str, Value]" = {}

    @property
    def first(self) -> "Value":
        return self.positional[0] if self.positional else None


Value = str | list["Value"] | dict[str, "Value"] | ChainMap[str, "Value"] | Call | None
Scope = ChainMap[str, Value]


def evaluate(nodes: list[Node], scope: Scope) -> Value:
    for alternative in split(nodes, "?:"):
        terms = [_term(term, scope) for term in split(split(alternative, "as")[0], "+")]
        if (value := terms[0] if len(terms) == 1 else add(terms)) is not None:
            return value
    return None


def add(terms: list[Value]) -> Value:
    if isinstance(terms[0], dict):
        return {key: value for term in terms if isinstance(term, dict) for key, value in term.items()}
    if isinstance(terms[0], list):
        return items(terms)
    return "".join(map(text, terms))[:MAX_LENGTH]


def arguments(name: str, nodes: list[Node], scope: Scope) -> Call:
    call = Call(name)
    for argument in filter(None, split(nodes, ",")):
        if len(argument) > 2 and argument[1] in (":", "=", "to"):
            call.named[word(argument[0])] = evaluate(argument[2:], scope)
        elif argument != [":"]:
            call.positional.append(evaluate(argument, scope))
    return call


def text(value: Value) -> str:
    # In a catalog, `junit` may be both an entry and the start of `junit.jupiter`.
    value = value.get("") if isinstance(value, dict) else value
    return value if isinstance(value, str) else UNKNOWN


def items(values: list[Value]) -> list[Value]:
    """Lists are always flat, since their nesting means nothing to a build."""
    return [item for value in values for item in (value if isinstance(value, list) else [value])][:MAX_LENGTH]


def texts(values: list[Value]) -> list[str]:
    return [known for known in map(text, items(values)) if UNKNOWN not in known]


def accessor(alias: str) -> list[str]:
    return re.split(r"[-_.]", alias)


def _term(nodes: list[Node], scope: Scope) -> Value:
    nodes = [node for node in nodes if node not in ("new", "!", "*")]
    if not nodes:
        return None
    value: Value = scope
    position = 0
    if isinstance(first := nodes[0], Group) or first[0] in "\"'" or first[0].isdigit():
        value, position = _literal(first, scope), 1
    while position < len(nodes):
        node = nodes[position]
        called = inside(nodes[position + 1], "(") if position + 1 < len(nodes) else None
        if (index := inside(node, "[")) is not None:
            value = _member(value, text(evaluate(index, scope)))
        elif isinstance(node, Group) or node in (".", "?"):
            pass
        elif position and nodes[position - 1] != ".":
            return None  # An operator.
        elif called is not None:
            value = _call(value, arguments(node, called, scope))
        else:
            value = _member(value, word(node))
        position += 1
    return value


def _literal(node: Node, scope: Scope) -> Value:
    if isinstance(node, str):
        if not node.startswith('"'):
            return word(node)
        return _PLACEHOLDER.sub(lambda name: _interpolate(name, scope), node.strip('"')[:MAX_LENGTH])[:MAX_LENGTH]
    if node.bracket != "[":
        return evaluate([part for part in node.nodes if part != "\n"], scope)
    entries = arguments("", node.nodes, scope)
    return items(entries.positional) if entries.positional or not node.nodes else entries.named


def _interpolate(placeholder: re.Match[str], scope: Scope) -> str:
    return text(evaluate(parse(placeholder[1] or placeholder[2] or ""), scope))


def _member(value: Value, name: str) -> Value:
    if isinstance(value, ChainMap):
        if name in ("true", "false"):
            return name
        if name == "rootProject":
            return ChainMap(value.maps[-1])
        return value if name in _NAMES_OF_THE_SCOPE else Call("projects") if name == "projects" else value.get(name)
    if isinstance(value, Call) and value.name == "projects":
        return Call("projects", [*value.positional, name][:MAX_DEPTH])
    if isinstance(value, Call):
        return value if value.name == "project" else None  # Such as another project's test output.
    if isinstance(value, Mapping) and name in value:
        return value[name]
    return name if name.startswith("VERSION_") else value if _CONVERSIONS.fullmatch(name) else None


def _call(receiver: Value, call: Call) -> Value:
    if call.name in _LOOKUPS and call.positional and isinstance(receiver, Mapping):
        return receiver.get(text(call.first))
    if call.name in _CATALOG_LOOKUPS:
        for name in _CATALOG_LOOKUPS[call.name] + accessor(text(call.first)):
            receiver = _member(receiver, name)
        return receiver
    if call.name == "file" and isinstance(receiver, ChainMap):
        return os.path.join(text(receiver.get("projectDir")), text(call.first))[:MAX_LENGTH]
    if call.name in _WRAPPERS:
        return call.first
    if call.name in _LISTS:
        return Call("files", items(call.positional)) if call.name == "files" else items(call.positional)
    if call.name == "mapOf":
        return call.named
    if call.name == "File":
        return "/".join(map(text, call.positional))[:MAX_LENGTH]
    if isinstance(receiver, ChainMap) and not _CONVERSIONS.fullmatch(call.name):
        return call
    return _member(receiver, call.name)
