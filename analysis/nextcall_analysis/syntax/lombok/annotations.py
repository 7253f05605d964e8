"""Lombok's annotations on a declaration, told from others of the same name by the file's imports."""

import re
from collections.abc import Mapping
from typing import TypeAlias

from tree_sitter import Node

from nextcall_analysis.declarations import PRIVATE, PROTECTED, PUBLIC, FileHeader
from nextcall_analysis.syntax.parsing import name_of, parts_of, text_of
from nextcall_analysis.syntax.type_syntax import ANNOTATIONS, modifiers_of

# An annotation's package below `lombok.extern`, and the type of the `log` field that it adds.
LOGGERS = {
    "CommonsLog": ("apachecommons", "org.apache.commons.logging.Log"),
    "Flogger": ("flogger", "com.google.common.flogger.FluentLogger"),
    "JBossLog": ("jbosslog", "org.jboss.logging.Logger"),
    "Log": ("java", "java.util.logging.Logger"),
    "Log4j": ("log4j", "org.apache.log4j.Logger"),
    "Log4j2": ("log4j", "org.apache.logging.log4j.Logger"),
    "Slf4j": ("slf4j", "org.slf4j.Logger"),
    "XSlf4j": ("slf4j", "org.slf4j.ext.XLogger"),
}
_STABLE = "AllArgsConstructor Builder Data Getter NoArgsConstructor NonNull RequiredArgsConstructor Setter Singular"
_EXPERIMENTAL = "Accessors FieldDefaults FieldNameConstants NonFinal PackagePrivate StandardException SuperBuilder"
_KNOWN = {
    *(f"lombok.{name}" for name in (*_STABLE.split(), "Value", "With", "Builder.Default")),
    *(f"lombok.experimental.{name}" for name in (*_EXPERIMENTAL.split(), "Tolerate", "UtilityClass", "Wither")),
    *(f"lombok.experimental.FieldNameConstants.{name}" for name in ("Include", "Exclude")),
    *(f"lombok.extern.{package}.{name}" for name, (package, _) in LOGGERS.items()),
}
_ACCESS = {"PUBLIC": PUBLIC, "PROTECTED": PROTECTED, "PACKAGE": 0, "MODULE": 0, "PRIVATE": PRIVATE, "NONE": None}
_STRING = re.compile(r'"([^"]*)"')


class Options(dict[str, str]):
    """An annotation's arguments as written."""

    def strings(self, key: str) -> list[str]:
        return _STRING.findall(self.get(key, ""))

    def string(self, key: str, default: str = "") -> str:
        return next(iter(self.strings(key)), default)

    def is_on(self, key: str, default: bool = False) -> bool:
        return self[key] == "true" if key in self else default

    def access(self, key: str, default: int | None = PUBLIC) -> int | None:
        """The flags for an AccessLevel. None means that nothing is generated."""
        return _ACCESS.get(self.get(key, "").rpartition(".")[2].strip(), default)


Annotations: TypeAlias = Mapping[str, Options]  # By simple name.


def lombok_annotations(declaration: Node, header: FileHeader) -> Annotations:
    found = {}
    for modifier in modifiers_of(declaration):
        if modifier.type in ANNOTATIONS and (name := _known_as("".join(name_of(modifier).split()), header)):
            found[name.rpartition(".")[2]] = Options(map(_option, parts_of(modifier.child_by_field_name("arguments"))))
    return found


def _known_as(written: str, header: FileHeader) -> str | None:
    first, dot, rest = written.partition(".")
    by_name = [imported + dot + rest for imported in header.imports if imported.endswith(f".{first}")]
    on_demand = [imported[:-1] + written for imported in header.imports if imported.endswith(".*")]
    return next((name for name in by_name or [written, *on_demand] if name in _KNOWN), None)


def _option(argument: Node) -> tuple[str, str]:
    if argument.type == "element_value_pair":
        return text_of(argument.child_by_field_name("key")), text_of(argument.child_by_field_name("value"))
    return "value", text_of(argument)
