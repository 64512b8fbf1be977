"""Writing an index. The text goes straight to the file, and the other arrays follow it."""

from collections.abc import Iterable, Iterator

import numpy as np

from cooc.base.arrays import I32, I64, U8, U32, Array, with_room
from cooc.base.errors import DataError
from cooc.model.corpus import BREAK_BITS, COLUMN_SEPARATOR, NEW_DOCUMENT, Corpus
from cooc.model.index import Index
from cooc.model.origin import CorpusFacts, Origin
from cooc.model.settings import Settings
from cooc.runtime.allocator import return_freed_memory
from cooc.runtime.budget import Scan
from cooc.runtime.resources import Resources
from cooc.scan.rewrites.columns import as_lines, column, words_of
from cooc.scan.rewrites.renumbering import Renumbering
from cooc.search.corpus import whole_lines
from cooc.search.postings import SEGMENT_TOKENS, is_common, make_directory, make_postings
from cooc.search.recording import DocumentRecorder
from cooc.search.spans import SpanWriter
from cooc.storage.backlog import Backlog
from cooc.storage.index_file import IndexWriter, read_index
from cooc.storage.npz import NpzReader
from cooc.storage.output import Output

# A thread has up to three segments on their way, and sorts a copy of one.
_BYTES_PER_THREAD = 32 * SEGMENT_TOKENS


def save_index(
    corpus: Corpus,
    settings: Settings,
    files: int,
    output: Output,
    resources: Resources,
) -> Index:
    """Write a corpus whose blocks have their `written` text. It was read from so many `files`."""
    with output.open() as file, Backlog(resources.share(Scan.TOKENS)) as backlog:
        writer, recorder = IndexWriter(file), _Recorder(backlog)
        writer.write("text", np.uint8, recorder.text_of(corpus))
        if not recorder.tokens:
            raise DataError("The corpus has no words. Check that it is the text that you meant.")
        # The scanner's table of types has gone, and the smaller arrays below take its place.
        return_freed_memory()
        writer.write("tokens", np.uint32, _post_tokens(backlog, recorder, resources))
        columns = ["word", "lemma", "pos"][: 1 + recorder.extra_columns]
        writer.write("types", np.uint8, _split_columns(backlog, columns))
        for name in backlog.names:
            writer.write(name, backlog.final_dtype(name), backlog.drain(name))

        facts = CorpusFacts(files, recorder.tokens, 0, 0, 0)
        writer.finish(Origin(settings, facts), recorder.documents.fields, columns)
        file.flush()
        return read_index(NpzReader(file, resources), output.path)


class _Recorder:
    """Takes a corpus apart as it passes."""

    def __init__(self, backlog: Backlog) -> None:
        self._backlog, self._spans = backlog, SpanWriter(backlog)
        self.documents = DocumentRecorder(backlog)
        self.tokens = self.extra_columns = self._types = 0
        self._counts = np.zeros(0, np.int64)

    @property
    def type_counts(self) -> I64:
        return self._counts[: self._types]

    def text_of(self, corpus: Corpus) -> Iterator[U8]:
        """Yield the text, and put everything else in the backlog."""
        text_bytes = 0
        for block in corpus:
            assert block.written
            self._add_types(block.new_types)
            self.documents.add_documents(block.written.documents)
            if len(block.tokens):
                # A block's tokens may be a view of a much larger buffer.
                self._backlog.append("tokens", block.tokens.copy())
                self._spans.add(block.written.starts, block.written.ends)
                self.documents.add_tokens(block.written.starts)
                np.add.at(self._counts, block.tokens >> BREAK_BITS, 1)
                self.tokens += len(block.tokens)
            text_bytes += len(block.written.text)
            yield np.frombuffer(block.written.text, np.uint8)
        self.documents.finish(text_bytes)

    def _add_types(self, types: bytes) -> None:
        self._backlog.append("types", np.frombuffer(types, np.uint8))
        self._types += types.count(b"\n")
        self._counts = with_room(self._counts, self._types)
        if COLUMN_SEPARATOR in types and self.extra_columns < 2:
            most = max(line.count(COLUMN_SEPARATOR) for line in types.split(b"\n"))
            self.extra_columns = max(self.extra_columns, min(most, 2))


def _post_tokens(backlog: Backlog, recorder: _Recorder, resources: Resources) -> Iterator[U32]:
    """Yield the tokens, and put their postings and the count of each type in the backlog."""
    segment_count = -(-recorder.tokens // SEGMENT_TOKENS)
    is_posted = ~is_common(recorder.type_counts, recorder.tokens)
    backlog.append("type_counts", recorder.type_counts)

    def post(numbered: tuple[int, U32]) -> tuple[U32, U32, I64]:
        number, segment = numbered
        postings = make_postings(segment, is_posted, is_last=number == segment_count - 1)
        return segment, postings, make_directory(postings, number)

    threads = min(resources.threads, 1 + resources.share(Scan.BLOCKS) // _BYTES_PER_THREAD)
    sorters = Resources(threads, resources.budget, resources.progress)
    segments = enumerate(_in_segments(backlog.drain("tokens")))
    for done, (segment, postings, directory) in enumerate(sorters.map(post, segments), 1):
        backlog.append("postings", postings)
        backlog.append("posting_directory", directory)
        resources.progress("Indexing", done, segment_count)
        yield segment
    # One more token begins a document that does not exist. It stops every match and window.
    yield np.array([NEW_DOCUMENT], np.uint32)


def _in_segments(blocks: Iterable[U32]) -> Iterator[U32]:
    waiting: list[U32] = []
    room = SEGMENT_TOKENS
    for block in blocks:
        while len(block) >= room:
            yield np.concatenate([*waiting, block[:room]])
            waiting, block, room = [], block[room:], SEGMENT_TOKENS
        waiting.append(block)
        room -= len(block)
    if room < SEGMENT_TOKENS:
        yield np.concatenate(waiting)


def _split_columns(backlog: Backlog, columns: list[str]) -> Iterator[Array]:
    """Yield the types. If they are tagged, number the values of each column in the backlog."""
    if len(columns) == 1:
        yield from backlog.drain("types")
        return
    tables = {name: Renumbering() for name in columns}
    sizes = dict.fromkeys(columns, 0)
    for types in whole_lines(backlog.drain("types")):
        for name, table in tables.items():
            if name == "pos":  # A table takes no empty line, so a missing tag is UD's "other".
                values = as_lines([pos or b"X" for pos in column(types, name)])
            else:
                values = words_of(types, lemma=name == "lemma")
            ids: I32 = table.add(values)
            new_ids = np.arange(sizes[name], ids.max() + 1, dtype=np.int32)
            sizes[name] += len(new_ids)
            backlog.append(f"{name}_ids", ids.astype(np.int64))
            backlog.append(f"{name}_text", np.frombuffer(table.lines(new_ids), np.uint8))
        yield np.frombuffer(types, np.uint8)
