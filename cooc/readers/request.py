"""What a format's reader is given: one source, and the ways to read it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO

from cooc.base.errors import DataError
from cooc.model.settings import ReadingSettings
from cooc.readers import decoding
from cooc.readers.cutting import split_lines
from cooc.readers.opening import Input, is_seekable
from cooc.readers.selection import Selection
from cooc.readers.sources import Source
from cooc.runtime.budget import Scan
from cooc.runtime.resources import Resources

_LINES_AT_ONCE = 1024  # With their cells, so many short rows stay in the processor's cache.


class Request:
    """One source, with the job's options and what it wants of the documents in it."""

    def __init__(
        self,
        source: Source,
        reading: ReadingSettings,
        resources: Resources,
        selection: Selection | None = None,
        hinted: set[str] | None = None,
    ) -> None:
        self.source, self.name, self.reading = source, source.name, reading
        self.selection = selection or Selection((), with_fields=True)
        self.hinted = set() if hinted is None else hinted  # formats that the job has suggested
        self.input = Input(source, resources)
        self.text_option = "--text"  # the option that asks for the columns `reading.text`
        self.block_bytes = resources.block_bytes
        # A row is held whole: as bytes, as a line, in its parser, as cells and as UTF-8 again.
        self.row_limit = resources.share(Scan.READER) // 6

    def data(self) -> Iterator[bytes]:
        """The bytes of a text file, decompressed."""
        blocks, head = self.input.read(self.block_bytes), b""
        while len(head) < decoding.SNIFFED_BYTES and (block := next(blocks, b"")):
            head += block
        if not self.source.start:
            sniffed = head[: decoding.SNIFFED_BYTES]
            decoding.refuse_other_contents(sniffed, self.source, self.reading.encoding)
        if head:
            yield head
        yield from blocks

    def text(self) -> Iterator[str]:
        """The text, decoded as --encoding says, with line feeds for all line ends."""
        return decoding.decode_text(self.data(), self.source, self.reading)

    def utf8(self) -> Iterator[bytes]:
        """The text in UTF-8. If that is its own encoding, nothing has checked it yet."""
        if decoding.is_strict_utf8(self.reading):
            return self.data()
        return (decoding.encode_text(text, self.name, self.reading) for text in self.text())

    def lines(self) -> Iterator[list[str]]:
        """Batches of whole lines, with their line ends and without a byte-order mark."""
        held, line, byte = b"", 1, 0
        for block in chain(filter(None, self.utf8()), [b""]):
            held += block
            if block and b"\n" not in block and b"\r" not in block:
                self.require_row_fits(len(held), line)
                continue
            whole = split_lines(held)
            # The last line may go on in the next block, if only with the LF of a CRLF.
            rest = whole.pop() if block and not held.endswith(b"\n") else b""
            for start in range(0, len(whole), _LINES_AT_ONCE):
                try:
                    lines = list(map(bytes.decode, whole[start : start + _LINES_AT_ONCE]))
                except UnicodeDecodeError:
                    decoding.require_utf8(held, self.source, line, byte)
                    raise
                if line + start == 1:
                    lines[0] = lines[0].lstrip("\ufeff")
                yield lines
            held, line, byte = rest, line + len(whole), byte + len(held) - len(rest)

    @contextmanager
    def seekable(self, cost: Callable[[IO[bytes]], int] | None = None) -> Iterator[IO[bytes]]:
        """The file, for a format that is not read in order and whose memory is `cost(file)`."""
        with self.input.seekable() as file:
            if cost and not is_seekable(self.source):  # so `reading_cost` could not look into it
                self.input.require_memory(cost(file))
                file.seek(0)
            yield file

    def require_row_fits(self, size: int, line: int, otherwise: str = "") -> None:
        if size > self.row_limit:
            raise self.error(
                line,
                f"this row is longer than {self.row_limit:,} bytes, the most that fits. "
                f"Raise --memory{otherwise}.",
            )

    def error(self, line: int, problem: str) -> DataError:
        return DataError(f"{self.name}, line {line}: {problem}")

    def report(self, fraction: float) -> None:
        """Note how far a reader has come in a file that it does not read in order."""
        self.input.used = int(fraction * (self.source.size or 0))
