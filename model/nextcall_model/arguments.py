"""Put a method's likeliest overload first, and find variables for its arguments."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import log1p

import numpy as np

from nextcall_analysis.declarations import DEPRECATED, STATIC
from nextcall_analysis.semantics.classes import Method
from nextcall_analysis.semantics.overloads import Signature
from nextcall_analysis.semantics.subtyping import assignable_to
from nextcall_analysis.sites.site import Site, Variable
from nextcall_analysis.types import OBJECT, STRING, Primitive, Type, erased_name, simple_name
from nextcall_model.counting import overload_key
from nextcall_model.profiles import inner_types
from nextcall_model.tables import Table
from nextcall_model.usage import Scopes
from nextcall_model.words import topics

_MAX_VARIABLES = 60
_GOOD_ENOUGH = 1.5
_NO_KEYS = Table()


class ArgumentFinder:
    def __init__(self, site: Site, scopes: Scopes, methods: Collection[Method]) -> None:
        """`methods` are all the overloads that will be arranged."""
        self._site = site
        earlier = Counter(
            [overload_key(call.overload) for call in site.trace.calls[: site.calls_before] if call.overload]
        )
        keys = list(map(overload_key, methods))
        _, in_file, _, in_workspace = scopes.count(np.array(keys, np.uint32), _NO_KEYS).tolist()
        self._habit = {
            method: 1.5 * log1p(earlier[key] + nearby) + log1p(elsewhere)
            for method, key, nearby, elsewhere in zip(methods, keys, in_file, in_workspace, strict=True)
        }
        self._by_type: dict[str, list[Variable]] = {}
        for variable in _variables_at(site):
            for name in assignable_to(site.trace.index, erased_name(variable.type)):
                self._by_type.setdefault(name, []).append(variable)

    def arrange(self, signatures: Sequence[Signature], receiver: str) -> list[tuple[int, list[str]]]:
        """Positions in `signatures`, the likeliest first, each with a variable or "" for every parameter."""
        filled = [self._fill(signature, receiver) for signature in signatures]
        merits = [
            merit + self._habit[method] - (0.3 * len(parameters) + 3 * bool(method.flags & DEPRECATED))
            for (merit, _), (method, _, parameters, _) in zip(filled, signatures, strict=True)
        ]
        return [(position, filled[position][1]) for position in sorted(range(len(merits)), key=lambda p: -merits[p])]

    def _fill(self, signature: Signature, receiver: str) -> tuple[float, list[str]]:
        """The surest pairs of parameter and variable are settled first, and no variable is used twice."""
        if not signature.parameters:
            return 0.0, []
        pairs = []
        for position in range(len(signature.parameters)):
            wanted, name = signature.parameter(position), signature.parameter_name(position)
            fitting = [v for v in self._by_type.get(erased_name(wanted), ()) if v.name != receiver]
            pairs += [
                (self._merit(variable, wanted, name, signature) + 1 / len(fitting) - age / 100, position, variable.name)
                for age, variable in enumerate(fitting)
            ]
        names, total = [""] * len(signature.parameters), 0.0
        for merit, position, name in sorted(pairs, reverse=True):
            if merit >= _GOOD_ENOUGH and not names[position] and name not in names:
                names[position], total = name, total + min(merit, 4)
        return total / len(names) / 2, names

    def _merit(self, variable: Variable, wanted: Type, name: str, signature: Signature) -> float:
        inner = zip(inner_types(variable.type), inner_types(wanted), strict=False)
        if any(needed not in assignable_to(self._site.trace.index, held) for held, needed in inner):
            return -10
        own = topics(variable.name)
        by_name = 3 if own == topics(name) else 2 * len(own & topics(name)) / (len(own) or 1)
        by_method = len(own & topics(simple_name(signature.method.name))) / (len(own) or 1)
        is_common = isinstance(wanted, Primitive) or erased_name(wanted) in (STRING.name, OBJECT.name)
        is_local = variable.class_depth > 0
        is_fresh = is_local and not self._site.trace.is_used_before(variable, self._site.time)
        is_exact = erased_name(variable.type) == erased_name(wanted)
        return by_name + by_method + 1.2 * (not is_common) + 0.5 * is_fresh + 0.2 * is_exact + 0.2 * is_local


def _variables_at(site: Site) -> list[Variable]:
    """Locals, the latest first, then the enclosing classes' own fields."""
    found: dict[str, Variable] = {}
    for variable in site.variables_in_scope():
        found.setdefault(variable.name, variable)
    for info, is_static in site.around.frames:
        for name in list(info.declared_fields)[:_MAX_VARIABLES]:
            if (field := info.field(name)) and (field.flags & STATIC or not is_static):
                found.setdefault(name, Variable(name, field.type))
    return list(found.values())[:_MAX_VARIABLES]
