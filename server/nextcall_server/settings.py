"""Settings from the editor, the workspace and the user, in that order of precedence."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import msgspec

from nextcall_analysis.project.drafts import is_on_another_share
from nextcall_analysis.project.files import parse_toml
from nextcall_analysis.text import read_source
from nextcall_server.folders import USER_FOLDERS

SECTION = "nextcall"
SETTINGS_FILE = "nextcall.toml"


class Settings(msgspec.Struct, frozen=True, rename="camel"):
    classpath: tuple[Path, ...] = ()
    java_home: Path | None = None
    model: Path | None = None
    device: Literal["auto", "cuda", "cpu"] = "auto"
    mode: Literal["standalone", "companion"] = "standalone"
    exclude: tuple[str, ...] = ()
    inline_completion: bool = True


_FIELDS = {field.encode_name: field for field in msgspec.structs.fields(Settings)}
SETTING_NAMES = frozenset(_FIELDS)


def load_settings(roots: Sequence[Path], editor: Mapping[str, object], warn: Callable[[str], None]) -> Settings:
    """A wrong key or value is reported and passed over. Of several roots the first wins, but their lists add up."""
    workspace: dict[str, Any] = {}
    for root in roots:
        for name, value in _read_file(root / SETTINGS_FILE, warn).items():
            if any(isinstance(it, Path) and is_on_another_share(it, root) for it in _as_tuple(value)):
                warn(f"Ignoring a network path in {root / SETTINGS_FILE}: only your own settings may have one")
            elif isinstance(value, tuple):
                workspace[name] = workspace.get(name, ()) + value
            else:
                workspace.setdefault(name, value)
    user = _read_file(USER_FOLDERS.user_config_path / SETTINGS_FILE, warn)
    from_editor = _checked(editor, "the editor's settings", roots[0] if roots else Path.cwd(), warn)
    # An editor may pass on another server's jars, which must not hide those that the files name.
    classpath = dict.fromkeys(path for given in (from_editor, workspace, user) for path in given.get("classpath", ()))
    return msgspec.structs.replace(Settings(**(user | workspace | from_editor)), classpath=tuple(classpath))


def _as_tuple(value: object) -> tuple[object, ...]:
    return value if isinstance(value, tuple) else (value,)


def _read_file(path: Path, warn: Callable[[str], None]) -> dict[str, Any]:
    try:
        return _checked(parse_toml(read_source(path).decode()), str(path), path.parent, warn)
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, ValueError) as error:  # ValueError covers what is refused, and bad TOML.
        warn(f"Ignoring {path}: {error}")
    return {}


def _checked(given: Mapping[str, object], origin: str, base: Path, warn: Callable[[str], None]) -> dict[str, Any]:
    """The valid values by field name, with paths made absolute."""
    values: dict[str, Any] = {}
    for key, value in given.items():
        if value in (None, "", [], {}):  # How editors send a setting that the user left alone.
            continue
        if key == SECTION and isinstance(value, dict):
            values |= _checked(value, origin, base, warn)
        elif (field := _FIELDS.get(key)) is None:
            import difflib

            close = difflib.get_close_matches(key.lower(), _FIELDS, n=1)
            warn(f"Unknown setting {key!r} in {origin}" + (f"; did you mean {close[0]!r}?" if close else ""))
        else:
            listed = [value] if isinstance(value, str) and get_origin(field.type) is tuple else value
            try:
                values[field.name] = msgspec.convert(listed, field.type, dec_hook=partial(_path, base))
            except msgspec.ValidationError:
                warn(f"Ignoring {key} = {value!r} in {origin}: it must be {_expectation(field.type)}")
    return values


def _path(base: Path, _: type, value: object) -> Path:
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ValueError(value)
    return Path(os.path.abspath(base / os.path.expanduser(value)))


def _expectation(type_: object) -> str:
    if get_origin(type_) is Literal:
        return "one of " + ", ".join(get_args(type_))
    if get_origin(type_) is tuple:
        return "a list of strings"
    return "true or false" if type_ is bool else "a path"
