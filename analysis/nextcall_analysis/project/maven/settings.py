"""What Maven is told outside the POMs: `settings.xml`, `.mvn/` and the environment."""

import os
import re
import shutil
from pathlib import Path

from msgspec import Struct

from nextcall_analysis.project.drafts import Warn, locate
from nextcall_analysis.project.files import read_text, read_xml

_ARGUMENT = re.compile(r"""(?:"[^"]*"|'[^']*'|\S)+""")
_OPTION = re.compile(r"(-[DPs]|--(?:define|activate-profiles|settings))=?(.*)")


class MavenSettings(Struct):
    repository: Path
    properties: dict[str, str] = {}  # These win over a POM's own.
    profiles: set[str] = set()  # A name after `!` is turned off.


def local_repository(folder: Path, warn: Warn) -> Path:
    return read_settings(folder, warn).repository


def config_folder(folder: Path) -> Path:
    """Maven takes the nearest `.mvn` at or above the folder."""
    return next((base for base in (folder, *folder.parents) if os.path.isdir(base / ".mvn")), folder) / ".mvn"


def read_settings(folder: Path, warn: Warn) -> MavenSettings:
    config = config_folder(folder)
    settings = MavenSettings(Path.home() / ".m2" / "repository")
    user_file = Path.home() / ".m2" / "settings.xml"
    for option, value in _options(config, warn):
        if option in ("-D", "--define"):
            name, equals, written = value.partition("=")
            settings.properties[name] = written if equals else "true"
        elif option in ("-P", "--activate-profiles"):
            settings.profiles.update(re.sub("^-", "!", name.lstrip("+?")) for name in value.split(","))
        else:
            user_file = locate(config.parent, value)

    repository = ""
    from_profiles: dict[str, str] = {}
    for file in (*_installation_settings(), user_file):
        root = read_xml(file, warn)
        repository = root.findtext("{*}localRepository", "").strip() or repository
        settings.profiles.update((name.text or "").strip() for name in root.iterfind("{*}activeProfiles/*"))
        for profile in root.iterfind("{*}profiles/*"):
            by_default = profile.findtext("{*}activation/{*}activeByDefault", "").strip() == "true"
            if by_default or profile.findtext("{*}id", "").strip() in settings.profiles:
                for entry in profile.iterfind("{*}properties/*"):
                    from_profiles[str(entry.tag).rpartition("}")[2]] = (entry.text or "").strip()
    settings.properties = from_profiles | settings.properties

    if repository := settings.properties.get("maven.repo.local", repository):
        known = system_properties() | dict.fromkeys(
            ("maven.multiModuleProjectDirectory", "session.rootDirectory"), str(config.parent)
        )
        repository = re.sub(r"\$\{([^}]*)}", lambda name: known.get(name[1], name[0]), repository)
        settings.repository = locate(config.parent, os.path.expanduser(repository))
    return settings


def system_properties() -> dict[str, str]:
    return {"user.home": str(Path.home())} | {f"env.{name}": value for name, value in os.environ.items()}


def _options(config: Path, warn: Warn) -> list[tuple[str, str]]:
    """The options that matter to us, weakest first."""
    texts = [
        read_text(config / "jvm.config", warn),
        os.environ.get("MAVEN_OPTS", ""),
        read_text(config / "maven.config", warn),
        os.environ.get("MAVEN_ARGS", ""),
    ]
    text = re.sub(r"(?m)^[ \t]*#.*", "", "\n".join(texts))
    arguments = [re.sub("[\"']", "", argument) for argument in _ARGUMENT.findall(text)]
    return [
        (match[1], match[2] or following)
        for argument, following in zip(arguments, [*arguments[1:], ""], strict=False)
        if (match := _OPTION.fullmatch(argument))
    ]


def _installation_settings() -> list[Path]:
    launcher = shutil.which("mvn")
    return [Path(launcher).resolve().parent.parent / "conf" / "settings.xml"] if launcher else []
