"""`build`: from text to counts."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TypedDict, Unpack

from cooc.counting.local import count_here
from cooc.errors import UsageError
from cooc.native.library import load_kernels
from cooc.resources import Progress, Resources
from cooc.settings import Settings
from cooc.space import Space
from cooc.storage.output import StrPath, as_paths
from cooc.storage.saving import Destination
from cooc.text.korean import make_room_for_tokenizer
from cooc.text.reading import read_strings, read_texts
from cooc.text.sources import find_sources, refuse_repeated_streams
from cooc.text.wordlists import WordList, read_word_list


class CountingOptions(TypedDict, total=False):
    """The options of `cooc build`. One left out or None comes from the preset or the defaults."""

    window: int | tuple[int, int] | None
    weights: str | None
    boundary: str | None
    tokenizer: str | None
    keep_case: bool | None
    min_count: int | None
    max_vocab: int | None
    close_gaps: bool | None
    preset: str | None
    encoding: str | None
    encoding_errors: str | None


def build(
    corpus: StrPath | Iterable[StrPath] | None = None,
    *,
    lines: Iterable[str] | None = None,
    stopwords: WordList | None = None,
    vocab: WordList | None = None,
    output: StrPath | None = None,
    force: bool = False,
    scheduler: str | None = None,
    threads: int | None = None,
    memory: int | str = "2G",
    progress: Progress | None = None,
    **options: Unpack[CountingOptions],
) -> Space:
    """Count which words occur near which, in files and folders or in `lines` of text.

    With `output`, the matrix streams to that file and `memory` bounds the whole job. Without it,
    the matrix is returned in memory.
    """
    if (corpus is None) == (lines is None) or (scheduler and corpus is None):
        raise UsageError("Give either a corpus or lines=, and with a scheduler, a corpus.")
    resources = Resources.of(threads, memory, progress)
    settings = Settings.of(**options)
    sources = [] if corpus is None else find_sources(as_paths(corpus))
    list_files = [path for path in (stopwords, vocab) if isinstance(path, str | os.PathLike)]
    everything = sources + find_sources(list_files)
    refuse_repeated_streams(everything)
    inputs = [source.identity for source in everything]
    destination = Destination(output, "counts", inputs, force)
    settings = replace(
        settings,
        stopwords=read_word_list(stopwords, settings),
        vocab=read_word_list(vocab, settings),
    )

    if scheduler:
        from cooc.cluster.coordinator import count_on_cluster

        return count_on_cluster(scheduler, sources, settings, destination, resources)
    resources = make_room_for_tokenizer(settings, resources)
    load_kernels()
    if lines is None:
        texts = read_texts(sources, settings, resources)
    else:
        texts = read_strings([lines] if isinstance(lines, str) else lines, settings, resources)
    return count_here(texts, len(sources), settings, destination, resources)
