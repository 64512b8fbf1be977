"""Running a tagger over documents, a passage at a time and on every core.

A tagger's answer depends on how much text it sees. So passages are cut by the text alone, and
never where a block or a shard happens to end.
"""

import gc
import io
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice, pairwise, tee
from typing import NamedTuple

import numpy as np

from cooc.base.arrays import I64, offsets
from cooc.model.documents import Documents
from cooc.model.settings import TokenSettings
from cooc.readers.cutting import SEPARATORS
from cooc.readers.decoding import check_utf8
from cooc.runtime.blas import ONE_THREAD
from cooc.runtime.resources import Resources
from cooc.scan.places import in_bytes
from cooc.scan.tagged import packed, types_of
from cooc.tokenizers import tokenizer_for
from cooc.tokenizers.protocols import Passage, Tagger, compose

BATCH_BYTES = 2**16
"""The text that a tagger takes at once: a fraction of a second's work."""

_OTHER_SPACE = re.compile("[{}]".format(SEPARATORS.replace(" ", "").replace("\n", "")))
# A passage is a line, or 1,000 chunks of a longer one. For some taggers it goes on past a line end
# that follows no closing punctuation, as in hard-wrapped text.
_LINE = re.compile(r"(?:[^ \n]++ *+){1,1000}")
_WRAPPED_LINES = re.compile(r"(?:[^ \n]++(?:(?<![.!?。！？」\"”]) *+\n(?= *+[^ \n]))? *+){1,1000}")
# Starting processes takes seconds, so a corpus of fewer batches than this is tagged here.
_BATCHES_WORTH_PROCESSES = 8
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # A batch is many small tuples, and none is in a cycle.


def tag_documents(
    documents: Iterable[Documents], tagger: Tagger, resources: Resources, copies: int
) -> Iterator[Documents]:
    """The same documents in NFC, with their tokens. Up to `copies` of the model run at once."""
    batches = _whole_passages(documents, _passage_pattern(tagger))
    first = list(islice(batches, _BATCHES_WORTH_PROCESSES))
    if copies == 1 or len(first) < _BATCHES_WORTH_PROCESSES or first[0].is_split:
        yield from _tag_batches(tagger.settings, resources.threads, chain(first, batches))
        return

    # Unlike `multiprocessing`, loky does not run the caller's script again in each process.
    from loky import ProcessPoolExecutor

    processes = ProcessPoolExecutor(
        copies,
        initializer=gc.set_threshold,
        initargs=(_OBJECTS_BETWEEN_COLLECTIONS,),
        env=ONE_THREAD,
    )
    try:
        waiting = replace(resources, threads=copies + 1)  # The extra one keeps a batch in hand.
        yield from waiting.map(
            lambda job: processes.submit(_tag_batch, tagger.settings, job).result(),
            chain(first, batches),
        )
    finally:
        processes.shutdown(kill_workers=True)


def _passage_pattern(tagger: Tagger) -> re.Pattern[str]:
    return _WRAPPED_LINES if tagger.joins_lines else _LINE


def _whole_passages(
    documents: Iterable[Documents], passage: re.Pattern[str]
) -> Iterator[Documents]:
    """Move a batch's last passage to the next batch if its document goes on there."""
    held = b""
    for batch, following in pairwise(chain(documents, [None])):
        assert batch
        if batch.has_tokens:
            yield batch
            continue
        check_utf8(batch)
        text, starts, held = held + batch.text, batch.starts + len(held), b""
        if following and not (len(following.starts) and following.starts[0] == 0):
            # No passage goes on past a blank line or into the next document.
            settled = max(text.rfind(b"\n\n") + 1, *starts[-1:].tolist(), 0)
            last = _plain(text[settled:])
            cut = max((found.start() for found in passage.finditer(last)), default=len(last))
            text = text[:settled] + last[:cut].encode()
            held = last[cut:].encode()
        yield Documents(batch.file, text, starts, batch.rows, batch.fields)


def _plain(text: bytes) -> str:
    """Text in NFC, whose only white space is spaces and line feeds."""
    with_line_feeds = io.StringIO(text.decode(), newline=None).read()
    return _OTHER_SPACE.sub(" ", compose(with_line_feeds))


class _Cut(NamedTuple):
    """A batch, cut into passages. Places count the characters of `text`."""

    batch: Documents
    text: str
    document_starts: I64
    passage_starts: list[int]
    passages: list[str]


def _cut(pattern: re.Pattern[str], batch: Documents) -> _Cut:
    # The first text is the rest of an earlier document, and is often empty.
    edges = [0, *batch.starts.tolist(), len(batch.text)]
    texts = [_plain(batch.text[start:end]) for start, end in pairwise(edges)]
    whole, text_starts = "".join(texts), offsets(np.array([len(text) for text in texts]))
    spans = pairwise(text_starts.tolist())
    found = [passage for span in spans for passage in pattern.finditer(whole, *span)]
    starts = [passage.start() for passage in found]
    passages = [passage[0].rstrip().replace("\n", " ") for passage in found]
    # A blank batch gets an empty passage, or a tagger that reads ahead could pile up such batches.
    return _Cut(batch, whole, text_starts[1:-1], starts or [0], passages or [""])


def _tag_batches(
    settings: TokenSettings, threads: int, batches: Iterable[Documents]
) -> Iterator[Documents]:
    """The tagger gets one stream of passages, so that its threads never wait between batches."""
    tagger = tokenizer_for(settings)
    assert isinstance(tagger, Tagger)
    for has_tokens, group in groupby(batches, lambda batch: batch.has_tokens):
        if has_tokens:
            yield from group
            continue
        ours, taggers = tee(map(partial(_cut, _passage_pattern(tagger)), group))
        tagged = tagger.tag(chain.from_iterable(cut.passages for cut in taggers), threads)
        for cut in ours:
            yield _with_tokens(cut, islice(tagged, len(cut.passages)), tagger)


def _tag_batch(settings: TokenSettings, batch: Documents) -> Documents:
    [tagged] = _tag_batches(settings, 1, [batch])
    return tagged


def _with_tokens(cut: _Cut, passages: Iterable[Passage], tagger: Tagger) -> Documents:
    types: list[bytes] = []
    starts, ends, sizes = array("q"), array("q"), []
    for passage in passages:  # one by one, while its strings are in the processor's cache
        types += types_of(passage.tokens, tagger)
        starts.extend(passage.starts)
        ends.extend(passage.ends)
        sizes.append(len(passage.tokens))
    bases = np.repeat(cut.passage_starts, sizes)
    in_text = [bases + np.array(places, np.int64) for places in (starts, ends)]

    data, documents = cut.text.encode(), len(cut.document_starts)
    places = in_bytes(np.concatenate([cut.document_starts, *in_text]), data)
    token_starts, token_ends = np.split(places[documents:], 2)
    tagged = packed(types, np.maximum.accumulate(token_starts), token_ends)
    return replace(cut.batch, text=data, starts=places[:documents], tagged=tagged)
