"""One completion, for a person or a script at the command line."""

import asyncio
import sys
from pathlib import Path

import msgspec

from nextcall_model.suggestion import Completion, Explanation, Suggestion
from nextcall_server.engine import Engine
from nextcall_server.process import tune_interpreter
from nextcall_server.roots import find_root
from nextcall_server.wording import overload_note, parameter_list, summary, written_name


class _Warnings:
    """Listens to the engine, and passes on its warnings alone."""

    def __init__(self) -> None:
        self._given: set[str] = set()

    def warn(self, message: str) -> None:
        if message not in self._given:
            self._given.add(message)
            print(f"nextcall: warning: {message}", file=sys.stderr)

    def log(self, message: str) -> None: ...

    def progress(self, percent: int | None) -> None: ...

    def ranking(self, model: str, device: str, mode: str) -> None: ...


def complete_once(path: Path, text: bytes, offset: int, explain: bool) -> Completion | None:
    async def index_and_complete() -> Completion | None:
        engine = Engine(_Warnings())
        root = find_root(path, text)
        engine.configure([root] if root else [], {"device": "cpu"})  # CUDA would still be starting when we are done.
        await engine.indexed()
        return engine.complete(path, text, offset, explain)

    tune_interpreter()
    return asyncio.run(index_and_complete())


def print_json(completion: Completion | None) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(completion or {"site": None, "suggestions": []}) + b"\n")


def print_table(completion: Completion | None) -> None:
    if completion is None or not completion.suggestions:
        print("nextcall: nothing to offer there", file=sys.stderr)
        return
    if completion.explanation:
        _print_reading(completion, completion.explanation)
    for rank, suggestion in enumerate(completion.suggestions, 1):
        print(f"{rank:3} {suggestion.probability:6.1%}  {_line(suggestion)}")
        signals = completion.explanation and completion.explanation.signals.get(written_name(suggestion))
        for signal, effect in signals or ():
            print(f"{effect:+20.2f}  {signal}")


def _print_reading(completion: Completion, explanation: Explanation) -> None:
    print(f"Site: {completion.site}" + (f" of {completion.receiver_type}" if completion.receiver_type else ""))
    print("Earlier calls, oldest first:" if explanation.history else "No earlier calls in this method.")
    for call in explanation.history:
        print(f"  {call}")
    print("Beneath a suggestion: what its strongest signals add to its score.\n")


def _line(suggestion: Suggestion) -> str:
    overload = suggestion.overloads[0] if suggestion.overloads else None
    text = f"{written_name(suggestion)}{parameter_list(suggestion, overload)} : {summary(suggestion, overload)}"
    return text.removesuffix(" : ") + overload_note(suggestion) + " (deprecated)" * suggestion.deprecated
