"""The workspace, its index, the model and the settings, kept current behind every front end.

Everything here runs on one asyncio loop. Background work comes in short steps, so that requests get in between.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from nextcall_analysis.declarations import MemberReference
from nextcall_analysis.project.discovery import discover
from nextcall_analysis.project.model import Module, Project
from nextcall_analysis.text import MAX_SOURCE_BYTES
from nextcall_analysis.workspace import Workspace
from nextcall_model.completer import Completer
from nextcall_model.suggestion import Completion, Signatures
from nextcall_model.usage import Usage
from nextcall_server.buffers import Buffers
from nextcall_server.chores import Chores
from nextcall_server.indexing.indexer import Indexer
from nextcall_server.listener import Listener
from nextcall_server.models import load_ranker, model_folders
from nextcall_server.process import collect_old_garbage, collecting_young_garbage
from nextcall_server.settings import Settings, load_settings
from nextcall_server.stamps import Stamps, setup_stamps, sort_out, source_stamps, stamps

_POLL_SECONDS = 2
_POLL_SHARE = 0.01  # Of one core, at most.
_AWAY_SECONDS = 5
_SETTLE_SECONDS = 0.05  # Changes on disk come in bursts.


class Engine:
    def __init__(self, listener: Listener) -> None:
        self.roots: tuple[Path, ...] = ()
        self.settings = Settings()
        self.project = Project((), (Module("workspace", ()),))  # Enough to complete on the JDK at once.
        self._listener = listener
        self._editor_settings: Mapping[str, object] = {}
        self._added_libraries: tuple[Path, ...] = ()
        self._usage = Usage()
        self._completer = Completer(Workspace(self.project, listener.warn), self._usage, None)
        self._chores = Chores()
        self._buffers = Buffers(self._completer, self._chores)
        self._indexer = Indexer(self._completer.workspace, self._usage, self._buffers.texts, listener)

        # What was last seen or used, to tell what has changed.
        self._model_inputs: object = None
        self._project_inputs: object = None
        self._sources: Stamps = {}
        self._libraries: Stamps = {}
        self._build_files: Stamps = {}

        # What the background task has yet to do.
        self._task: asyncio.Task[None] | None = None
        self._must_discover = self._must_scan = False
        self._touched: list[Iterable[Path]] = []

    # Requests

    @property
    def knows_workspace(self) -> bool:
        return self._indexer.has_declarations

    def complete(
        self, path: Path, text: bytes, offset: int, explain: bool = False, most_names: int | None = None
    ) -> Completion | None:
        if not self._is_ready(path, text):
            return None
        completion = self._completer.complete(path, text, offset, explain, most_names)
        self._chores.start("the next list", chain(self._completer.reading_ahead, collecting_young_garbage()))
        return completion

    def signatures(self, path: Path, text: bytes, offset: int) -> Signatures | None:
        return self._completer.signatures(path, text, offset) if self._is_ready(path, text) else None

    def documentation(self, path: Path, reference: MemberReference) -> str | None:
        return self._completer.workspace.documentation(path, reference)

    def _is_ready(self, path: Path, text: bytes) -> bool:
        if path not in self._buffers.texts:
            self.edit(path, text)
        self._buffers.before_request(path)
        return path in self._buffers.texts

    # Changes

    def edit(self, path: Path, text: bytes, cursor: int | None = None) -> None:
        """A buffer was opened or edited, and overrides the disk until it is closed."""
        if len(text) <= MAX_SOURCE_BYTES:
            self._buffers.set(path, text, cursor)
        else:
            self.close(path)
            self._listener.warn(f"No completion in {path}: it is larger than the limit of {MAX_SOURCE_BYTES >> 20} MB")

    def close(self, path: Path) -> None:
        if self._buffers.remove(path):
            self._indexer.restore(path)

    def configure(self, roots: Sequence[Path], editor_settings: Mapping[str, object]) -> None:
        self.roots, self._editor_settings = tuple(roots), editor_settings
        self._apply_settings()

    def set_added_libraries(self, libraries: Sequence[Path]) -> None:
        """Libraries beyond those of the settings and the build files."""
        self._added_libraries = tuple(libraries)
        self._apply_settings()

    def files_changed(self, paths: Iterable[Path]) -> None:
        """These files or folders were created, changed or deleted. There may be thousands, so a thread reads them."""
        self._apply_settings()
        self._touched.append(paths)
        self._wake()

    async def indexed(self) -> None:
        while self._task and not self._task.done():
            await asyncio.wait([self._task])

    async def poll(self, sources: Callable[[], bool]) -> None:
        """Look for changes that nobody reports, for ever. Editors watch no settings, jars or models outside a root."""
        seconds = 0.0
        while True:
            await asyncio.sleep(max(_POLL_SECONDS, seconds / _POLL_SHARE))
            await self.indexed()
            if self._chores.quiet_seconds > _AWAY_SECONDS:
                self._completer.workspace.trim()
                collect_old_garbage()
            try:
                self._apply_settings()
                seconds = await self._look_for_changes(sources())
            except Exception:
                logging.exception("Looking for changed files failed")

    async def _look_for_changes(self, in_sources: bool) -> float:
        """Returns the processor time that it took."""
        project, exclude = self.project, self.settings.exclude

        def look() -> tuple[tuple[Stamps, Stamps], Stamps | None, float]:
            begun = time.thread_time()
            found = setup_stamps(project), source_stamps(project, exclude) if in_sources else None
            return *found, time.thread_time() - begun

        setup, sources, seconds = await asyncio.to_thread(look)
        self._must_discover |= setup != (self._libraries, self._build_files)
        self._must_scan |= sources not in (None, self._sources)
        self._wake()
        return seconds

    def _apply_settings(self) -> None:
        """Redo only what a changed setting bears on."""
        self.settings = settings = load_settings(self.roots, self._editor_settings, self._listener.warn)
        project_inputs = (self.roots, settings.classpath, self._added_libraries, settings.java_home, settings.exclude)
        if project_inputs != self._project_inputs:
            self._project_inputs = project_inputs
            self._must_discover = True
            self._listener.progress(0)
            if self._task:
                self._task.cancel()
            self._task = asyncio.create_task(self._catch_up())

        folders = model_folders(settings, self.roots)
        model_inputs = (settings.device, folders, stamps(file for folder in folders for file in folder.glob("*")))
        if model_inputs != self._model_inputs:
            self._model_inputs = model_inputs
            report, warn = (partial(self._from_ranker, say) for say in (self._listener.log, self._listener.warn))
            self._loop = asyncio.get_running_loop()
            self._completer.ranker = load_ranker(settings, self.roots, report, warn)
        self._report_ranking()

    def _from_ranker(self, say: Callable[[str], None], message: str) -> None:
        """The ranker starts CUDA in a thread of its own."""
        self._loop.call_soon_threadsafe(say, message)
        self._loop.call_soon_threadsafe(self._report_ranking)

    def _report_ranking(self) -> None:
        ranker = self._completer.ranker
        self._listener.ranking(
            str(ranker.folder) if ranker else "", ranker.device if ranker else "cpu", self.settings.mode
        )

    # The background task

    def _wake(self) -> None:
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._catch_up())

    async def _catch_up(self) -> None:
        while self._must_discover or self._must_scan or self._touched:
            try:
                if self._touched:
                    await self._sort_out_touched()
                if self._must_discover:
                    await self._discover()
                if self._must_scan:
                    self._must_scan = False
                    self._sources = await asyncio.to_thread(source_stamps, self.project, self.settings.exclude)
                if await self._indexer.update(self._sources):
                    self._buffers.prepare_again()
            except Exception as error:
                logging.exception("Indexing failed")
                self._listener.warn(f"Indexing failed: {error!r}")
        self._listener.progress(None)

    async def _sort_out_touched(self) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        batches, self._touched = self._touched, []
        known = self.project, self.settings.exclude, set(self._sources)
        changes = await asyncio.to_thread(sort_out, chain(*batches), *known)
        self._sources |= changes.edited
        self._must_scan |= changes.alter_sources
        self._must_discover |= changes.alter_build

    async def _discover(self) -> None:
        self._must_discover, self._must_scan = False, True
        self._listener.progress(0)
        settings = self.settings
        classpath = list(dict.fromkeys([*settings.classpath, *self._added_libraries]))
        project = await asyncio.to_thread(discover, self.roots, classpath, settings.java_home, settings.exclude)
        libraries, self._build_files = await asyncio.to_thread(setup_stamps, project)
        for problem in project.problems:
            self._listener.warn(problem)
        if (project, libraries) != (self.project, self._libraries):
            self.project, self._libraries = project, libraries
            self._completer.workspace = Workspace(project, self._listener.warn)
            self._indexer.move_to(self._completer.workspace)
            self._buffers.prepare_again()
