"""Output files that appear whole or not at all, and that replace only what they may."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO

from cooc.base.arguments import StrPath
from cooc.base.errors import DataError, UsageError, os_errors_as

_MARK = "user.cooc.size"


class Output:
    """A file to be written. Making one checks that it can be, so make it before the work starts."""

    def __init__(
        self,
        path: StrPath,
        inputs: Iterable[StrPath | int | None],
        force: bool,
        may_replace: Callable[[Path], bool] = lambda _: False,
    ) -> None:
        if os.path.basename(path) in ("", "-"):
            raise UsageError(f"-o must name a file, not '{path}'.")
        self.path = Path(path)
        self._may_replace = (lambda _: True) if force else may_replace
        self._target = Path(os.path.realpath(path))  # A link stays, and its target is replaced.
        self._draft = self._target.parent / f".cooc-{os.urandom(6).hex()}.tmp"
        with self._errors():
            if self.path.exists() and any(self._is_same_file(other) for other in inputs):
                raise DataError(f"The output {path} is also an input. Choose another with -o.")
            self._check_replaceable()
            with self._drafting():
                pass

    def _errors(self) -> AbstractContextManager[None]:
        return os_errors_as(
            f"Cannot write {self.path}", "Fix that, or choose another place with -o."
        )

    def _is_same_file(self, other: StrPath | int | None) -> bool:
        if other is None or not os.path.exists(other):
            return False
        return os.path.samestat(os.stat(other), self.path.stat())

    def _check_replaceable(self) -> None:
        if not self.path.exists():
            return
        if not self.path.is_file():
            raise DataError(f"The output {self.path} is not a regular file. Name a file with -o.")
        if not self._may_replace(self.path):
            raise DataError(f"{self.path} exists. Choose another name with -o, or add --force.")

    @contextmanager
    def _drafting(self) -> Iterator[IO[bytes]]:
        try:
            with self._draft.open("xb+") as file:
                yield file
        finally:
            with suppress(OSError):
                self._draft.unlink()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._errors(), self._drafting() as file:
            if self._target.exists():
                shutil.copymode(self._target, self._draft)  # A private file stays private.
            yield file
            file.close()
            self._check_replaceable()  # again: the work may have taken hours
            with suppress(AttributeError, OSError):  # Not every system has extended attributes.
                os.setxattr(self._draft, _MARK, b"%d" % self._draft.stat().st_size)
            self._draft.replace(self._target)


def is_own_output(path: str, size: int) -> bool:
    """Whether a file in a corpus folder is cooc's own: an archive, or marked and unchanged."""
    with suppress(AttributeError, OSError):
        return path.lower().endswith(".npz") or os.getxattr(path, _MARK) == b"%d" % size
    return False
