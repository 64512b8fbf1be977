"""Running a tagger over documents, a passage at a time and on every core.

A tagger's answer depends on how much text it sees. So passages are cut by the text alone, and
never where a block or a shard happens to end.
"""

import gc
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice, pairwise

import numpy as np

from cooc.base.arrays import offsets
from cooc.model.documents import Documents, Tagged
from cooc.model.settings import TokenSettings
from cooc.readers.cutting import SEPARATORS
from cooc.readers.decoding import check_utf8
from cooc.runtime.blas import ONE_THREAD
from cooc.runtime.resources import Resources
from cooc.scan.places import in_bytes
from cooc.tokenizers import tokenizer_for
from cooc.tokenizers.protocols import Tagger, Token, compose

BATCH_BYTES = 2**16
"""The text that a tagger takes at once: a fraction of a second's work."""

_AS_SPACES = str.maketrans(dict.fromkeys(set(SEPARATORS) - {"\n"}, " "))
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
    tag = partial(_tag_batch, tagger.settings, resources.threads)
    if copies == 1 or len(first) < _BATCHES_WORTH_PROCESSES:
        yield from map(tag, chain(first, batches))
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
            lambda job: processes.submit(tag, job).result(), chain(first, batches)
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
        if batch.tagged:
            yield batch
            continue
        check_utf8(batch)
        text, starts, held = held + batch.text, batch.starts + len(held), b""
        if following and not (len(following.starts) and following.starts[0] == 0):
            last = _plain(text[starts[-1] if len(starts) else 0 :])
            cut = max((found.start() for found in passage.finditer(last)), default=len(last))
            text = text[: starts[-1] if len(starts) else 0] + last[:cut].encode()
            held = last[cut:].encode()
        yield Documents(batch.file, text, starts, batch.rows, batch.fields)


def _plain(text: bytes) -> str:
    """Text in NFC, whose only white space is spaces and line feeds."""
    with_line_feeds = io.StringIO(text.decode(), newline=None).read()
    return compose(with_line_feeds).translate(_AS_SPACES)


def _tag_batch(settings: TokenSettings, threads: int, batch: Documents) -> Documents:
    if batch.tagged:
        return batch
    tagger = tokenizer_for(settings)
    assert isinstance(tagger, Tagger)
    # The first text is the rest of an earlier document, and is often empty.
    edges = [0, *batch.starts.tolist(), len(batch.text)]
    texts = [_plain(batch.text[start:end]) for start, end in pairwise(edges)]
    whole, text_starts = "".join(texts), offsets(np.array([len(text) for text in texts]))
    pattern = _passage_pattern(tagger)
    passages = [
        found
        for start, end in pairwise(text_starts.tolist())
        for found in pattern.finditer(whole, start, end)
    ]

    tokens: list[Token] = []
    sizes = []
    for found in tagger.tag([" ".join(each[0].rstrip().split("\n")) for each in passages], threads):
        tokens += found
        sizes.append(len(found))
    words, lemmas, pos, tags, starts, ends = zip(*tokens, strict=True) if tokens else [()] * 6
    bases = np.repeat(np.array([each.start() for each in passages], np.int64), sizes)

    data = whole.encode()
    places = np.concatenate(
        [text_starts[1:-1], bases + np.array(starts, int), bases + np.array(ends, int)]
    )
    documents, token_starts, token_ends = np.split(
        in_bytes(places, data), [len(batch.starts), len(batch.starts) + len(tokens)]
    )
    tagged = Tagged(words, np.maximum.accumulate(token_starts), token_ends, lemmas, pos, tags)
    return replace(batch, text=data, starts=documents, tagged=tagged)
