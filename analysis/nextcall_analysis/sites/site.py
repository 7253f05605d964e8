"""A site is a place where a name is chosen, described by nothing but what stands before it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from nextcall_analysis.semantics.classes import ClassInfo, Method
from nextcall_analysis.semantics.index import TypeIndex
from nextcall_analysis.semantics.overloads import Argument, Call, Function
from nextcall_analysis.semantics.subtyping import View, views
from nextcall_analysis.semantics.type_scope import TypeScope
from nextcall_analysis.types import UNKNOWN, Type, erased_name


class SiteKind(StrEnum):
    MEMBER = "member"  # After a dot.
    NAME = "name"  # A name with no receiver, inside an expression.
    STATEMENT = "statement"  # The first word of a statement, a condition, an initializer or a returned value.
    NEW = "new"
    REFERENCE = "reference"  # After `::`.


class Role(StrEnum):
    """What a name is used as. A name followed by its role is a *word*: `size(`, `out`, `lock.`."""

    VALUE = ""
    CALL = "("
    RECEIVER = "."
    CREATION = "#"  # The name is the class's binary name.


OTHER = ""  # The word of a statement that starts with none of its candidates: a keyword, a type, a literal.
THIS, CLASS = "this", "class"
ANNOTATION = "annotation"  # As a block, an annotation's arguments; as a place, where an element may be named.
_LATEST_VALUES = 8
_TIME = attrgetter("time")


class Meaning(Enum):
    VALUE = 0
    TYPE = 1
    SUPER = 2
    PACKAGE = 3  # Or any other name that was not found.


@dataclass(eq=False, slots=True)
class Variable:
    """A local or parameter, linked to the one declared before it: the last one stands for the whole scope."""

    name: str
    type: Type
    previous: Variable | None = None
    class_depth: int = 0  # How many classes were around its declaration.
    time: int = 0  # How many sites came before it.
    is_parameter: bool = False


class Value(Struct):
    """What is known of an expression."""

    type: Type = UNKNOWN
    key: str = ""  # The same for expressions that are likely the same object: `items`, `order.customer()`.
    name: str = ""  # Its last name.
    origin: str = ""  # The word of the call that made it.
    meaning: Meaning = Meaning.VALUE
    function: Function | None = None
    if_true: tuple[Variable, ...] = ()  # Pattern variables.
    if_false: tuple[Variable, ...] = ()


class Context(Struct):
    """Where an expression begins. Its leftmost operand shares it, since what follows is not known yet."""

    place: str
    known_expected: tuple[Type, ...] | None = ()  # None for an argument, until someone asks.
    target: str = ""  # The name of what takes the value, if not a parameter.
    call: Call | None = None  # The innermost call whose arguments are being written,
    call_site: Site | None = None  # its site,
    arguments: tuple[Argument, ...] = ()  # and its earlier arguments.

    def expected(self) -> tuple[Type, ...]:
        if self.known_expected is None:
            self.known_expected = self.call.expected_after(self.arguments) if self.call else ()
        return self.known_expected

    def target_names(self) -> list[str]:
        if self.target or not self.call:
            return [self.target]
        return [signature.parameter_name(len(self.arguments)) for signature in self.call.open_after(self.arguments)]

    def within(self, place: str, expected: tuple[Type, ...] = (), target: str = "") -> Context:
        return Context(place, expected, target, self.call, self.call_site, self.arguments)


class Frame(NamedTuple):
    """An enclosing class."""

    info: ClassInfo
    is_static: bool  # No instance of it is at hand.


def static(frames: tuple[Frame, ...]) -> tuple[Frame, ...]:
    return tuple([Frame(info, True) for info, _ in frames])


class Surroundings(Struct, frozen=True):
    """What changes only from one block or member to the next."""

    frames: tuple[Frame, ...]  # Innermost first.
    types: TypeScope
    method_name: str = ""
    block: str = ""  # The innermost construct: `if`, `loop`, `finally`...
    annotation: ClassInfo | None = None

    @property
    def classes(self) -> list[ClassInfo]:
        return [frame.info for frame in self.frames]


class Site(Struct, eq=False):
    kind: SiteKind
    offset: int  # In the member's text.
    time: int  # How many sites came before it.
    calls_before: int
    context: Context
    around: Surroundings
    variables: Variable | None
    trace: Trace
    receiver: Value | None = None
    views: tuple[View, ...] = ()
    is_imagined: bool = False  # The receiver and its dot are not written: see `after`.
    # What was written there. These are known only afterwards, so a site's own signals never read them.
    word: str = OTHER
    owner: str = ""  # The class that declares the name; empty if it is a local or was not found.
    overload: Method | None = None
    keys: bytes = b""  # Its word in each of its contexts, once someone has counted it.

    @property
    def receiver_key(self) -> str:
        return self.receiver.key if self.receiver else THIS

    @property
    def type_name(self) -> str:
        """The receiver's erased type, or the enclosing class."""
        if self.receiver and not self.views:
            return erased_name(self.receiver.type)
        info = self.views[0].info if self.views else self.around.frames[0].info
        return info.supertypes[0].name if info.is_local and info.supertypes else info.name

    def after(self, name: str, type_: Type) -> Site:
        """The site that would follow if this variable and a dot were written here."""
        receiver, receiver_views = Value(type_, name, name), tuple(views(self.trace.index, type_))
        blank = replace(self, word=OTHER, owner="", overload=None)
        return replace(blank, kind=SiteKind.MEMBER, receiver=receiver, views=receiver_views, is_imagined=True)

    def variables_in_scope(self) -> Iterator[Variable]:
        """The latest first."""
        variable = self.variables
        while variable:
            yield variable
            variable = variable.previous


