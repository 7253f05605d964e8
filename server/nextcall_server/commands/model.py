"""`nextcall model`."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from nextcall_server.commands.failure import fail

model = typer.Typer(no_args_is_help=True, help="Use a team's model in all your workspaces.")


@model.command()
def install(
    place: Annotated[str, typer.Argument(metavar="PATH_OR_URL", help="A model's folder, or a zip or tar of one.")],
) -> None:
    """Check a model, and put it in the place of the installed one. Running servers take it up."""
    from nextcall_model.manifest import ModelError
    from nextcall_model.ranker import Ranker
    from nextcall_training.team.archives import without_secrets
    from nextcall_training.team.replacing import replace_model

    with _installation() as (installed, previous), tempfile.TemporaryDirectory() as scratch:
        folder = Path(place) if os.path.isdir(place) else _unpacked(place, Path(scratch, "model"))
        try:
            Ranker(folder)
        except ModelError as error:
            fail(str(error).replace(str(folder), without_secrets(place)))
        replace_model(folder, installed, keep_as=previous)
    print(f"Installed the model in {installed}. `nextcall model rollback` undoes this.")


@model.command()
def rollback() -> None:
    """Go back to the model from before the last install: an earlier one, or else the shipped one."""
    from nextcall_training.team.replacing import recover, replace_model

    with _installation() as (installed, previous):
        recover(installed)
        if previous.exists():
            replace_model(previous, installed)
            shutil.rmtree(previous)
            print("Went back to the previous model. Another rollback goes back to the shipped one.")
        elif installed.exists():
            shutil.rmtree(installed.rename(previous))  # The rename takes it from the servers' sight at once.
            print("Went back to the shipped model.")
        else:
            fail("no model is installed, so the shipped one is in use")


@contextmanager
def _installation() -> Iterator[tuple[Path, Path]]:
    """The places of the installed model and of the one before it, for one command at a time."""
    from filelock import FileLock

    from nextcall_model.manifest import ModelError
    from nextcall_server.models import installed_model
    from nextcall_training.team import TeamError

    installed = installed_model()
    try:
        installed.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(installed.with_suffix(".lock")):
            yield installed, installed.with_suffix(".previous")
    except (TeamError, ModelError, OSError) as error:
        fail(str(error))


def _unpacked(place: str, folder: Path) -> Path:
    from nextcall_model.manifest import MANIFEST_FILE, MAX_FILE_BYTES
    from nextcall_training.team.archives import is_download, unpack, without_secrets
    from nextcall_training.team.replacing import MODEL_FILES

    if not is_download(place) and not os.path.isfile(place):
        fail(f"there is no folder or archive at {without_secrets(place)!r}, and it is not an http(s) URL")
    unpack(place, folder, len(MODEL_FILES) * MAX_FILE_BYTES)
    manifests = list(folder.rglob(MANIFEST_FILE))
    if len(manifests) != 1:
        fail(f"{without_secrets(place)} holds {len(manifests)} models, not one: pack the folder from `nextcall train`")
    return manifests[0].parent
