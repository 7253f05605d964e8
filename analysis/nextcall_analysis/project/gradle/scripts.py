"""Step through scripts: keep their variables, follow every branch, and hand each statement to a visitor."""

from collections import ChainMap
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from nextcall_analysis.project.drafts import Warn, locate
from nextcall_analysis.project.files import read_text
from nextcall_analysis.project.gradle.syntax import (
    MAX_DEPTH,
    Group,
    Node,
    TooComplex,
    inside,
    parse,
    split,
    statements,
    word,
)
from nextcall_analysis.project.gradle.values import Call, Scope, Value, add, arguments, evaluate, text, texts

MAX_STEPS = 300_000  # For one project's script, with all that it applies.

_MODIFIERS = ("def", "val", "var", "const", "final", "private", "internal", "public", "static", "String")
_EXTRA = frozenset(("ext", "extra"))
_BRANCHES = ("if", "else", "try", "for", "when")


class Step(Struct):
    """A statement such as `java.srcDir "x"`, `release = 17` or `api("a:b:1") { ... }`."""

    context: tuple[str, ...]  # The names of the blocks around it.
    names: list[str]
    nodes: list[Node]  # All but its block.
    operands: list[Node]  # Its last call's arguments, or what it assigns.
    block: list[Node]
    scope: Scope

    @property
    def name(self) -> str:
        return self.names[-1]

    @property
    def path(self) -> tuple[str, ...]:
        return (*self.context, *self.names)

    @property
    def call(self) -> Call:
        return arguments(self.name, self.operands, self.scope)


# Returns whether it has dealt with the statement's block.
Visitor = Callable[[Step], bool]


class Scripts:
    """The scripts of one build."""

    def __init__(self, warn: Warn) -> None:
        self.files: dict[Path, str] = {}
        self.warn = warn
        self._parsed: dict[Path, list[Node]] = {}
        self._running: list[Path] = []
        self._depth = self._steps = 0

    def read(self, path: Path) -> str:
        if path not in self.files:
            self.files[path] = read_text(path, self.warn)
        return self.files[path]

    def run_file(self, path: Path, scope: Scope, visit: Visitor) -> bool:
        """Returns whether it got to the end."""
        if path in self._running:
            return True
        if not self._running:
            self._steps = 0
        self._running.append(path)
        try:
            if path not in self._parsed:
                self._parsed[path] = parse(self.read(path))
            self.run(self._parsed[path], scope, visit)
        except TooComplex as error:
            self.warn(f"{path} is not read to its end: {error}")
            return False
        finally:
            self._running.pop()
        return True

    def run(self, block: list[Node], scope: Scope, visit: Visitor, context: tuple[str, ...] = ()) -> None:
        self._depth += 1
        try:
            for statement in statements(block):
                self._steps += 1
                if self._steps > MAX_STEPS or self._depth > MAX_DEPTH:
                    raise TooComplex(f"it takes more than {MAX_STEPS:,} steps, or nests more than {MAX_DEPTH} deep")
                self._run_statement(statement, scope, visit, context)
        finally:
            self._depth -= 1

    def _run_statement(self, statement: list[Node], scope: Scope, visit: Visitor, context: tuple[str, ...]) -> None:
        block: list[Node] = []
        nodes: list[Node] = []
        for node in statement:
            if (body := inside(node, "{")) is None:
                nodes.append(node)
            else:
                block += [*body, "\n"]
        self._steps += int(_extra_steps(nodes))
        start = 0
        while start < len(nodes) and nodes[start] in _BRANCHES:
            start += 2 if start + 1 < len(nodes) and inside(nodes[start + 1], "(") is not None else 1
        del nodes[:start]
        if nodes[:1] == ["object"] and nodes[1:]:  # Kotlin's way of grouping constants.
            members: dict[str, Value] = {}
            scope[word(nodes[1])] = members
            self.run(block, ChainMap(members, *scope.maps), visit, context)
        elif nodes[-2:] in ([".", "each"], [".", "forEach"]) and isinstance(each := evaluate(nodes[:-2], scope), list):
            parameter, *_ = heads = split(block, "->")
            name = next(filter(str.strip, map(word, parameter)), "it") if len(heads) > 1 else "it"
            for scope[name] in each:
                self.run(block[len(parameter) + 1 :] if len(heads) > 1 else block, scope, visit, context)
        elif (step := _step(nodes, block, scope, context)) is None:
            self.run(block, scope, visit, context)
        elif step.name == "apply" and "from" in (named := step.call.named):
            for written in texts([named["from"]]):
                self.run_file(locate(Path(text(scope.get("projectDir"))), written), scope, visit)
        else:
            _assign(step)
            if not visit(step) and block:
                self.run(block, scope, visit, step.path)


def _extra_steps(nodes: list[Node]) -> float:
    """A long statement counts as several: one for every ten tokens, and for each placeholder in a string."""
    within = [_extra_steps(node.nodes) if isinstance(node, Group) else node.count("$") for node in nodes]
    return len(nodes) / 10 + sum(within)


def _step(nodes: list[Node], block: list[Node], scope: Scope, context: tuple[str, ...]) -> Step | None:
    if not nodes or not word(nodes[0]):
        return None
    names, position = [word(nodes[0])], 1
    operands: list[Node] = []
    while position < len(nodes):
        if nodes[position] == "." and position + 1 < len(nodes):
            position += 1
            names.append(word(nodes[position]))
        elif (called := inside(nodes[position], "(")) is not None:
            operands = called
        elif nodes[position] != "?" and (inside(nodes[position], "[") is None or position + 1 == len(nodes)):
            break
        position += 1
    rest = nodes[position:]
    return Step(context, names, nodes, rest[1:] if rest[:1] in (["="], ["+="]) else operands or rest, block, scope)


def _assign(step: Step) -> None:
    nodes, scope = step.nodes, step.scope
    is_extra = not _EXTRA.isdisjoint(step.path)
    if step.name == "set" and is_extra and len(values := step.call.positional) == 2:
        scope[text(values[0])] = values[1]
        return
    sign = next((position for position, node in enumerate(nodes) if node in ("=", "+=", "by")), 0)
    is_declared = nodes[0] in _MODIFIERS
    target = split([node for node in nodes[:sign] if node not in _MODIFIERS], ":")[0]
    if not target:
        return
    owner: Value = scope
    name = word(target[-1])
    if (index := inside(target[-1], "[")) is not None:
        owner, name = evaluate(target[:-1], scope), text(evaluate(index, scope))
    elif len(target) > 2:
        owner = evaluate(target[:-2], scope)
    elif step.context and not (is_declared or is_extra):
        return  # A setting of some plugin.
    value = evaluate(nodes[sign + 1 :], scope)
    if isinstance(owner, dict | ChainMap) and value is not None and not isinstance(value, ChainMap):
        owner[name] = add([owner.get(name), value]) if nodes[sign] == "+=" else value
