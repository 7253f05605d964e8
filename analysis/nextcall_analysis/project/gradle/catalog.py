"""Read a version catalog as the nested names that scripts know it by."""

from pathlib import Path
from typing import Any

from nextcall_analysis.project.drafts import Warn
from nextcall_analysis.project.files import parse_toml
from nextcall_analysis.project.gradle.values import Value, accessor


def read_catalog(path: Path, content: str, warn: Warn) -> dict[str, Value]:
    try:
        tables = parse_toml(content)
    except ValueError as error:
        warn(f"{path} is not valid TOML: {error}")
        return {}
    versions = {alias: _version(entry, {}) for alias, entry in _table(tables, "versions").items()}
    libraries = {alias: _coordinates(entry, versions) for alias, entry in _table(tables, "libraries").items()}
    entries: dict[str, Value] = dict(libraries)
    entries |= {f"versions.{alias}": version.removesuffix("!!") for alias, version in versions.items()}
    entries |= {f"plugins.{alias}": _coordinates(entry, versions) for alias, entry in _table(tables, "plugins").items()}
    for alias, members in _table(tables, "bundles").items():
        names = map(_normal, members if isinstance(members, list) else ())
        entries[f"bundles.{alias}"] = [libraries.get(name) for name in names]

    root: dict[str, Any] = {}
    for alias, value in entries.items():
        level = root
        for name in accessor(alias):
            level = level.setdefault(name or "_", {})
        level[""] = value
    return root


def _normal(alias: object) -> str:
    return ".".join(accessor(str(alias)))


def _table(tables: dict[str, object], name: str) -> dict[str, object]:
    table = tables.get(name)
    return {_normal(alias): entry for alias, entry in table.items()} if isinstance(table, dict) else {}


def _coordinates(entry: object, versions: dict[str, str]) -> str:
    if not isinstance(entry, dict):
        return str(entry)
    module = entry.get("module") or entry.get("id") or f"{entry.get('group')}:{entry.get('name')}"
    return f"{module}:{_version(entry.get('version', ''), versions)}"


def _version(entry: object, versions: dict[str, str]) -> str:
    if not isinstance(entry, dict):
        return str(entry)
    if "ref" in entry:
        return versions.get(_normal(entry["ref"]), "")
    return rich_version(entry)


def rich_version(parts: dict[str, Any]) -> str:
    """Gradle's short form of a version given in parts, where `!!` marks a strict one."""
    if "strictly" in parts:
        return f"{parts.get('prefer') or parts['strictly']}!!"
    return str(parts.get("require") or parts.get("prefer") or "")
