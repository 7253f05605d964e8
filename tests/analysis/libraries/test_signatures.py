from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nextcall_analysis import types
from nextcall_analysis.declarations import TypeParameter
from nextcall_analysis.libraries.faults import LibraryError
from nextcall_analysis.libraries.signatures import class_signature, field_signature, method_signature
from nextcall_analysis.types import VOID, ArrayType, ClassType, Primitive, TypeName, Wildcard

seeded = settings(derandomize=True, deadline=None, max_examples=60)

CODES = dict(
    zip(map(Primitive, ["byte", "char", "double", "float", "int", "long", "short", "boolean"]), "BCDFIJSZ", strict=True)
)
names = st.text("LTVIaé$_", min_size=1, max_size=3)  # Letters that also mean something in a signature.
class_names = st.lists(names, min_size=1, max_size=3).map(".".join)


def compound(references):
    wildcards = st.just(Wildcard()) | st.builds(Wildcard, references) | references.map(lambda t: Wildcard(lower=t))
    arguments = st.lists(references | wildcards, min_size=1, max_size=2).map(tuple)
    generic = st.builds(ClassType, class_names, arguments)
    inner = st.builds(
        lambda outer, name, own: ClassType(f"{outer.name}${name}", own, outer), generic, names, st.just(()) | arguments
    )
    return generic | inner | st.builds(ArrayType, references | st.sampled_from(list(CODES)))


references = st.recursive(names.map(TypeName) | class_names.map(ClassType), compound, max_leaves=4)
java_types = references | st.sampled_from(list(CODES))
type_parameters = st.lists(st.builds(TypeParameter, names, st.lists(references, max_size=2).map(tuple)), max_size=2)


def written(type_):
    match type_:
        case Primitive():
            return CODES.get(type_, "V")
        case TypeName(name):
            return f"T{name};"
        case ArrayType(element):
            return "[" + written(element)
        case Wildcard(upper, lower):
            return "+" + written(upper) if upper else "-" + written(lower) if lower else "*"
        case ClassType(name, arguments, outer):
            start = f"{written(outer)[:-1]}.{name[len(outer.name) + 1 :]}" if outer else "L" + name.replace(".", "/")
            return start + (f"<{all_written(arguments)}>;" if arguments else ";")


def all_written(types_):
    return "".join(map(written, types_))


def declared(parameters):
    texts = [p.name + "".join(":" + written(bound) for bound in p.bounds or [types.OBJECT]) for p in parameters]
    return f"<{''.join(texts)}>" if texts else ""


@seeded
@given(java_types)
def test_field_signatures_round_trip(type_):
    assert field_signature(written(type_)) == type_


@seeded
@given(type_parameters, st.lists(java_types, max_size=3), java_types | st.just(VOID), st.sampled_from(["", "^TX;^LE;"]))
def test_method_signatures_round_trip(variables, parameters, result, throws):
    text = f"{declared(variables)}({all_written(parameters)}){written(result)}{throws}"
    assert method_signature(text) == (tuple(variables), tuple(parameters), result)


@seeded
@given(type_parameters, st.lists(references, min_size=1, max_size=3))
def test_class_signatures_round_trip(variables, supertypes):
    assert class_signature(declared(variables) + all_written(supertypes)) == (tuple(variables), tuple(supertypes))


@settings(seeded, max_examples=300)
@given(st.lists(st.sampled_from([*"<>()[;:.*+-^VI", "La", "La;", "TT;", "<T:"])).map("".join))
def test_any_text_is_parsed_or_refused_with_our_error(text):
    for parse in (class_signature, method_signature, field_signature):
        with suppress(LibraryError):
            assert parse(text)


def test_a_variable_may_have_only_interface_bounds():
    assert class_signature("<T::La;:Lb;>Lc;").type_parameters == (TypeParameter("T", (ClassType("a"), ClassType("b"))),)


def test_an_outer_class_is_kept_only_for_its_type_arguments():
    assert field_signature("La/B.C<TT;>;") == ClassType("a.B$C", (TypeName("T"),))


@pytest.mark.parametrize("text", ["[" * 5000 + "I", "La<" * 5000, "La<TT;>" + ".b" * 5000 + ";"], ids=["[", "<", "."])
def test_deep_nesting_is_refused(text):
    with pytest.raises(LibraryError, match="nested more than"):
        field_signature(text)


def test_a_method_has_at_most_255_parameters():
    assert len(method_signature(f"({'I' * 255})V").parameters) == 255
    with pytest.raises(LibraryError):
        method_signature(f"({'I' * 256})V")
