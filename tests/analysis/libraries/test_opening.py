import zipfile

import pytest

from analysis.libraries.library_fixtures import SOURCES, listing, methods, under, write_files, write_zip
from nextcall_analysis.libraries.opening import MAX_SOURCE_BYTES_FOR_NAMES, open_library

LISTING = {"shop": {"Basket", "Hidden", "Till", "$Money$Types"}, "": {"Loose"}}
TILL = SOURCES["shop/Till.java"].encode()


def opened(path, **options):
    return open_library(path, pytest.fail, **options)


def as_aar(folder, classes):
    main = write_zip(folder / "main.jar", {name: data for name, data in classes.items() if "Till" not in name})
    extra = write_zip(folder / "extra.jar", {name: data for name, data in classes.items() if "Till" in name})
    parts = {"classes.jar": main.read_bytes(), "libs/extra.jar": extra.read_bytes(), "lint.jar": b"not for compiling"}
    return write_zip(folder / "shop.aar", parts)


@pytest.mark.parametrize("pack", [write_files, lambda folder, files: write_zip(folder / "shop.jar", files), as_aar])
def test_compiled_classes_are_listed_and_found(tmp_path, classes, pack):
    library = opened(pack(tmp_path, classes | under("BOOT-INF/classes/", classes) | {"module-info.class": b""}))
    assert listing(library) == LISTING
    for name in ("Loose", "shop.Hidden", "shop.Till$Drawer", "shop.$Money$Types$Coin"):
        assert library.find(name).name == name
    for name in ("shop.Absent", "absent.Basket", "shop.Basket$1", "shop.Till.Drawer", ""):
        assert library.find(name) is None
    assert library.source_of("shop.Till") is None


def test_a_class_in_the_wrong_folder_is_not_mistaken_for_another(tmp_path, classes):
    assert opened(write_files(tmp_path, {"Till.class": classes["shop/Till.class"]})).find("Till") is None


@pytest.mark.parametrize(
    ("manifest", "release", "is_versioned"),
    [
        ("Multi-Release: true", None, True),
        ("multi-release: TRUE", 11, True),
        ("Multi-Release: true", 8, False),
        ("Created-By: hand", None, False),
    ],
)
def test_a_multi_release_jar_is_seen_as_the_release_sees_it(
    tmp_path, classes, compiled, manifest, release, is_versioned
):
    files = {
        "META-INF/MANIFEST.MF": f"Manifest-Version: 1.0\r\n{manifest}\r\n",
        "shop/Till.class": classes["shop/Till.class"],
        **under("META-INF/versions/11/", compiled("-parameters")),
    }
    library = opened(write_zip(tmp_path / "shop.jar", files), release=release)
    assert listing(library) == (LISTING if is_versioned else {"shop": {"Till"}})
    assert ("String code" in methods(library.find("shop.Till"), "ring")) == is_versioned


@pytest.mark.parametrize(
    ("jar", "sources"),
    [
        ("shop/1.0/shop-1.0.jar", "shop/1.0/shop-1.0-sources.jar"),
        ("files-2.1/org/shop/1.0/3fa9/shop-1.0.jar", "files-2.1/org/shop/1.0/c07e/shop-1.0-sources.jar"),
        ("sdk/platforms/android-34/android.jar", "sdk/sources/android-34"),
    ],
)
@pytest.mark.parametrize("root", ["", "jvmMain/"])
def test_sources_beside_a_jar_give_text_and_parameter_names(tmp_path, classes, jar, sources, root):
    (write_zip if sources.endswith(".jar") else write_files)(tmp_path / sources, under(root, SOURCES))
    library = opened(write_zip(tmp_path / jar, classes))
    assert listing(library) == LISTING
    assert library.source_of("shop.Till$Drawer") == TILL
    assert b"class Coin" in library.source_of("shop.$Money$Types$Coin")
    assert methods(library.find("shop.Till"), "ring") == ["Entry<String, Integer> line, int[] discounts", "String code"]
    assert methods(library.find("shop.Till$Drawer"), "put") == ["M money"]


def test_a_long_source_file_is_not_parsed_for_names(tmp_path, classes):
    write_zip(tmp_path / "shop-sources.jar", {"shop/Till.java": TILL + b" " * MAX_SOURCE_BYTES_FOR_NAMES})
    library = opened(write_zip(tmp_path / "shop.jar", classes))
    assert methods(library.find("shop.Till$Drawer"), "put") == ["M"]
    assert library.source_of("shop.Till").startswith(TILL)


