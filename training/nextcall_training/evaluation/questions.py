"""What is asked at each site, and which choice is the right answer."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from nextcall_analysis.semantics.index import ARRAY_CLASS
from nextcall_analysis.sites.site import Meaning, Role, Site, SiteKind, Trace
from nextcall_analysis.types import simple_name
from nextcall_model.ranking import Choice


class Kind(StrEnum):
    CALL = "call_after_dot"
    FIELD = "field_after_dot"
    NEXT_STATEMENT = "next_statement"
    WHOLE_CALL = "whole_call_as_value"  # As a condition, an initializer or a returned value.
    BARE_CALL = "call_without_receiver"
    CONSTRUCTOR = "constructor"
    REFERENCE = "method_reference"
    GHOST_TEXT = "ghost_text"


class Origin(StrEnum):
    JDK = "jdk"
    LIBRARY = "library"
    PROJECT = "project"
    UNRESOLVED = "unresolved"


class Question(NamedTuple):
    kind: Kind
    site: Site
    written: Site  # Holds the answer: for a whole call, the site after its dot.

    @property
    def receiver(self) -> str:
        """The variable on which a whole call is made."""
        return "" if self.written is self.site else self.written.receiver_key

    @property
    def name(self) -> str:
        return self.written.word.removesuffix(Role.CALL)

    @property
    def origin(self) -> Origin:
        owner, index = self.written.owner, self.site.trace.index
        if not owner:
            return Origin.UNRESOLVED
        if owner in index.local_classes or index.sources.find(owner):
            return Origin.PROJECT
        return Origin.JDK if owner == ARRAY_CLASS.name or index.classpath.jdk.find(owner) else Origin.LIBRARY

    def is_answered_by(self, choice: Choice) -> bool:
        return choice.encoded.words[choice.row] == self.written.word and choice.receiver == self.receiver

    def is_contested_by(self, choice: Choice) -> bool:
        """A method is ranked among methods, a whole call among whole calls, and anything else in the whole list."""
        if self.kind in (Kind.CALL, Kind.BARE_CALL, Kind.NEXT_STATEMENT, Kind.WHOLE_CALL):
            return choice.candidate.role is Role.CALL and bool(choice.receiver) == bool(self.receiver)
        return True


def questions_in(trace: Trace) -> Iterator[Question]:
    """They follow from the syntax alone, so that a name which cannot be resolved is asked for too."""
    for site, following in zip(trace.sites, [*trace.sites[1:], None], strict=False):
        written = following if following and _is_whole_call(site, following) else site
        if kind := _kind_of(site, written):
            yield Question(kind, site, written)
        if site.kind is not SiteKind.NAME:
            yield Question(Kind.GHOST_TEXT, site, written)


def _kind_of(site: Site, written: Site) -> Kind | None:
    is_call = site.word.endswith(Role.CALL)
    if written is not site:
        return Kind.NEXT_STATEMENT if site.context.place == "statement" else Kind.WHOLE_CALL
    if site.kind is SiteKind.MEMBER:
        return Kind.CALL if is_call else Kind.FIELD
    if site.kind is SiteKind.NEW:
        return Kind.CONSTRUCTOR
    if site.kind is SiteKind.REFERENCE:
        return Kind.REFERENCE
    return Kind.BARE_CALL if is_call else None


def _is_whole_call(site: Site, following: Site) -> bool:
    """Whether the statement starts with `variable.method(`."""
    receiver = following.receiver
    if site.kind is not SiteKind.STATEMENT or following.kind is not SiteKind.MEMBER or not receiver:
        return False
    if not following.word.endswith(Role.CALL):
        return False
    if receiver.meaning is Meaning.PACKAGE:  # A name that was not found, such as a missing superclass's field.
        return site.trace.text[site.offset : following.offset].replace(b".", b" ").split() == [receiver.key.encode()]
    return site.word == receiver.key + Role.RECEIVER


def label(site: Site, word: str) -> str:
    """A word as people would write it: `List.size()`, `lock.unlock()`, `new File()`."""
    if word.endswith(Role.CREATION):
        return f"new {simple_name(word.removesuffix(Role.CREATION))}()"
    name = word.replace(Role.CALL, "()")
    if not site.receiver:
        return name
    receiver = simple_name(site.type_name) or "?"
    return f"{receiver}::{word.removesuffix(Role.CALL)}" if site.kind is SiteKind.REFERENCE else f"{receiver}.{name}"
