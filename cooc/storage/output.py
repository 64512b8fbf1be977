"""Output files that appear whole or not at all, and that replace only what they may."""

import io
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from cooc.base.arguments import StrPath
from cooc.base.choices import COMPRESSION_SUFFIXES
from cooc.base.errors import DataError, UsageError, os_errors_as
from cooc.runtime import files
from cooc.runtime.budget import MIB
from cooc.runtime.paging import mapped_files
from cooc.storage.opening import kind_of

# Enough that a flush spends its time on data, and not on the file system's own records.
_BYTES_PER_FLUSH = 8 * MIB
_CONTENTS = {"counts": "counts", "ppmi": "PPMI weights", "svd": "vectors", "index": "an index"}


class Output:
    """A file to be written. Making one checks that it can be, so make it before the work starts.

    `inputs` are the paths or descriptors that the job reads, which it must never replace. Another
    existing file is replaced if `may_replace` says so, or with `force`. A name such as `a.gz` is
    refused, unless the caller `can_compress` what it writes as the suffix `compression` asks.
    """

    def __init__(
        self,
        path: StrPath,
        inputs: Iterable[StrPath | int | None],
        force: bool,
        may_replace: Callable[[Path], bool] = lambda _: False,
        can_compress: bool = False,
    ) -> None:
        if os.path.basename(path) in ("", "-"):
            raise UsageError(f"-o must name a file, not '{path}'.")
        self.path = Path(path)
        suffix = self.path.suffix.lower()
        self.compression = suffix if suffix in COMPRESSION_SUFFIXES else None
        if self.compression and not can_compress:
            raise UsageError(
                f"The name {path} asks for compression, but cooc reads its .npz files in place "
                f"and cannot compress them. Leave {self.path.suffix} out of -o."
            )
        self._may_replace = (lambda _: True) if force else may_replace
        self._target = Path(os.path.realpath(path))  # A link stays, and its target is replaced.
        inputs = [other for other in inputs if other is not None]
        names = {os.fspath(other) for other in inputs if not isinstance(other, int)}
        self._mapped_inputs = [
            file for file in mapped_files() if file.name in names and file.is_unchanged()
        ]
        with self._errors():
            if self.path.exists() and any(map(self._is_same_file, inputs)):
                raise DataError(f"The output {path} is also an input. Choose another with -o.")
            self._check_replaceable()
            with self._drafting():
                pass

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """A hidden draft, which takes the output's name if the `with` block succeeds."""
        with self._errors(), self._drafting() as draft:
            if os.name == "posix" and self._target.exists():  # A private file stays private.
                os.chmod(draft.name, stat.S_IMODE(self._target.stat().st_mode))
            with io.BufferedRandom(draft) as file:
                yield file
                file.flush()
                # Otherwise a power cut could leave the new name on a file that is half written.
                draft.flush_to_disk()
            for source in self._mapped_inputs:
                source.require_unchanged()
            self._check_replaceable()  # again: the work may have taken hours
            just_written = [file for file in mapped_files() if file.name == draft.name]
            files.replace(Path(draft.name), self._target)
            for mapped in just_written:
                mapped.saved_as(self.path)

    def _errors(self) -> AbstractContextManager[None]:
        return os_errors_as(
            f"Cannot write {self.path}", "Fix that, or choose another place with -o."
        )

    def _is_same_file(self, other: StrPath | int) -> bool:
        if not os.path.exists(other):
            return False
        if (status := self.path.stat()).st_ino:
            return os.path.samestat(os.stat(other), status)
        # Some network and cloud drives give every file the number 0.
        return not isinstance(other, int) and Path(os.path.realpath(other)) == self._target

    def _check_replaceable(self) -> None:
        if not self.path.exists():
            return
        if not self.path.is_file():
            raise DataError(f"The output {self.path} is not a regular file. Name a file with -o.")
        if not self._may_replace(self.path):
            contents = _CONTENTS.get(kind_of(self.path) or "")
            loss = f", and holds {contents}, which would be lost" if contents else ""
            raise DataError(
                f"{self.path} exists{loss}. Choose another name with -o, or add --force."
            )

    @contextmanager
    def _drafting(self) -> Iterator["_Draft"]:
        path = files.hidden_name_beside(self._target)
        try:
            with _Draft(os.fspath(path), "x+") as draft:
                yield draft
        finally:
            with suppress(OSError):  # It has become the output, or was never made.
                files.remove(path)


class _Draft(io.FileIO):
    """A new file that goes to disk in the background as it grows, so the last flush is short.

    It has no `__init__`. Ctrl-C inside one would leave the file open, and Windows cannot remove an
    open file.
    """

    name: str
    _unflushed = 0
    _flushing: Future[None] | None = None

    @cached_property
    def _background(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(1)

    def write(self, data: Any) -> int:
        written = super().write(data)
        self._unflushed += written
        if self._unflushed >= _BYTES_PER_FLUSH and (not self._flushing or self._flushing.done()):
            self._finish_background_flush()
            self._flushing = self._background.submit(files.flush_to_disk, self.fileno())
            self._unflushed = 0
        return written

    def flush_to_disk(self) -> None:
        files.flush_to_disk(self.fileno())
        self._finish_background_flush()

    def _finish_background_flush(self) -> None:
        if self._flushing:
            self._flushing.result()  # A failing disk may report its error only once.