class Event(Struct, frozen=True, gc=False):
    """Something done to a receiver: a call on it, or an assignment to it."""

    time: int  # Sites from this one on can see it.
    word: str


class Checkpoint(Struct, eq=False):
    """What a walk needs in order to go on from the start of a statement."""

    site: Site
    returns: Context
    yields: Context | None
    depth: int
    local_classes: dict[str, ClassInfo]


@dataclass(eq=False)
class Trace:
    """The sites of one outermost member, in text order."""

    index: TypeIndex
    text: bytes
    sites: list[Site] = field(default_factory=list)
    calls: list[Site] = field(default_factory=list)
    events: dict[str, list[Event]] = field(default_factory=dict)  # By receiver key.
    mentions: dict[str, list[int]] = field(default_factory=dict)  # When each variable was named.
    latest_values: deque[Value] = field(default_factory=partial(deque, maxlen=_LATEST_VALUES))  # Of expressions.
    checkpoints: list[Checkpoint] = field(default_factory=list)
    cursor: Site | None = None

    def cut_at(self, checkpoint: Checkpoint, text: bytes) -> Trace:
        """This trace as it stood then, for a text that is the same that far."""
        time = checkpoint.site.time
        events = {key: listed[: bisect_right(listed, time, key=_TIME)] for key, listed in self.events.items()}
        mentions = {name: times[: bisect_left(times, time)] for name, times in self.mentions.items()}
        earlier = self.checkpoints[: self.checkpoints.index(checkpoint)]
        calls = self.calls[: checkpoint.site.calls_before]
        return Trace(self.index, text, self.sites[:time], calls, events, mentions, checkpoints=earlier)

    def events_before(self, key: str, time: int, latest: int) -> list[Event]:
        events = self.events.get(key, [])
        end = bisect_right(events, time, key=_TIME)
        return events[max(0, end - latest) : end]

    def is_used_before(self, variable: Variable, time: int) -> bool:
        mentions = self.mentions.get(variable.name, [])
        first = bisect_left(mentions, variable.time)
        return first < len(mentions) and mentions[first] < time
