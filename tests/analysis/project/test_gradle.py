import pytest

from analysis.project.project_layouts import Found, cache, dependencies, dependency, management

CATALOG = """
[versions]
a = "1"
strict = { strictly = "[1,2[", prefer = "1" }
[libraries]
a = { module = "g:a", version.ref = "a" }
a-plain = "g:a:1"
a_rich = { group = "g", name = "a", version.ref = "strict" }
[bundles]
all-of-it = ["a-plain"]
"""


@pytest.fixture(autouse=True)
def two_versions(root):
    """A version that is not understood falls to the newest, so the tests ask for the older."""
    cache("g:a:1")
    cache("g:a:2")


def single(root, script, files=None, name="build.gradle"):
    return Found(root, {name: script, "src/A.java": ""} | (files or {}))


def multiple(root, scripts, files=None):
    included = {"settings.gradle": "include " + ",\n".join(f"':{name}'" for name in scripts)}
    for name, script in scripts.items():
        included |= {f"{name}/build.gradle": script, f"{name}/src/A.java": ""}
    return Found(root, included | (files or {}))


def variant(usage, files=(), attributes=None, **rest):
    files = [{"name": name, "url": name} for name in files]
    return {"attributes": {"org.gradle.usage": usage} | (attributes or {}), "files": files} | rest


def needs(name, version, **rest):
    return {"group": "g", "module": name, "version": {"requires": version}} | rest


@pytest.mark.parametrize(
    "script",
    [
        "dependencies { implementation 'g:a:1' }",
        "\ufeffdependencies\r\n{\r\n\ttestCompile(\r\n'g:a:1@jar'\r\n) // 'g:b:1'\r\n/* api 'g:c:1' */ }",
        "dependencies { api group: 'g',\n name: 'a', version: '1' }",
        'dependencies { compileOnly(group = "g", name = "a", version = "1") }',
        'dependencies { "freeImplementation"("g:a:1"); runtimeOnly("g:b:1"); kapt("g:c:1") }',
        'dependencies { add("api", "g:a:1") }',
        "buildscript { ext.v = '1'; dependencies { classpath 'g:b:1' } }\ndependencies { api \"g:a:$v\" }",
        "ext { versions = [a: '1'] }\ndependencies { api \"g:a:${rootProject.ext.versions['a']}\" }",
        "def deps = [:]\ndeps.a = 'g:a:' + 1\next.deps = deps\ndependencies { api deps.a }",
        "ext.all = ['g:a:1']\ndependencies { all.each { one -> api one } }",
        'val fromFile: String by project\ndependencies { api("g:a:$fromFile") }',
        'extra["v"] = "1"\ndependencies { api("g:a:${property("v")}") }',
        'val v by extra("1")\ndependencies { api("g:a:$v") }',
        "def v = findProperty('unset') ?: '1'\ndependencies { if (x) api \"g:a:$v\" }",
        'apply from: "$rootDir/gradle/versions.gradle"\ndependencies { api "g:a:$applied" }',
        "dependencies { api(Deps.Libraries.a) }",
        "dependencies { api libs.a }",
        "dependencies { api(libs.a.plain) }",
        "dependencies { api(libs.a.rich) }",
        "dependencies { api(libs.bundles.all.of.it) }",
        'dependencies { api("g:a:${libs.versions.a.get()}") }',
        'dependencies { api(libs.findLibrary("a-plain").get()) }',
        "dependencies { api('g:a') { version { strictly '1' } } }",
        "dependencies { api 'g:a:[1,2)' }",
        "dependencies { api 'g:a'; constraints { api 'g:a:1'; api 'g:b:1' } }",
        "configurations.all { resolutionStrategy.force 'g:a:1' }\ndependencies { api 'g:a:2' }",
        "dependencies { api 'g:a:1'\n api(",
    ],
)
def test_ways_to_name_a_library(root, script):
    files = {
        "gradle.properties": "# versions\rfromFile = 1\r\n",
        "gradle/versions.gradle": "ext.applied = '1'\napply from: 'gradle/versions.gradle'",
        "gradle/libs.versions.toml": CATALOG,
        "buildSrc/src/main/kotlin/Deps.kt": 'object Deps { object Libraries { const val a = "g:a:${V.a}" } }\n'
        'object V { const val a = "1" }',
    }
    found = single(root, script, files)
    assert (found.jars(), found.problems) == (["a-1"], "")


