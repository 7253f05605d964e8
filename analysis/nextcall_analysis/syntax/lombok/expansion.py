"""Add to a class what its Lombok annotations ask for. As in Lombok, what is written out wins."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from tree_sitter import Node

from nextcall_analysis.declarations import (
    CONSTRUCTOR,
    ENUM,
    FINAL,
    PRIVATE,
    PROTECTED,
    PUBLIC,
    STATIC,
    ClassDeclaration,
    FieldDeclaration,
    FileHeader,
    MethodDeclaration,
)
from nextcall_analysis.syntax.class_syntax import METHODS, as_enum, read_fields, read_method
from nextcall_analysis.syntax.lombok.annotations import LOGGERS, Annotations, Options, lombok_annotations
from nextcall_analysis.syntax.lombok.builders import Builder, builder_for, own_type_of, super_builder_for
from nextcall_analysis.syntax.lombok.properties import Property, accessors
from nextcall_analysis.syntax.parsing import parts_of
from nextcall_analysis.syntax.type_syntax import PARAMETERS, modifiers_of, read_type
from nextcall_analysis.types import OBJECT, STRING, VOID, ClassType, Type, TypeName

_ANY_ACCESS = PUBLIC | PROTECTED | PRIVATE
_THROWABLE = ClassType("java.lang.Throwable")


def with_lombok(node: Node, members: Sequence[Node], written: ClassDeclaration) -> list[ClassDeclaration]:
    """The class with its generated members, and then its generated member classes."""
    return _Expansion(node, members, written).classes()


def merged(written: ClassDeclaration, generated: ClassDeclaration) -> ClassDeclaration:
    """Lombok fills in a builder or a class of field names that is partly written."""
    fields, methods = {field.name for field in written.fields}, {method.name for method in written.methods}
    # The written class has its own names for the type parameters.
    pairs = zip(generated.type_parameters, written.type_parameters, strict=False)
    renamed: dict[Type, Type] = {TypeName(theirs.name): TypeName(ours.name) for theirs, ours in pairs}
    added = (replace(m, result=renamed.get(m.result, m.result)) for m in generated.methods if m.name not in methods)
    return replace(
        written,
        fields=(*written.fields, *(field for field in generated.fields if field.name not in fields)),
        methods=(*written.methods, *added),
    )


class _Expansion:
    def __init__(self, node: Node, members: Sequence[Node], written: ClassDeclaration) -> None:
        self._node, self._written, self._header = node, written, written.header or FileHeader()
        self._on_class = self._annotations(node)
        self._static = STATIC if "UtilityClass" in self._on_class else 0
        self._naming = self._inherited_naming(node)
        components = self._parameters(node, [(field.name, field.type) for field in written.fields])
        self._fields = [*components, *(field for member in members for field in self._read_fields(member))]
        self._methods = [(m, read_method(m, written.flags), self._annotations(m)) for m in members if m.type in METHODS]

    def classes(self) -> list[ClassDeclaration]:
        written, builders = self._written, list(self._builders())
        member_classes = {builder.declaration.name: builder.declaration for builder in reversed(builders)}
        member_classes |= {names.name: names for names in self._field_names()}
        nested = [name.removeprefix(f"{written.name}$") for name in member_classes]

        flags = {field.field_name: field.flags for field in self._fields}
        fields = [replace(field, flags=flags.get(field.name, field.flags)) for field in written.fields]
        for logger in sorted(LOGGERS.keys() & self._on_class.keys())[: "log" not in flags]:
            if (access := self._on_class[logger].access("access", PRIVATE)) is not None:
                fields.append(FieldDeclaration("log", access | STATIC | FINAL, ClassType(LOGGERS[logger][1])))

        added = [*self._constructors(), *self._accessors(), *(m for builder in builders for m in builder.entries)]
        loses_default = any(method.name == CONSTRUCTOR for method in added) and not self._writes_constructor()
        methods = [
            method if method.name == CONSTRUCTOR else replace(method, flags=method.flags | self._static)
            for method in written.methods
            if not (loses_default and method.name == CONSTRUCTOR)
        ]
        known = {(method.name, method.parameters) for method in methods}
        methods += {(m.name, m.parameters): m for m in added if (m.name, m.parameters) not in known}.values()
        all_nested = tuple(dict.fromkeys([*written.nested, *nested]))
        expanded = replace(written, fields=tuple(fields), methods=tuple(methods), nested=all_nested)
        return [expanded, *member_classes.values()]

    def _annotations(self, declaration: Node) -> Annotations:
        return lombok_annotations(declaration, self._header)

    def _inherited_naming(self, node: Node | None) -> Options:
        naming = Options()
        while node:
            naming = Options(self._annotations(node).get("Accessors", {}) | naming)
            node = node.parent
        return naming

    def _read_fields(self, member: Node) -> Iterator[Property]:
        if member.type != "field_declaration":
            return
        own = self._annotations(member)
        naming = Options(self._naming | own.get("Accessors", {}))
        is_transient = any(modifier.type == "transient" for modifier in modifiers_of(member))
        declarators = member.children_by_field_name("declarator")
        for field, declarator in zip(read_fields(member, self._written.flags, OBJECT), declarators, strict=True):
            if not field.name.startswith("$"):
                flags = self._with_defaults(field.flags | self._static, own)
                is_initialized = declarator.child_by_field_name("value") is not None
                yield Property(field.name, field.type, flags, own, naming, is_initialized, is_transient)

    def _with_defaults(self, flags: int, own: Annotations) -> int:
        of_value = Options(level="PRIVATE", makeFinal="true") if "Value" in self._on_class else Options()
        defaults = self._on_class.get("FieldDefaults", of_value)
        if flags & STATIC:
            return flags
        if not flags & _ANY_ACCESS and "PackagePrivate" not in own:
            flags |= defaults.access("level", 0) or 0
        return flags | FINAL if defaults.is_on("makeFinal") and "NonFinal" not in own else flags

    def _parameters(self, declaration: Node, declared: Sequence[tuple[str, Type]]) -> list[Property]:
        """Of a method, or the components of a record."""
        nodes = [part for part in parts_of(declaration.child_by_field_name("parameters")) if part.type in PARAMETERS]
        return [
            Property(name, type_, PRIVATE | FINAL, self._annotations(node), Options())
            for node, (name, type_) in zip(nodes, declared, strict=False)
        ]

    def _accessors(self) -> Iterator[MethodDeclaration]:
        taken = {(m.name.lower(), len(m.parameters)) for _, m, own in self._methods if "Tolerate" not in own}
        for field in self._fields:
            for method in accessors(field, self._on_class, own_type_of(self._written)):
                name = method.name.lower()
                names = (name, "get" + name.removeprefix("is")) if name.startswith("is") else (name,)
                if taken.isdisjoint((rival, len(method.parameters)) for rival in names):
                    yield method

    def _writes_constructor(self) -> bool:
        is_record = self._node.type == "record_declaration"
        return is_record or any(method.name == CONSTRUCTOR for _, method, _ in self._methods)

    def _settable(self) -> list[Property]:
        return [field for field in self._fields if not field.is_settled]

    def _constructors(self) -> Iterator[MethodDeclaration]:
        on_class, settable = self._on_class, self._settable()
        unset = [field for field in settable if not field.is_initialized]
        required = [field for field in unset if field.flags & FINAL or "NonNull" in field.annotations]
        kinds = {"NoArgsConstructor": [], "RequiredArgsConstructor": required, "AllArgsConstructor": settable}
        asked = [kind for kind in kinds if kind in on_class]
        for kind in asked:
            yield from self._constructor(
                kinds[kind], on_class[kind].access("access"), on_class[kind].string("staticName")
            )
        if "StandardException" in on_class:
            message, cause = (
                Property("message", STRING, 0, {}, Options()),
                Property("cause", _THROWABLE, 0, {}, Options()),
            )
            for parameters in ([], [message], [cause], [message, cause]):
                yield from self._constructor(parameters, on_class["StandardException"].access("access"))
        has_factory = any("staticConstructor" in on_class.get(kind, {}) for kind in ("Value", "Data"))
        if asked or "SuperBuilder" in on_class or (self._writes_constructor() and not has_factory):
            return
        if self._static:
            yield from self._constructor([], PRIVATE)
        elif "Builder" in on_class:
            yield from self._constructor(settable, 0)
        elif "Value" in on_class:
            yield from self._constructor(settable, PUBLIC, on_class["Value"].string("staticConstructor"))
        elif "Data" in on_class:
            yield from self._constructor(required, PUBLIC, on_class["Data"].string("staticConstructor"))

    def _constructor(
        self, fields: Sequence[Property], access: int | None, factory: str = ""
    ) -> Iterator[MethodDeclaration]:
        if access is None:
            return
        owner = self._written
        types, names = tuple(field.type for field in fields), tuple(field.name for field in fields)
        yield MethodDeclaration(CONSTRUCTOR, PRIVATE if factory or owner.flags & ENUM else access, VOID, types, names)
        if factory:
            yield MethodDeclaration(factory, access | STATIC, own_type_of(owner), types, names, owner.type_parameters)

    def _builders(self) -> Iterator[Builder]:
        owner, constructor = self._written, MethodDeclaration(CONSTRUCTOR, 0, VOID)
        if "Builder" in self._on_class:
            yield builder_for(owner, constructor, self._settable(), self._on_class["Builder"])
        if "SuperBuilder" in self._on_class:
            superclass = next(map(read_type, parts_of(self._node.child_by_field_name("superclass"))), OBJECT)
            yield super_builder_for(owner, superclass, self._settable(), self._on_class["SuperBuilder"])
        for node, method, own in self._methods:
            if "Builder" in own:
                parameters = self._parameters(node, list(zip(method.parameter_names, method.parameters, strict=True)))
                yield builder_for(owner, replace(method, flags=method.flags | self._static), parameters, own["Builder"])

    def _field_names(self) -> Iterator[ClassDeclaration]:
        options = self._on_class.get("FieldNameConstants")
        if options is None or (access := options.access("level")) is None:
            return
        name, is_enum = f"{self._written.name}${options.string('innerTypeName') or 'Fields'}", options.is_on("asEnum")
        takes_all, kind = not options.is_on("onlyExplicitlyIncluded"), STATIC | FINAL | ENUM * is_enum
        constants = tuple(
            FieldDeclaration(field.field_name, PUBLIC | kind, ClassType(name) if is_enum else STRING)
            for field in self._fields
            if "Include" in field.annotations
            or (
                takes_all and "Exclude" not in field.annotations and not field.flags & STATIC and not field.is_transient
            )
        )
        names = ClassDeclaration(name, access | kind, fields=constants, outer=self._written.name, header=self._header)
        yield as_enum(names) if is_enum else names
