"""A source file's declarations, and where its code lies."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from tree_sitter import Node

from nextcall_analysis.declarations import ClassDeclaration, FileHeader, PackedClass
from nextcall_analysis.syntax.class_syntax import CLASS_FLAGS, FIELDS, members_of, read_class
from nextcall_analysis.syntax.lombok.expansion import merged, with_lombok
from nextcall_analysis.syntax.mending import Mended, mend
from nextcall_analysis.syntax.parsing import name_of, parse, parts_of
from nextcall_analysis.syntax.skeleton import without_bodies
from nextcall_analysis.syntax.tokens import tokenize

MAX_CLASS_NESTING = 50
_CAPITALISED = re.compile(rb"\b[A-Z]\w*")
_BLOCKS = ("block", "static_initializer")


class SourceFile(Struct, frozen=True, array_like=True):
    packed: tuple[PackedClass, ...]  # Member classes too, after their outer class.
    mentions: str  # The capitalised words, with spaces between: a cheap cover of the classes that the file names.

    @property
    def classes(self) -> tuple[ClassDeclaration, ...]:
        return tuple([packed.unpacked() for packed in self.packed])


class CodeMember(NamedTuple):
    """An outermost method, constructor, initializer, field or enum constant: the unit that is walked."""

    class_name: str
    kind: str
    start: int
    end: int
    body_start: int | None  # The opening brace, for those that have one.


class Outline(NamedTuple):
    source: SourceFile
    members: list[CodeMember]  # In text order.
    class_bodies: dict[str, range]  # In the order of their starts.
    is_sound: bool  # No syntax error outside a method's body.


def read_declarations(text: bytes, file_stem: str) -> SourceFile:
    return read_outline(text, file_stem).source


def read_outline(text: bytes, file_stem: str) -> Outline:
    parsed = Mended(text)
    root = parse(text).root_node
    if root.has_error:  # Recovery from an error in one body can swallow the methods after it.
        parsed = Mended(without_bodies(text))
        root = parse(parsed.text).root_node
    is_sound = not root.has_error
    if not is_sound:
        parsed = mend(parsed.text, is_member=False)
        root = parse(parsed.text).root_node

    top_level = members_of(root)
    written = [node for node in top_level if node.type in CLASS_FLAGS]
    loose = [node for node in top_level if node.type in ("method_declaration", *FIELDS)]
    is_compact = any(node.type == "method_declaration" for node in loose) and file_stem not in map(name_of, written)
    header = _read_header(top_level, is_compact)
    prefix = f"{header.package}." if header.package else ""
    reader = _ClassReader(parsed, header, b"lombok" in text)
    if is_compact:
        reader.add_class(None, [*loose, *written], prefix + file_stem.encode(errors="replace").decode(), None)
    else:
        for node in written:
            # Members after a stray closing brace still belong to the file's class.
            strays = loose if name_of(node) == file_stem else []
            reader.add_class(node, [*_body_of(node), *strays], prefix + name_of(node), None)
    source = SourceFile(tuple(map(PackedClass.of, (*reader.classes, *reader.generated.values()))), mentions_in(text))
    return Outline(source, sorted(reader.code, key=lambda member: member.start), reader.bodies, is_sound)


def mentions_in(text: bytes) -> str:
    return b" ".join(sorted(set(_CAPITALISED.findall(text)))).decode()


class _ClassReader:
    def __init__(self, parsed: Mended, header: FileHeader, uses_lombok: bool) -> None:
        self._original, self._header, self._uses_lombok = parsed.original, header, uses_lombok
        self.classes: list[ClassDeclaration] = []
        self.generated: dict[str, ClassDeclaration] = {}  # Lombok's member classes, unless they are also written.
        self.code: list[CodeMember] = []
        self.bodies: dict[str, range] = {}

    def add_class(self, node: Node | None, members: Sequence[Node], name: str, outer: ClassDeclaration | None) -> None:
        declaration = read_class(node, members, name, self._header, outer)
        if node and self._uses_lombok:
            declaration, *member_classes = with_lombok(node, members, declaration)
            self.generated |= {member_class.name: member_class for member_class in member_classes}
        if name in self.generated:
            declaration = merged(declaration, self.generated.pop(name))
        self.classes.append(declaration)
        if node and (body := node.child_by_field_name("body")):
            self.bodies[name] = range(self._original(body.start_byte), self._original(body.end_byte))
        for member in members:
            if member.type not in CLASS_FLAGS:
                self._add_code(member, name)
            elif name.count("$") < MAX_CLASS_NESTING:
                self.add_class(member, _body_of(member), f"{name}${name_of(member)}", declaration)

    def _add_code(self, member: Node, class_name: str) -> None:
        kind, body = member.type, member.child_by_field_name("body")
        if kind in _BLOCKS:
            body = member if kind == "block" else parts_of(member)[-1]
        elif kind == "enum_constant":
            body = None
        elif not body:  # A field with an initializer, or an annotation's element with a default.
            holders = member.children_by_field_name("declarator") if kind in FIELDS else [member]
            if not any(holder.child_by_field_name("value") for holder in holders):
                return
        start, end = self._original(member.start_byte), self._original(member.end_byte)
        self.code.append(CodeMember(class_name, kind, start, end, self._original(body.start_byte) if body else None))


def _body_of(class_node: Node) -> list[Node]:
    return members_of(class_node.child_by_field_name("body"))


def _words_of(node: Node) -> list[str]:
    return [token.decode(errors="replace") for token in tokenize(node.text or b"")[0]]


def _read_header(top_level: Sequence[Node], is_compact: bool) -> FileHeader:
    package = ""
    imports: dict[str | None, list[str]] = {None: [], "static": [], "module": ["java.base"] if is_compact else []}
    for node in top_level:
        if node.type == "package_declaration" and (parts := parts_of(node)):
            package = "".join(_words_of(parts[-1]))
        elif node.type == "import_declaration":
            words = [word for word in _words_of(node)[1:] if word != ";"]
            kind = words.pop(0) if len(words) > 1 and words[0] in imports and words[1] != "." else None
            imports[kind].append("".join(words))
    return FileHeader(package, tuple(imports[None]), tuple(imports["static"]), tuple(imports["module"]))