def test_the_highest_version_wins_and_brings_its_own_dependencies(root):
    cache("g:b:1", dependencies("g:gone:1"))
    cache("g:b:2", dependencies("g:a:1", dependency("g:run:1", scope="runtime")))
    cache("g:c:1", dependencies("g:b:2"))
    found = single(root, "dependencies { api 'g:b:1'; api 'g:c:1' }")
    assert (found.jars(), found.problems) == (["b-2", "c-1", "a-1"], "")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("dependencies { api('g:b:1') { exclude group: 'g', module: 'a' } }", "b-1"),
        ("dependencies { api('g:b:1', { transitive = false }) }", "b-1"),
        ('configurations.all { exclude(module = "a") }\ndependencies { api("g:b:1") }', "b-1"),
        ("dependencies { api('g:b:1') { exclude module: 'a' }; api 'g:c:1' }", "b-1 c-1 a-1"),
    ],
)
def test_exclusions_hold_only_if_every_path_has_them(root, script, expected):
    cache("g:b:1", dependencies("g:a:1"))
    cache("g:c:1", dependencies("g:b:1"))
    assert single(root, script).jars() == expected.split()


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("dependencies { api platform('g:bom:1'); api 'g:a' }", "a-1"),
        ("dependencies { api platform('g:bom:1'); api 'g:b:1' }", "b-1 a-2"),
        ("dependencies { api enforcedPlatform('g:bom:1'); api 'g:b:1' }", "b-1 a-1"),
        ("dependencyManagement { imports { mavenBom 'g:bom:1' } }\ndependencies { api 'g:b:1' }", "b-1 a-1"),
        ("dependencyManagement { imports { mavenBom 'g:bom:1' } }\ndependencies { api 'g:a:2' }", "a-2"),
        (
            "plugins { id 'org.springframework.boot' version '3'\n id 'io.spring.dependency-management' version '1' }\n"
            "dependencies { implementation 'g:a' }",
            "a-1",
        ),
        (
            'plugins { id("org.springframework.boot").version("3") apply false }\n'
            "dependencies { api(platform(SpringBootPlugin.BOM_COORDINATES)); api('g:a') }",
            "a-1",
        ),
    ],
)
def test_platforms_and_spring(root, script, expected):
    cache("g:b:1", dependencies("g:a:2"))
    cache("g:bom:1", management("g:a:1"), files=())
    cache("org.springframework.boot:spring-boot-dependencies:3", management("g:a:1"), files=())
    cache("org.springframework.boot:spring-boot-dependencies:4", management("g:a:2"), files=())
    found = single(root, script)
    assert (found.jars(), found.problems) == (expected.split(), "")


def test_module_metadata_comes_before_the_pom(root):
    elsewhere = {"available-at": {"group": "g", "module": "io-jvm", "version": "1"}}
    cache("g:io:1", dependencies("g:wrong:1"), variants=[variant("kotlin-api"), variant("java-api", **elsewhere)])
    platform = needs("bom", "1", attributes={"org.gradle.category": "platform"})
    variants = [
        variant("java-runtime", dependencies=[needs("run", "1")]),
        variant("java-api", ["io-jvm-1-android.jar"], {"org.gradle.jvm.environment": "android"}),
        variant("java-api", ["io-jvm-1-jre.jar"], dependencies=[needs("a", "1"), platform]),
    ]
    cache("g:io-jvm:1", variants=variants, files=("-android.jar", "-jre.jar"))
    cache("g:bom:1", variants=[variant("java-api", dependencyConstraints=[needs("a", "2")])], files=())
    found = single(root, "dependencies { api 'g:io:1' }")
    assert (found.jars(), found.problems) == (["io-jvm-1-jre", "a-2"], "")


def test_a_pom_profile_for_a_jdk_stays_off(root):
    profile = f"<profile><activation><jdk>[1.8,)</jdk></activation>{dependencies('g:a:1')}</profile>"
    cache("g:b:1", f"<profiles>{profile}</profiles>")
    assert single(root, "dependencies { api 'g:b:1' }").jars() == ["b-1"]


@pytest.mark.parametrize(("declared", "expected"), [("", "2"), ('dependencies { api(kotlin("stdlib", "1")) }', "1")])
def test_the_kotlin_plugin_brings_its_library_unless_the_script_does(root, declared, expected):
    for version in "123":
        cache(f"org.jetbrains.kotlin:kotlin-stdlib:{version}")
    found = single(root, 'plugins { kotlin("jvm") version "2" }\n' + declared, name="build.gradle.kts")
    assert found.jars() == [f"kotlin-stdlib-{expected}"]


def test_a_lock_file_has_the_last_word(root):
    cache("g:b:1")
    lock = "# generated\ng:a:1=compileClasspath\ng:b:1=runtimeClasspath,testCompileClasspath\ng:c:1=runtimeClasspath\n"
    found = single(root, "dependencies { api 'g:a:+' }", {"gradle.lockfile": lock})
    assert (found.jars(), found.problems) == (["a-1", "b-1"], "")


def test_projects_pass_on_their_api_alone(root):
    cache("g:b:1")
    scripts = {
        "data-model": "dependencies { api 'g:a:1'; implementation 'g:b:1'; implementation project(':hidden') }",
        "core": "dependencies { api(projects.dataModel) }",
        "app": "dependencies { implementation project(path: ':core'); runtimeOnly project(':hidden') }",
        "tests": "dependencies { testImplementation project(':hidden').sourceSets.test.output }",
        "hidden": "",
    }
    found = multiple(root, scripts)
    assert (found.sees("app"), found.jars("app")) == ({"core", "data-model"}, ["a-1"])
    assert (found.sees("tests"), found.sees("hidden")) == ({"hidden"}, set())


