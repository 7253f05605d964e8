"""One run of `nextcall train`, from start to end."""

import shutil
from pathlib import Path

import msgspec

from nextcall_model.manifest import SHIPPED_MODEL, ModelError, write_manifest
from nextcall_model.ranker import Ranker
from nextcall_training.display import Display
from nextcall_training.team import TeamError
from nextcall_training.team.comparison import NEW, PREVIOUS, SHIPPED, Comparison, compare, report
from nextcall_training.team.options import Options
from nextcall_training.team.preparation import Prepared, prepare
from nextcall_training.team.ranks import from_leader, is_leader, process_group
from nextcall_training.team.replacing import check_replaceable, replace_model
from nextcall_training.team.store import Store


def train(options: Options) -> None:
    """The model is built in the cache, and takes its place only at the end. Raises TeamError, ModelError or OSError."""
    display, store = Display(quiet=not is_leader()), Store(options.cache)
    folder = store.run_folder(options.out)
    candidate = folder / "model"

    def begin() -> Prepared:
        check_replaceable(options.out)
        shutil.rmtree(candidate, ignore_errors=True)
        candidate.mkdir()
        return prepare(options, store, candidate, display)

    with process_group():
        prepared = from_leader(begin)
        # Only now that the workers have ended, so that PyTorch's memory does not come on top of theirs.
        from nextcall_training.team.tuning import tune

        tune(prepared, options, candidate, display)
    if not is_leader():
        return

    models = {SHIPPED: Ranker(SHIPPED_MODEL), **_previous(options.out, display), NEW: Ranker(candidate)}
    comparison = compare(prepared, models, store, options.seed, display)
    if not comparison.hits:
        raise TeamError("the held-out files have no method call to judge the model by: try another --seed")
    comparison.show(display)
    write_manifest(candidate, msgspec.structs.replace(models[NEW].manifest, scores=comparison.scores()))
    if options.report:
        report(prepared, models[NEW], store, options.seed, options.report)
        display.say(f"Wrote the report to {options.report}.")
    _refuse_if_worse(comparison, options, has_previous=PREVIOUS in models, display=display)

    replace_model(candidate, options.out)
    display.say(f"Wrote the model to {options.out}.")
    shutil.rmtree(folder, ignore_errors=True)
    store.prune()


def _previous(out: Path, display: Display) -> dict[str, Ranker]:
    try:
        return {PREVIOUS: Ranker(out)} if out.exists() and any(out.iterdir()) else {}
    except ModelError as fault:
        display.warn(f"The previous model cannot be compared: {fault}")
        return {}


def _refuse_if_worse(comparison: Comparison, options: Options, has_previous: bool, display: Display) -> None:
    shortfall = comparison.shortfall(SHIPPED) or (has_previous and comparison.shortfall(PREVIOUS))
    if not shortfall:
        return
    # Whoever asks for a first model from scratch has chosen to do without the shipped one.
    if options.force or (options.from_scratch and not has_previous):
        display.warn(f"The new model is worse: {shortfall}.")
    else:
        raise TeamError(
            f"the new model is worse: {shortfall}. {options.out} is unchanged; add --resume --force to take it anyway"
        )
