from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from analysis.project.project_layouts import Found, dependencies, dependency, pom, publish, write
from nextcall_analysis.project.discovery import discover, is_build_file


def eclipse(*entries):
    return (
        "<classpath>"
        + "".join(f'<classpathentry kind="{kind}" path="{path}"/>' for kind, path in entries)
        + "</classpath>"
    )


def test_no_roots_still_give_a_module(root):
    assert discover([], [root / "a.jar"]).module_of(root / "A.java").libraries == (root / "a.jar",)


def test_a_plain_folder_takes_its_lib_folders_even_if_ignored(root):
    jars = ["lib/a.jar", "lib/a-sources.jar", "lib/x/b.jar", "web/WEB-INF/lib/c.jar", "dist/d.jar"]
    found = Found(root, dict.fromkeys(jars, "") | {".gitignore": "/lib\n*.jar"})
    assert sorted(found.jars()) == ["a", "b", "c"]


def test_the_classpath_setting_comes_first_in_every_module(root):
    publish("g:a:1")
    files = {"deep/one/pom.xml": pom("my:one:1", dependencies("g:a:1")), "two/build.gradle": "", "two/src/A.java": ""}
    found = Found(root, files, classpath=[root / "mine.jar"])
    assert (found.jars("deep/one"), found.jars("two")) == (["mine", "a-1"], ["mine"])


def test_a_build_in_one_root_finds_a_module_in_another(root):
    publish("g:a:1")
    write(
        root,
        {
            "app/pom.xml": pom("my:app:1", dependencies("my:core:1")),
            "core/pom.xml": pom("my:core:1", dependencies("g:a:1")),
        },
    )
    project = discover([root / "app", root / "core"])
    app = project.module_of(root / "app/A.java")
    assert (app.depends_on, [jar.name for jar in app.libraries]) == ((str(root / "core"),), ["a-1.jar"])
    assert project.problems == ()


def test_a_root_within_a_build_belongs_to_its_module(root):
    publish("g:a:1")
    write(root, {"pom.xml": pom("my:app:1", dependencies("g:a:1")), "src/A.java": ""})
    assert discover([root, root / "src"]).module_of(root / "src/A.java").name == str(root)


def test_a_path_that_the_system_refuses_costs_only_its_build(root):
    files = {"bad/build.gradle": "android { compileSdk 34 }", "bad/local.properties": "sdk.dir=" + "x" * 5000}
    found = Found(root, files | {"good/pom.xml": pom("my:app:1")})
    assert str(root / "bad") in found.problems
    assert found.module("good").name == str(root / "good")


def test_builds_among_resources_are_data(root):
    found = Found(root, {"pom.xml": pom("my:app:1"), "src/test/resources/case/pom.xml": "<broken"})
    assert (len(found.project.builds), found.problems) == (1, "")


def test_maven_classes_count_only_beside_other_languages(root):
    files = {f"{name}/pom.xml": pom(f"my:{name}:1") for name in ("mixed", "pure")}
    files |= dict.fromkeys(
        ["mixed/src/main/kotlin/A.kt", "mixed/target/classes/A.class", "pure/target/classes/B.class"], ""
    )
    found = Found(root, files)
    assert (found.jars("mixed"), found.jars("pure")) == (["classes"], [])


def test_eclipse_projects(root):
    jre = "org.eclipse.jdt.launching.JRE_CONTAINER/org.eclipse.jdt.internal.debug.ui.launcher.StandardVMType/JavaSE-1.8"
    files = {
        "app/.classpath": eclipse(("src", "src"), ("src", "/Core"), ("lib", "/Core/jars/b.jar"), ("con", jre)),
        "base/.project": "<projectDescription><name>Core</name></projectDescription>",
        "base/.classpath": eclipse(("lib", "jars\\a.jar"), ("var", "M2_REPO/g/c.jar"), ("var", "UNSET_HOME/d.jar")),
        "plugin/.classpath": eclipse(("con", "org.eclipse.pde.core.requiredPlugins")),
    }
    found = Found(root, files)
    app = found.module("app")
    assert app.libraries == (root / "base/jars/b.jar", root / "base/jars/a.jar", Path.home() / ".m2/repository/g/c.jar")
    assert (app.release, found.sees("app")) == (8, {"base"})
    assert found.sees("plugin") >= {"app", "base"}
    assert "UNSET_HOME" in found.problems