@pytest.mark.parametrize("pack", [write_files, lambda folder, files: write_zip(folder / "shop-sources.jar", files)])
@pytest.mark.parametrize("root", ["", "core/src/main/java/"])
def test_sources_are_a_library(tmp_path, pack, root):
    library = opened(pack(tmp_path, under(root, SOURCES)))
    assert listing(library) == {"shop": {"Basket", "Till", "$Money$Types"}, "": {"Loose"}}
    assert methods(library.find("shop.Till$Drawer"), "put") == ["M money"]
    assert library.find("shop.$Money$Types$Coin").outer == "shop.$Money$Types"
    assert library.find("shop.Till$Absent") is None
    assert library.source_of("shop.Till$Drawer") == TILL


def test_a_secondary_class_is_found_once_its_file_has_been_read(tmp_path):
    library = opened(write_files(tmp_path, SOURCES))
    library.find("shop.Basket")
    assert methods(library.find("shop.Hidden"), "count") == [""]


def test_a_deeply_nested_source_costs_only_itself(tmp_path):
    deep = "package shop; class Deep { " + "List<" * 3000 + "T" + ">" * 3000 + " field; }"
    warnings = []
    library = open_library(write_files(tmp_path, SOURCES | {"shop/Deep.java": deep}), warnings.append)
    assert library.find("shop.Deep") or "Deep.java" in warnings[0]
    assert library.find("shop.Till")


def test_files_outside_their_package_folders_are_each_asked(tmp_path):
    files = {
        "A.java": "/* package wrong; */ // package wrong;\rpackage\tone . /* ; */ two ;class A {}",
        "B.java": "\ufeffpackage café;\r\nclass B {}".encode("utf-16-le"),
        "C.java": "\ufeffpackage three; class C {}",
    }
    assert listing(opened(write_files(tmp_path, files))) == {"one.two": {"A"}, "café": {"B"}, "three": {"C"}}


@pytest.mark.parametrize("name", ["shop.jar", "shop.aar"])
@pytest.mark.parametrize("damage", [lambda data: data[:-30], lambda _: b"", lambda _: b"<html>404</html>", None])
def test_an_unreadable_archive_gives_one_warning_that_names_it(tmp_path, classes, name, damage):
    path = tmp_path / name
    if damage:
        path.write_bytes(damage(write_zip(path, classes).read_bytes()))
    warnings = []
    library = open_library(path, warnings.append)
    assert warnings == []
    assert (library.packages(), library.find("shop.Till"), library.source_of("shop.Till")) == ({}, None, None)
    assert len(warnings) == 1
    assert str(path) in warnings[0]


def test_damaged_classes_cost_only_themselves(tmp_path, classes):
    path = write_zip(tmp_path / "shop.jar", classes | {"Loose.class": b"text"}, zipfile.ZIP_STORED)
    path.write_bytes(path.read_bytes().replace(b"compareTo", b"compareXX"))
    warnings = []
    library = open_library(path, warnings.append)
    assert (library.find("shop.Basket"), library.find("Loose")) == (None, None)
    assert library.find("shop.Till").name == "shop.Till"
    assert warnings == [f"Cannot read 'shop/Basket.class' in {path}: the archive is damaged."]


def test_a_damaged_sources_jar_leaves_the_classes(tmp_path, classes):
    write_files(tmp_path, {"shop-sources.jar": "half a download"})
    warnings = []
    library = open_library(write_zip(tmp_path / "shop.jar", classes), warnings.append)
    assert methods(library.find("shop.Till$Drawer"), "put") == ["M"]
    assert library.source_of("shop.Till") is None
    assert len(warnings) == 1
    assert "shop-sources.jar" in warnings[0]


def test_a_jar_deleted_while_in_use_gives_a_warning(tmp_path, classes):
    path = write_zip(tmp_path / "shop.jar", classes)
    warnings = []
    library = open_library(path, warnings.append)
    assert library.find("Loose")
    path.unlink()
    assert library.find("shop.Till") is None
    assert len(warnings) == 1


def test_a_class_compiled_later_is_found_in_its_folder(tmp_path, classes):
    library = opened(write_files(tmp_path, {"shop/Till.class": classes["shop/Till.class"]}))
    assert library.find("shop.Basket") is None
    write_files(tmp_path, classes)
    assert library.find("shop.Basket").name == "shop.Basket"


def test_a_huge_folder_is_refused(tmp_path, classes, monkeypatch):
    monkeypatch.setattr("nextcall_analysis.libraries.files.MAX_FOLDER_ENTRIES", 5)
    warnings = []
    assert not open_library(write_files(tmp_path, classes), warnings.append).packages()
    assert warnings == [f"Cannot read {tmp_path}: it holds more than the limit of 5 files and folders."]