@pytest.mark.parametrize("line", ["api project(someName())", "api computed()", "addCommonProjects()"])
def test_a_project_in_doubt_sees_its_siblings(root, line):
    found = multiple(root, {"app": f"dependencies {{ {line} }}", "core": "dependencies { implementation 'g:a:1' }"})
    assert "core" in found.sees("app")
    assert (found.jars("app"), found.sees("core")) == (["a-1"], set())


def test_the_root_and_convention_plugins_configure_projects(root):
    cache("g:b:1")
    cache("g:c:1")
    files = {
        "build.gradle": "ext.v = 1\nsubprojects { sourceCompatibility = JavaVersion.VERSION_1_8\n"
        "dependencies { implementation \"g:a:$v\" } }\nproject(':one') { dependencies { api 'g:b:1' } }",
        "buildSrc/src/main/kotlin/my.java.gradle.kts": 'dependencies { api("g:c:1") }\n'
        "tasks.withType<JavaCompile> { options.release.set(17) }",
        "buildSrc/src/main/groovy/my.library.gradle": "plugins { id 'my.java' }",
    }
    found = multiple(root, {"one": "", "two": 'plugins { id("my.library") }'}, files)
    assert (found.jars("one"), found.module("one").release) == (["a-1", "b-1"], 8)
    assert (found.jars("two"), found.module("two").release) == (["a-1", "c-1"], 17)


def test_settings_move_projects_name_catalogs_and_include_builds(root):
    files = {
        "settings.gradle.kts": 'listOf("app", "core").forEach { include(":$it") }\nincludeBuild("tool")\n'
        'project(":core").projectDir = file("modules/base")\n'
        'dependencyResolutionManagement { versionCatalogs { create("deps") { from(files("deps.toml")) } } }',
        "deps.toml": CATALOG,
        "app/app.gradle.kts": 'dependencies { api(project(":core")); api(deps.a); api("my:tool:1") }',
        "app/src/A.java": "",
        "modules/base/src/A.java": "",
        "tool/settings.gradle": "",
    }
    found = Found(root, files)
    assert (found.sees("app"), found.jars("app"), found.problems) == ({"base", "tool"}, ["a-1"], "")


def test_a_subproject_applies_a_script_of_the_roots(root):
    paths = {"one": "rootProject.file('shared.gradle')", "two": '"${rootProject.projectDir}/shared.gradle"'}
    scripts = {name: f"apply from: {path}" for name, path in paths.items()}
    found = multiple(root, scripts, {"shared.gradle": "dependencies { api 'g:a:1' }"})
    assert found.jars("one") == found.jars("two") == ["a-1"]


def test_android(root):
    cache("g:ui:1", files=(".aar",))
    files = {
        "local.properties": f"sdk.dir={root.parent.as_posix()}/sdk",
        "../sdk/platforms/android-33/android.jar": "",
        "../sdk/platforms/android-35/android.jar": "",
        "app/build/intermediates/compile_and_runtime_not_namespaced_r_class_jar/debug/processDebugResources/R.jar": "",
        "app/vendor/own.jar": "",
        "kotlin/build/tmp/kotlin-classes/debug/Util.class": "",
    }
    app = """android { compileSdk 33 }
        dependencies { api 'g:ui:1'; api project(':kotlin'); api fileTree(dir: 'vendor', include: ['*.jar']) }"""
    found = multiple(root, {"app": app, "kotlin": "apply plugin: 'com.android.library'"}, files)
    assert found.jars("app") == ["android", "R", "own", "ui-1.aar", "debug"]
    assert [found.module(name).libraries[0].parent.name for name in ("app", "kotlin")] == ["android-33", "android-35"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"gradle/libs.versions.toml": "[libraries"}, "libs.versions.toml is not valid TOML"),
        ({"more.gradle": "dependencies { api 'g:gone:1' }"}, "g:gone:1"),
        ({"more.gradle": "android { compileSdk 34 }"}, "No Android SDK"),
        ({"gradle/libs.versions.toml": "a = " + "1" * 5000}, "libs.versions.toml is not valid TOML"),
        ({"more.gradle": "x\n" * 200_000}, "more than 300,000 tokens"),
        ({"more.gradle": "x" + "(" * 5000}, "more.gradle is not read to its end"),
        ({"more.gradle": "x = [1]\ns = 'a'\n" + "x += x; s += s\n" * 99 + "x.each { x.each { y } }"}, "steps"),
    ],
)
def test_a_fault_is_named_and_the_rest_goes_on(root, files, message):
    found = single(root, "dependencies { api 'g:a:1' }\napply from: 'more.gradle'", files)
    assert found.jars() == ["a-1"]
    assert message in found.problems
