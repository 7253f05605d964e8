import os
import shutil
import sys

import pytest

from analysis.libraries.library_fixtures import SOURCES, listing, methods, under, write_files, write_zip
from nextcall_analysis.libraries.build_jdk_table import write_table
from nextcall_analysis.libraries.faults import Faults
from nextcall_analysis.libraries.jdk import find_java_home, open_jdk
from nextcall_analysis.libraries.jdk_table import JdkTable
from nextcall_analysis.libraries.opening import open_library


def installed_home():
    home = find_java_home(None) if shutil.which("javac") else None
    return home or pytest.skip("needs a JDK: javac is not on PATH")


@pytest.fixture(scope="module", params=["table", "installed", "release 8"])
def jdk(request):
    home = None if request.param == "table" else installed_home()
    return open_jdk(home, 8 if request.param == "release 8" else None, pytest.fail)


def test_only_exported_packages_and_top_level_classes_are_listed(jdk):
    assert {"Map", "ArrayList"} <= set(jdk.packages()["java.util"])
    assert "Connection" in jdk.packages()["java.sql"]
    assert "Map$Entry" not in jdk.packages()["java.util"]
    assert not {"sun.nio.ch", "jdk.internal.misc"} & jdk.packages().keys()


def test_methods_have_parameter_names_even_in_interfaces(jdk):
    assert methods(jdk.find("java.util.Map$Entry"), "setValue") == ["V value"]
    assert "int beginIndex, int endIndex" in methods(jdk.find("java.lang.String"), "substring")


def test_methods_inherited_from_a_hidden_class_can_be_found(jdk):
    parent = jdk.find(jdk.find("java.lang.StringBuilder").supertypes[0].name)
    assert methods(parent, "setLength") == ["int newLength"]


def test_methods_are_in_the_order_declared(jdk):
    names = [method.name for method in jdk.find("java.lang.String").methods]
    assert names.index("length") + 1 == names.index("isEmpty") < names.index("substring")


def test_unknown_names_are_not_found(jdk):
    assert [jdk.find(name) for name in ("java.lang.Absent", "absent.String", "String", "")] == [None] * 4


def test_an_older_release_lacks_later_methods():
    home = installed_home()
    if not methods(open_jdk(home, None, pytest.fail).find("java.lang.String"), "isBlank"):
        pytest.skip("needs JDK 11 or later")
    found = {release: open_jdk(home, release, pytest.fail).find("java.lang.String") for release in (8, 11, 3, 99)}
    assert [release for release, string in found.items() if not methods(string, "isBlank")] == [8]


def test_java_8_is_read_from_its_jars_and_src_zip(tmp_path, classes):
    internal = {"sun/nio/Loose.class": classes["Loose.class"]}
    write_zip(tmp_path / "jre/lib/rt.jar", {"shop/Till.class": classes["shop/Till.class"]} | internal)
    write_zip(tmp_path / "jre/lib/jce.jar", {"shop/Basket.class": classes["shop/Basket.class"]})
    write_zip(tmp_path / "src.zip", SOURCES)
    jdk = open_jdk(tmp_path, 8, pytest.fail)
    assert listing(jdk) == {"shop": {"Till", "Basket"}}
    assert b"Rings it up" in jdk.source_of("shop.Till")


@pytest.mark.parametrize("module", ["java.base/", ""])
def test_a_jdk_without_jmods_is_read_from_ct_sym(tmp_path, classes, module):
    entries = {
        f"OP/{module}java/lang/Object.sig": b"",
        f"OP/{module}shop/Till.sig": classes["shop/Till.class"],
        f"P/{module}shop/Basket.sig": classes["shop/Basket.class"],
    }
    write_zip(tmp_path / "lib/ct.sym", entries)
    write_zip(tmp_path / "lib/src.zip", under("java.base/", SOURCES))
    assert listing(open_jdk(tmp_path, 24, pytest.fail))["shop"] == {"Till"}
    jdk = open_jdk(tmp_path, None, pytest.fail)
    assert jdk.find("shop.Basket").name == "shop.Basket"
    assert b"Rings it up" in jdk.source_of("shop.Till$Drawer")


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"lib/modules": "a JRE"},
        {"jmods/java.base.jmod": "JM"},
        {"lib/ct.sym": "PK"},
        {"jre/lib/rt.jar": "PK"},
    ],
)
def test_an_unreadable_jdk_falls_back_on_the_table_with_one_warning(tmp_path, files):
    warnings = []
    jdk = open_jdk(write_files(tmp_path / "jdk", files), None, warnings.append)
    assert "String" in jdk.packages()["java.lang"]
    assert methods(jdk.find("java.lang.String"), "isBlank") == [""]
    assert len(warnings) == 1
    assert str(tmp_path / "jdk") in warnings[0]


def test_a_jdk_whose_jmods_are_packaged_apart_does_not_pass_for_the_release_before(tmp_path):
    write_zip(tmp_path / "lib/ct.sym", {"JK/java.base/java/lang/Object.sig": b"", "L/system-modules": b""})
    warnings = []
    assert open_jdk(tmp_path, 21, warnings.append).find("java.util.SequencedMap")
    assert "jmods are not installed" in warnings[0]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_the_setting_comes_before_java_home_and_path(tmp_path, monkeypatch):
    write_files(tmp_path, {f"{name}/release": "" for name in ("set/Contents/Home", "variable", "linked")})
    write_files(tmp_path, {"linked/bin/javac": "", "bin/java": "a version manager's shim"})
    for program in ("linked/bin/javac", "bin/java"):
        (tmp_path / program).chmod(0o755)
    (tmp_path / "bin/javac").symlink_to(tmp_path / "linked/bin/javac")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "variable"))
    assert find_java_home(tmp_path / "set") == tmp_path / "set/Contents/Home"
    assert find_java_home(tmp_path / "wrong") == tmp_path / "wrong"
    assert find_java_home(None) == tmp_path / "variable"
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "uninstalled"))
    assert find_java_home(None) == tmp_path / "linked"
    (tmp_path / "bin/javac").unlink()
    assert find_java_home(None) is None


def test_macos_has_its_jdks_in_a_folder_of_their_own(tmp_path, monkeypatch):
    jdks = tmp_path / "Library/Java/JavaVirtualMachines"
    write_files(
        jdks, {f"{name}/Contents/Home/release": "" for name in ("zulu-8.jdk", "temurin-99.jdk", "jdk1.8.0_411")}
    )
    for variable, value in {"HOME": tmp_path, "USERPROFILE": tmp_path, "PATH": tmp_path, "JAVA_HOME": ""}.items():
        monkeypatch.setenv(variable, str(value))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert find_java_home(None) == jdks / "temurin-99.jdk/Contents/Home"


def test_a_table_keeps_the_public_api_and_its_hidden_supertypes(tmp_path, classes):
    shop = {name: data for name, data in classes.items() if name.startswith("shop/")}
    library = open_library(write_zip(tmp_path / "shop.jar", shop), pytest.fail)
    path = tmp_path / "table.zip"
    write_table(library, path)
    table = JdkTable(path, Faults(path, pytest.fail))
    assert listing(table) == {"shop": {"Basket", "Till", "$Money$Types"}}
    assert table.find("shop.Basket").methods == library.find("shop.Basket").methods
    assert [field.name for field in table.find("shop.Basket").fields] == ["LIMIT", "items"]
    assert methods(table.find("shop.Hidden"), "count") == [""]
    assert table.find("shop.Basket$Slot") == library.find("shop.Basket$Slot")
    assert table.find("shop.Basket$Secret") is None
