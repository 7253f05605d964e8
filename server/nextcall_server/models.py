"""Choose the model that ranks."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from nextcall_model.manifest import SHIPPED_MODEL, ModelError
from nextcall_model.ranker import Ranker
from nextcall_server.folders import USER_FOLDERS
from nextcall_server.settings import Settings

WORKSPACE_MODEL = ".nextcall/model"


def installed_model() -> Path:
    """Where `nextcall model install` puts a model."""
    return USER_FOLDERS.user_data_path / "model"


def model_folders(settings: Settings, roots: Sequence[Path]) -> list[Path]:
    """The models to try, the preferred one first."""
    chosen = [settings.model] if settings.model else []
    usual = [*(root / WORKSPACE_MODEL for root in roots), installed_model()]
    return list(dict.fromkeys([*chosen, *filter(os.path.exists, usual), SHIPPED_MODEL]))


def load_ranker(
    settings: Settings, roots: Sequence[Path], report: Callable[[str], None], warn: Callable[[str], None]
) -> Ranker | None:
    """The first model that loads. Without one, ranking falls to the workspace's counts."""
    folders = model_folders(settings, roots)
    for folder in folders:
        try:
            return Ranker(folder, settings.device, report, warn)
        except ModelError as error:
            outcome = "Ranking by counts alone" if folder == folders[-1] else "Trying the next model"
            warn(f"{str(error).rstrip('.')}. {outcome}.")
    return None
