"""Put a method's likeliest overload first, and find variables for its arguments."""

from collections.abc import Sequence
from math import log1p

import numpy as np

from nextcall_analysis.declarations import DEPRECATED, STATIC
from nextcall_analysis.semantics.overloads import Signature
from nextcall_analysis.semantics.subtyping import assignable_to
from nextcall_analysis.sites.site import Site, Variable
from nextcall_analysis.types import OBJECT, STRING, Primitive, Type, erased_name, simple_name
from nextcall_model.profiles import inner_types
from nextcall_model.usage import Scopes, Table, overload_key
from nextcall_model.words import topics

_MAX_VARIABLES = 60
_GOOD_ENOUGH = 1.5


class ArgumentFinder:
    def __init__(self, site: Site, scopes: Scopes) -> None:
        self._site, self._scopes = site, scopes
        earlier = site.trace.calls[: site.calls_before]
        self._in_method = Table(np.array([overload_key(c.overload) for c in earlier if c.overload], np.uint32))
        self._by_type: dict[str, list[Variable]] = {}
        for variable in _variables_at(site):
            for name in assignable_to(site.trace.index, erased_name(variable.type)):
                self._by_type.setdefault(name, []).append(variable)

    def arrange(self, signatures: Sequence[Signature], receiver: str) -> list[tuple[int, list[str]]]:
        """Positions in `signatures`, the likeliest first, each with a variable or "" for every parameter."""
        filled = [self._fill(signature, receiver) for signature in signatures]
        merits = [merit for merit, _ in filled]
        if len(signatures) > 1:
            keys = np.array([overload_key(signature.method) for signature in signatures], np.uint32)
            in_method, in_file, _, in_workspace = self._scopes.count(keys, self._in_method).tolist()
            for position, signature in enumerate(signatures):
                merits[position] += 1.5 * log1p(in_method[position] + in_file[position]) + log1p(in_workspace[position])
                merits[position] -= 0.3 * len(signature.parameters) + 3 * bool(signature.method.flags & DEPRECATED)
        return [(position, filled[position][1]) for position in sorted(range(len(merits)), key=lambda p: -merits[p])]

    def _fill(self, signature: Signature, receiver: str) -> tuple[float, list[str]]:
        """The surest pairs of parameter and variable are settled first, and no variable is used twice."""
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
        return total / max(len(names), 1) / 2, names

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
