"""What the engine has to say to whichever front end drives it."""

from typing import Protocol


class Listener(Protocol):
    def warn(self, message: str) -> None:
        """One line for the user. The same line may come again."""

    def log(self, message: str) -> None: ...

    def progress(self, percent: int | None) -> None:
        """How far indexing has come; None when it is done."""

    def ranking(self, model: str, device: str, mode: str) -> None:
        """What ranks now. It need not have changed."""
