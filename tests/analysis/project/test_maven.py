from pathlib import Path

import pytest

from analysis.project.project_layouts import Found, dependencies, dependency, gav, management, pom, publish, tags, write
from nextcall_analysis.project.discovery import discover

AGGREGATOR = tags(packaging="pom")


def app(root, *sections, parent="", files=None):
    return Found(root, {"pom.xml": pom("my:app:1", *sections, parent=parent)} | (files or {}))


def bom(coordinates):
    return dependency(coordinates, type="pom", scope="import")


def modules(*names):
    return AGGREGATOR + tags(modules="".join(tags(module=name) for name in names))


def profile(name, activation, *entries):
    return tags(profile=tags(id=name, activation=activation) + dependencies(*entries))


def test_the_nearer_version_wins_and_then_the_first(root):
    publish("g:a:1", dependencies("g:deep:1", "g:tie:1"))
    publish("g:b:1", dependencies("g:near:1", "g:tie:2"))
    publish("g:deep:1", dependencies("g:near:2", "g:a:1"))
    for coordinates in ("g:near:1", "g:near:2", "g:tie:1", "g:tie:2"):
        publish(coordinates)
    found = app(root, dependencies("g:a:1", "g:b:1"))
    assert (found.jars(), found.problems) == (["a-1", "deep-1", "tie-1", "b-1", "near-1"], "")


def test_scopes_optional_and_exclusions(root):
    publish("g:leaf:1")
    publish("g:middle:1", dependencies("g:leaf:1", "g:unwanted:1", "other:any:1"))
    private = [
        dependency("g:t:1", scope="test"),
        dependency("g:p:1", scope="provided"),
        dependency("g:o:1", optional="true"),
    ]
    publish("g:a:1", dependencies(*private, dependency("g:middle:1", scope="runtime")))
    found = app(root, dependencies(dependency("g:a:1", ["g:unwanted", "other:*"], scope="test", optional="true")))
    assert (found.jars(), found.problems) == (["a-1", "middle-1", "leaf-1"], "")


def test_a_childs_property_sets_its_parents_managed_version_at_any_depth(root):
    publish("g:parent:1", "<properties><b.v>1</b.v></properties>", management("g:a:1", "g:b:${b.v}"), files=())
    publish("g:a:1", dependencies("g:b:3"))
    for version in "123":
        publish(f"g:b:{version}")
    found = app(
        root, "<properties><b.v>${two}</b.v><two>2</two></properties>", dependencies("g:a"), parent="g:parent:1"
    )
    assert found.jars() == ["a-1", "b-2"]


def test_own_management_beats_the_first_bom_which_beats_the_second(root):
    publish("g:inner:2", management("${project.groupId}:a:${project.version}"), files=())
    publish("g:first:1", management(bom("g:inner:2"), "g:b:2"), files=())
    publish("g:second:1", management("g:a:3", "g:c:2"), files=())
    for name in "abc":
        for version in "123":
            publish(f"g:{name}:{version}")
    found = app(root, management(bom("g:first:1"), bom("g:second:1"), "g:b:1"), dependencies("g:a", "g:b", "g:c"))
    assert found.jars() == ["a-2", "b-1", "c-2"]


def test_classifiers_types_ranges_and_relocation(root):
    publish("g:a:1", files=(".jar", "-tests.jar", "-linux.jar"))
    publish("g:all:1", dependencies("g:ranged:[1,2)", "old:moved:1"), files=())
    for version in ("1.9", "1.10", "2.0"):
        publish(f"g:ranged:{version}")
    publish("old:moved:1", tags(distributionManagement=tags(relocation=gav("new:here"))), files=())
    publish("new:here:1")
    entries = [
        dependency("g:a:1", type="test-jar"),
        dependency("g:a:1", classifier="linux"),
        dependency("g:all:1", type="pom"),
        dependency("g:own:1", scope="system", systemPath="${project.basedir}/vendor/own.jar"),
    ]
    found = app(root, dependencies(*entries))
    assert (found.jars(), found.problems) == (["a-1-tests", "a-1-linux", "ranged-1.10", "here-1", "own"], "")


@pytest.mark.parametrize(
    ("activation", "config", "expected"),
    [
        ("", "", "usual"),
        ("", "-P other", "other"),
        ("<jdk>[1.8,)</jdk>", "", "other"),
        ("<jdk>[1.8,)</jdk>", "-P!other", "usual"),
        ("<jdk>1.4</jdk>", "", "usual"),
        ("<property><name>!skip</name></property>", "", "other"),
        ("<property><name>db</name><value>h2</value></property>", "# local\n-Ddb=h2", "other"),
        ("<property><name>db</name><value>h2</value></property>", "-Ddb=pg", "usual"),
        ("<file><exists>${basedir}/pom.xml</exists></file>", "", "other"),
        ("<os><family>!z/os</family></os>", "", "other"),
    ],
)
def test_a_default_profile_yields_to_any_other(root, activation, config, expected):
    publish(f"g:{expected}:1")
    profiles = profile("usual", tags(activeByDefault="true"), "g:usual:1") + profile("other", activation, "g:other:1")
    found = app(root, tags(profiles=profiles), files={".mvn/maven.config": config})
    assert (found.jars(), found.problems) == ([f"{expected}-1"], "")


@pytest.mark.parametrize("place", ["settings", "config", "environment"])
def test_the_local_repository_can_be_moved(root, monkeypatch, place):
    repository = Path.home() / "my jars"
    publish("g:a:1", into=repository)
    if place == "settings":
        write(Path.home(), {".m2/settings.xml": tags(settings=tags(localRepository="${user.home}/my jars"))})
    elif place == "config":
        write(root, {".mvn/maven.config": f'-Dmaven.repo.local="{repository}"\r\n'})
    else:
        monkeypatch.setenv("MAVEN_OPTS", f"-Xmx1g '-Dmaven.repo.local={repository}'")
    assert app(root, dependencies("g:a:1")).jars() == ["a-1"]


