from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.libraries.library_fixtures import methods, mutated
from nextcall_analysis.declarations import (
    ABSTRACT,
    DEPRECATED,
    ENUM,
    FINAL,
    INTERFACE,
    PROTECTED,
    PUBLIC,
    STATIC,
    VARARGS,
    FieldDeclaration,
    TypeParameter,
)
from nextcall_analysis.libraries.class_file import decode_modified_utf8
from nextcall_analysis.libraries.class_reader import read_class
from nextcall_analysis.libraries.faults import LibraryError
from nextcall_analysis.types import DOUBLE, LONG, STRING, ClassType, TypeName, Wildcard

T = TypeName("T")


@pytest.fixture
def basket(classes):
    return read_class(classes["shop/Basket.class"])


def test_a_class_has_its_generic_supertypes_and_bounds(basket):
    assert (basket.name, basket.flags, basket.outer) == ("shop.Basket", PUBLIC, None)
    assert basket.supertypes == (
        ClassType("shop.Hidden"),
        ClassType("java.lang.Comparable", (ClassType("shop.Basket", (T,)),)),
    )
    bounds = (ClassType("java.lang.Comparable", (T,)), ClassType("java.lang.Cloneable"))
    assert basket.type_parameters == (TypeParameter("T", bounds),)


def test_only_methods_that_source_can_call_are_kept_in_their_order(basket):
    assert [method.name for method in basket.methods] == ["<init>", "compareTo", "pick", "größe\U0001d465", "slot"]


def test_fields_lose_the_flags_that_mean_something_else_on_methods(basket):
    assert basket.fields == (
        FieldDeclaration("LIMIT", PUBLIC | STATIC | FINAL, LONG),
        FieldDeclaration("items", PROTECTED, ClassType("java.util.List", (Wildcard(lower=T),))),
        FieldDeclaration("weight", DEPRECATED, DOUBLE),
    )


def test_generic_varargs_and_deprecated_methods(basket):
    pick, slot = basket.methods[2], basket.methods[4]
    assert (pick.flags, pick.result) == (PUBLIC | VARARGS, TypeName("R"))
    assert pick.type_parameters == (TypeParameter("R", (T,)),)
    assert slot.flags == PUBLIC | DEPRECATED
    assert slot.result == ClassType("shop.Basket$Slot", (STRING,), outer=ClassType("shop.Basket", (T,)))


def test_member_classes_have_their_declared_flags(classes, basket):
    assert set(basket.nested) == {"Slot", "Handle", "Label", "Size"}
    label = read_class(classes["shop/Basket$Label.class"])
    assert (label.flags, label.outer, label.nested) == (PROTECTED | STATIC, "shop.Basket", ())
    size = read_class(classes["shop/Basket$Size.class"])
    assert [field.name for field in size.fields if field.flags & ENUM] == ["SMALL", "LARGE"]
    assert [method.name for method in size.methods] == ["values", "valueOf"]


def test_an_interface_has_no_superclass(classes):
    till = read_class(classes["shop/Till.class"])
    assert (till.flags, till.supertypes) == (PUBLIC | INTERFACE | ABSTRACT, (ClassType("java.lang.AutoCloseable"),))


@pytest.mark.parametrize("name", ["Basket$1", "Basket$1Local", "Basket$Size$1"])
def test_local_and_anonymous_classes_are_dropped(classes, name):
    assert read_class(classes[f"shop/{name}.class"]) is None


@pytest.mark.parametrize("option", ["-g", "-parameters"])
@pytest.mark.parametrize(
    ("name", "method", "parameters"),
    [
        ("Basket", "pick", "long seed, double odds, R[] choices"),
        ("Basket", "größe\U0001d465", "int[][] grid"),
        ("Basket$Slot", "<init>", "U first, int count"),
        ("Basket$Handle", "<init>", "String label"),
        ("Basket$Label", "<init>", "String text"),
    ],
)
def test_parameters_are_the_ones_written(compiled, option, name, method, parameters):
    assert methods(read_class(compiled(option)[f"shop/{name}.class"]), method) == [parameters]


def test_unknown_parameter_names_are_empty(classes):
    assert [method.parameter_names for method in read_class(classes["shop/Till.class"]).methods] == [(), ()]


def test_a_bad_generic_signature_falls_back_on_the_descriptor(classes):
    damaged = classes["shop/Basket.class"].replace(b"<R:TT;>(JD[TR;)TR;", b"<R:TT;>(JD[TR;)TR<")
    assert methods(read_class(damaged), "pick") == ["long seed, double odds, Comparable[] choices"]


def test_a_name_that_java_cannot_spell_is_dropped(classes):
    mangled = classes["shop/Basket.class"].replace(b"\x00\x04pick", b"\x00\x04p-ck")
    assert len(read_class(mangled).methods) == 4


def test_every_truncation_is_refused(classes):
    data = classes["shop/Basket$Slot.class"]
    for size in range(len(data)):
        with pytest.raises(LibraryError):
            read_class(data[:size])


def test_mutated_class_files_raise_only_our_error(classes):
    random = Random(1)
    originals = [data for _, data in sorted(classes.items())]
    survivors = 0
    for _ in range(4000):
        with suppress(LibraryError):
            read_class(mutated(random.choice(originals), random))
            survivors += 1
    assert 0 < survivors < 4000


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_modified_utf8_round_trips(text):
    units = memoryview(text.encode("utf-16")[2:]).cast("H")
    encoded = b"".join(chr(unit).encode("utf-8", "surrogatepass") if unit else b"\xc0\x80" for unit in units)
    assert decode_modified_utf8(encoded) == text