def test_intellij_modules(root):
    listed = "".join(f'<module filepath="$PROJECT_DIR$/{name}/{name}.iml"/>' for name in ("app", "core"))
    files = {
        ".idea/modules.xml": f"<project><component><modules>{listed}</modules></component></project>",
        ".idea/libraries/a.xml": """<component><library name="a">
            <CLASSES><root url="jar://$MAVEN_REPOSITORY$/g/a.jar!/"/></CLASSES>
            <SOURCES><root url="jar://$MAVEN_REPOSITORY$/g/a-sources.jar!/"/></SOURCES></library></component>""",
        "core/core.iml": '<module><component><orderEntry type="library" name="a"/></component></module>',
        "app/app.iml": """<module><component LANGUAGE_LEVEL="JDK_17"><content url="file://$MODULE_DIR$"/>
            <orderEntry type="module" module-name="core"/>
            <orderEntry type="module-library"><library><CLASSES><root url="file://$MODULE_DIR$/jars"/></CLASSES>
            <jarDirectory url="file://$MODULE_DIR$/jars" recursive="false"/></library></orderEntry>
            </component></module>""",
        "app/jars/b.jar": "",
    }
    found = Found(root, files)
    assert (found.jars("app"), found.sees("app"), found.module("app").release) == (["b", "a"], {"core"}, 17)
    assert (found.jars("core"), found.sees("core")) == (["a"], set())


# Each gives the library WORDS/a.jar.
LAYOUTS = {
    "pom": {"pom.xml": pom("my:app:1", dependencies(dependency("g:a:1", scope="system", systemPath="WORDS/a.jar")))},
    "maven settings": {
        "settings.xml": "<settings>\n<localRepository>WORDS</localRepository>\n</settings>",
        ".mvn/maven.config": "-s\nsettings.xml\n",
        ".classpath": eclipse(("var", "M2_REPO/a.jar")),
    },
    "script": {"build.gradle": "dependencies {\n  api files('WORDS/a.jar')\n}"},
    "properties": {"gradle.properties": "jar=WORDS/\\\n  a.jar\n", "build.gradle": "dependencies { api files(jar) }"},
    "catalog": {
        "gradle/libs.versions.toml": "[versions]\njar = 'WORDS/a.jar'\n",
        "build.gradle": "dependencies { api files(libs.versions.jar.get()) }",
    },
    "eclipse": {".classpath": eclipse(("lib", "WORDS/a.jar"))},
    "intellij": {
        "a.iml": '<module>\n<orderEntry><CLASSES><root url="jar://$MODULE_DIR$/WORDS/a.jar!/"/></CLASSES></orderEntry></module>',
        ".idea/modules.xml": '<project><module filepath="$PROJECT_DIR$/a.iml"/></project>',
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("encoding", "words"), [("utf-8-sig", "café"), ("latin-1", "Größe für den Käufer"), ("gbk", "获取用户名称")]
)
def test_build_files_as_windows_saves_them(root, layout, encoding, words):
    files = {
        name: text.replace("WORDS", words).replace("><", ">\n<").replace("\n", "\r\n").encode(encoding)
        for name, text in LAYOUTS[layout].items()
    }
    found = Found(root, files)
    assert (found.module().libraries, found.problems) == ((root / words / "a.jar",), "")


def test_properties_spell_other_characters_in_utf16(root):
    files = LAYOUTS["properties"] | {"gradle.properties": r"jar=\u00e9\ud83d\ude00\ud800.jar"}
    assert Found(root, files).jars() == ["é😀\ufffd"]


@pytest.mark.parametrize("name", ["pom.xml", "a/build.gradle.kts", "gradle/libs.versions.toml", ".mvn/maven.config"])
def test_build_files(root, name):
    assert is_build_file(root / name)
    assert not is_build_file(root / f"{name}.java")


SCRIPT_PIECES = [
    *"{}()[],.:=+\n\"'$ ;",
    *("dependencies {", "plugins {", "subprojects {", "ext", "api ", "project", "include ", "apply from: ", "object "),
    *("'g:a:1'", "':a'", "x", "libs", "def ", "add", "id ", "version", "platform", "files", "each", "->", "?:", "${"),
]
POM_PIECES = [
    *(
        f"<{slash}{tag}>"
        for slash in ("", "/")
        for tag in ("parent", "dependencies", "dependency", "version", "modules")
    ),
    *("<groupId>g</groupId>", "<artifactId>a</artifactId>", "<module>", "..", "${", "}", "[1,", "&x;", "<", "\0"),
]


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(script=st.lists(st.sampled_from(SCRIPT_PIECES)), body=st.lists(st.sampled_from(POM_PIECES)))
def test_a_garbled_build_costs_only_itself(root, script, body):
    publish("g:a:1")
    files = dict.fromkeys(["gradle/build.gradle", "gradle/settings.gradle"], "".join(script))
    files |= {"maven/pom.xml": "<project>" + "".join(body), "sound/pom.xml": pom("my:app:1", dependencies("g:a:1"))}
    found = Found(root, files)
    assert found.jars("sound") == ["a-1"]
    assert len(found.project.builds) == 3