@pytest.fixture
def reactor(root):
    publish("g:a:1")
    publish("g:b:1")
    parent = "my:parent:${revision}"
    properties = "<properties><revision>3</revision><maven.compiler.source>1.8</maven.compiler.source></properties>"
    release = tags(plugin=gav(":maven-compiler-plugin") + tags(configuration=tags(release="17")))
    return write(
        root,
        {
            "pom.xml": pom(parent, properties, modules("core", "web", "cli", "other")),
            "core/pom.xml": pom(":core", dependencies("g:a:1", dependency("g:b:1", scope="test")), parent=parent),
            "core/src/main/java/Core.java": "",
            "web/pom.xml": pom(":web", dependencies("my:core:${project.version}"), parent=parent),
            "cli/pom.xml": pom(":cli", dependencies("my:web:3"), tags(build=tags(plugins=release)), parent=parent),
            "other/pom.xml": pom(":other", tags(build=tags(sourceDirectory="../shared")), parent=parent),
        },
    )


def test_each_module_sees_its_own_dependencies(reactor):
    found = Found(reactor)
    assert (found.sees("cli"), found.jars("cli")) == ({"web", "core"}, ["a-1"])
    assert (found.sees("core"), found.jars("core")) == (set(), ["a-1", "b-1"])
    assert (found.sees("other"), found.jars("other")) == (set(), [])
    assert (found.module("core").release, found.module("cli").release) == (8, 17)
    assert found.module("shared") == found.module("other")
    assert found.sees("stray") == {"core", "web", "cli", "other"}


def test_copies_of_a_build_do_not_mix(root):
    for copy in ("start", "finish"):
        app_pom = pom("my:app:1", dependencies("my:core:1"))
        files = {"pom.xml": pom("my:all:1", modules("app", "core")), "app/pom.xml": app_pom}
        write(root / copy, files | {"core/pom.xml": pom("my:core:1")})
    found = Found(root)
    for copy in ("start", "finish"):
        assert found.module(f"{copy}/app").depends_on == (str(root / copy / "core"),)


def test_a_module_opened_alone_reads_its_siblings_as_libraries(reactor):
    project = discover([reactor / "web"])
    assert [module.name for module in project.modules] == [str(reactor / "web")]
    assert reactor / "core/src/main/java" in project.modules[0].libraries
    assert project.problems == ()


def test_a_missing_dependency_is_named_and_a_near_version_stands_in(root):
    for coordinates in ("g:a:1", "g:b:1", "g:b:3", "g:b:4"):
        publish(coordinates)
    found = app(root, management(bom("g:bom:1")), dependencies("g:gone:1", "g:b:2", "g:a:1"), parent="g:parent:1")
    assert found.jars() == ["b-3", "a-1"]
    assert found.project.builds[0].missing == ("g:b:2", "g:bom:1", "g:gone:1", "g:parent:1")
    assert "g:gone:1" in found.problems


def test_cycles_are_named_and_the_rest_goes_on(root):
    publish("g:p:1", dependencies("g:a:1"), parent="g:q:1")
    publish("g:q:1", parent="g:p:1")
    publish("g:bom:1", management(bom("g:bom:1"), "g:b:1"))
    publish("g:a:1")
    publish("g:b:1")
    properties = "<properties><x>${y}${y}</x><y>${x}${x}</y></properties>"
    sections = properties, management(bom("g:bom:1")), dependencies("g:b", "g:c:${x}"), modules(".", "absent")
    found = app(root, *sections, parent="g:p:1")
    assert found.jars() == ["b-1", "a-1"]
    for fault in ("p-1.pom is its own ancestor", "bom-1.pom imports itself", "module absent", "g:c:${x}"):
        assert fault in found.problems
    assert "g:p:1" not in found.problems


@pytest.mark.parametrize("declaration", ['"1"', 'SYSTEM "version.txt"'])
def test_entities_are_not_expanded(root, declaration):
    publish("g:a:1")
    text = pom("my:app:1", dependencies("g:a:&v;")).replace(
        "<project", f"<!DOCTYPE project [<!ENTITY v {declaration}>]><project"
    )
    found = Found(root, {"pom.xml": text, "version.txt": "1"})
    assert found.jars() == []
    assert "pom.xml is not read, since it declares XML entities" in found.problems


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
        lambda text: ("\n" + text.replace(">1<", ">\r\n  1 <!-- pinned -->\r\n<")).encode(),
        lambda text: text.replace("ø", "&oslash;").replace(' xmlns="http://maven.apache.org/POM/4.0.0"', "").encode(),
    ],
)
def test_poms_as_people_save_them(root, save):
    publish("g:a:1")
    found = Found(root, {"pom.xml": save(pom("my:app:1", tags(name="Søren"), dependencies("g:a:1")))})
    assert (found.jars(), found.problems) == (["a-1"], "")


@pytest.mark.parametrize("content", ["", "\0" * 64, "not XML"])
def test_a_pom_with_nothing_in_it_is_named(root, content):
    assert "pom.xml has no artifactId" in Found(root, {"pom.xml": content}).problems


def test_a_half_typed_pom_is_named_and_still_read(root):
    publish("g:a:1")
    found = app(root, dependencies("g:a:1"), "<build><plug")
    assert found.jars() == ["a-1"]
    assert "pom.xml is not well-formed XML" in found.problems
