import pytest

from analysis.project.project_layouts import Found, write
from nextcall_analysis.project import walking
from nextcall_analysis.project.discovery import discover
from nextcall_analysis.project.sources import is_source, source_files


def check(root, kept, left=(), others=None, exclude=()):
    """Both ways of asking must agree."""
    project = Found(root, dict.fromkeys([*kept, *left], "") | (others or {}), exclude=exclude).project
    assert sorted(source_files(project, exclude)) == sorted(root / name for name in kept)
    assert [name for name in (*kept, *left) if is_source(project, root / name, exclude)] == list(kept)


def test_only_java_files_that_declare_classes(root):
    left = ["module-info.java", "a/package-info.java", "A.kt", ".#A.java", ".git/A.java", "node_modules/x/A.java"]
    check(root, ["A.java", "a/é B.java"], left)


def test_nested_ignore_files_overrule_outer_ones(root):
    ignores = {".gitignore": "\ufeff*Gen.java\r\n/old/\r\n!\r\nbad\\", "a/.gitignore": "!KeptGen.java\n/B.java"}
    kept = ["a/KeptGen.java", "a/old/A.java", "a/b/B.java", "B.java"]
    check(root, kept, ["KeptGen.java", "old/A.java", "a/B.java"], ignores)


def test_exclude_applies_to_generated_sources_too(root):
    left = ["samples/A.java", "src/AIT.java", "target/generated-sources/BIT.java"]
    check(root, ["src/A.java"], left, exclude=["samples/**", "**/*IT.java"])


@pytest.mark.parametrize("ignored", ["target/\nbuild\ngenerated*", ""])
def test_generated_sources_are_all_that_is_taken_from_build_output(root, ignored):
    kept = [
        "src/A.java",
        "target/generated-sources/annotations/a/QUser.java",
        "app/build/generated/data_binding_base_class_source_out/debug/out/a/MainBinding.java",
    ]
    left = [
        "target/A.java",
        "target/checkout/src/A.java",
        "target/generated-sources/delombok/A.java",
        "app/build/tmp/A.java",
    ]
    check(root, kept, left, {".gitignore": ignored, "app/build.gradle": ""})


def test_a_package_or_module_may_be_named_like_build_output(root):
    kept = ["src/main/java/a/build/Plan.java", "src/main/java/a/build/steps/Step.java", "src/target/Aim.java"]
    check(root, kept, ["docs/build/A.java"], {".gitignore": "build/\n**/target/*\ntarget"})
    check(root / "plain", ["src/A.java", "build/src/main/java/Tool.java", "org/build/Plan.java"])


def test_links_are_followed_once(root):
    write(root.parent, {"shared/S.java": "", "Outside.java": "", "work space/z/A.java": ""})
    for link, target in {"z/loop": "..", "alias": "z", "self": "self", "up": "..", "shared": "../shared"}.items():
        (root / link).symlink_to(target)
    (root / "shared/again").symlink_to(".")
    assert source_files(discover([root])) == [root / "z/A.java", root / "shared/S.java"]


@pytest.mark.parametrize("home", ["", "users/me"])
def test_a_home_folder_is_searched_only_a_little(root, monkeypatch, home):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(root / home))
    monkeypatch.setattr(walking, "MAX_ENTRIES_AT_HOME", 30)
    files = ["A.java", "Library/B.java", *(f"a/b/C{n}.java" for n in range(30))]
    write(root / home, dict.fromkeys(files, ""))
    found = Found(root)
    assert source_files(found.project) == [root / home / "A.java"]
    assert "holds your home folder" in found.problems


def test_an_ignore_file_may_list_what_to_keep(root):
    kept, left = ["app/A.java", "app/api/B.java"], ["api/A.java", "app/api/OldC.java", "D.java"]
    check(root, kept, left, {".gitignore": "/a*\n!/app\n/*.java\nOld?.java"})


@pytest.mark.parametrize("limit", ["MAX_SOURCES", "MAX_ENTRIES"])
def test_a_huge_workspace_keeps_its_shallow_files_and_says_so(root, monkeypatch, limit):
    monkeypatch.setattr(walking, limit, 5)
    found = Found(root, {"A.java": ""} | {f"a/deep/B{n}.java": "" for n in range(6)})
    assert source_files(found.project) == [root / "A.java"]
    assert "Stopped looking for sources" in found.problems


def test_overlapping_roots_list_a_file_once(root):
    write(root, {"a/A.java": ""})
    assert source_files(discover([root, root / "a"])) == [root / "a/A.java"]
