"""What a class declares, in one form for sources and class files.

Declarations hold no offsets and no bodies, so an edit inside a method leaves them equal.
"""

from msgspec import Struct, msgpack

from nextcall_analysis.types import Type, erased_name, simple_name

# The JVM's access flags (JVMS 4.1, 4.5, 4.6).
PUBLIC = 0x1
PRIVATE = 0x2
PROTECTED = 0x4
STATIC = 0x8
FINAL = 0x10
VARARGS = 0x80  # Methods only.
INTERFACE = 0x200
ABSTRACT = 0x400
ANNOTATION = 0x2000
ENUM = 0x4000  # An enum class, or one of its constants.
# Ours, for what class files keep in an attribute.
DEPRECATED = 0x10000

CONSTRUCTOR = "<init>"


class TypeParameter(Struct, frozen=True, array_like=True, omit_defaults=True):
    name: str
    bounds: tuple[Type, ...] = ()


class FieldDeclaration(Struct, frozen=True, array_like=True):
    name: str
    flags: int
    type: Type


class MethodDeclaration(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A method, or a constructor with only the parameters that source code passes."""

    name: str
    flags: int
    result: Type
    parameters: tuple[Type, ...] = ()  # With VARARGS the last one is an array.
    parameter_names: tuple[str, ...] = ()  # Empty when unknown.
    type_parameters: tuple[TypeParameter, ...] = ()


class FileHeader(Struct, frozen=True, array_like=True, omit_defaults=True):
    """The package and imports by which a source file's type names are looked up."""

    package: str = ""
    imports: tuple[str, ...] = ()  # As written: `java.util.Map.Entry`, `java.util.*`.
    static_imports: tuple[str, ...] = ()
    module_imports: tuple[str, ...] = ()


class ClassDeclaration(Struct, frozen=True, array_like=True, omit_defaults=True):
    name: str
    flags: int  # For a member class, as declared: its InnerClasses flags, STATIC included.
    supertypes: tuple[Type, ...] = ()  # The superclass first. Object may be left out.
    type_parameters: tuple[TypeParameter, ...] = ()
    fields: tuple[FieldDeclaration, ...] = ()  # In the order declared, as are methods.
    methods: tuple[MethodDeclaration, ...] = ()
    nested: tuple[str, ...] = ()  # Simple names of member classes; each is `<name>$<simple name>`.
    outer: str | None = None  # The class that this one is a member of.
    header: FileHeader | None = None  # None for a class file.


class PackedClass(Struct, frozen=True, array_like=True, gc=False):
    """A declaration as bytes, with what is needed to find it. Most of a workspace's classes are never unpacked."""

    name: str
    is_member: bool
    supertypes: tuple[str, ...]  # Their simple names.
    encoded: bytes

    @staticmethod
    def of(declaration: ClassDeclaration) -> "PackedClass":
        supertypes = tuple([simple_name(erased_name(supertype)) for supertype in declaration.supertypes])
        return PackedClass(declaration.name, bool(declaration.outer), supertypes, msgpack.encode(declaration))

    def unpacked(self) -> ClassDeclaration:
        return msgpack.decode(self.encoded, type=ClassDeclaration)


class MemberReference(Struct, frozen=True):
    """Enough to find a declaration again, for its documentation."""

    class_name: str
    member: str = ""  # A field, a method or CONSTRUCTOR; empty for the class itself.
    parameters: tuple[str, ...] | None = None  # Simple erased names, such as `Entry` or `int[]`; None for a field.
