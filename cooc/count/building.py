"""`build`: from text to counts."""

import os
from collections.abc import Iterable
from dataclasses import replace

from cooc.base.arguments import Size, StrPath, as_paths, public
from cooc.base.errors import UsageError
from cooc.count.local import count_here
from cooc.model.settings import Settings
from cooc.model.space import Space
from cooc.readers.sources import find_sources, refuse_repeated_streams
from cooc.runtime.native.library import load_kernels
from cooc.runtime.resources import Progress, Resources
from cooc.scan.blocks import read_strings, read_texts
from cooc.scan.wordlists import WordList, read_word_list
from cooc.storage.saving import Destination
from cooc.tokenizers.korean import make_room_for_tokenizer


@public
def build(
    corpus: StrPath | Iterable[StrPath] | None = None,
    *,
    lines: Iterable[str] | None = None,
    window: int | tuple[int, int] | None = None,
    weights: str | None = None,
    boundary: str | None = None,
    tokenizer: str | None = None,
    keep_case: bool | None = None,
    min_count: Size | None = None,
    max_vocab: Size | None = None,
    close_gaps: bool | None = None,
    preset: str | None = None,
    encoding: str | None = None,
    encoding_errors: str | None = None,
    stopwords: WordList | None = None,
    vocab: WordList | None = None,
    output: StrPath | None = None,
    force: bool = False,
    scheduler: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Space:
    """Count which words occur near which, in files and folders or in `lines` of text.

    With `output`, the matrix streams to that file and `memory` bounds the whole job. Without it,
    the matrix is returned in memory.
    """
    if (corpus is None) == (lines is None) or (scheduler and corpus is None):
        raise UsageError("Give either a corpus or lines=, and with a scheduler, a corpus.")
    resources = Resources.of(threads, memory, progress)
    settings = Settings.of(
        window=window,
        weights=weights,
        boundary=boundary,
        tokenizer=tokenizer,
        keep_case=keep_case,
        min_count=min_count,
        max_vocab=max_vocab,
        close_gaps=close_gaps,
        preset=preset,
        encoding=encoding,
        encoding_errors=encoding_errors,
    )
    sources = [] if corpus is None else find_sources(as_paths(corpus))
    list_files = [path for path in (stopwords, vocab) if isinstance(path, str | os.PathLike)]
    everything = sources + find_sources(list_files)
    refuse_repeated_streams(everything)
    inputs = [source.identity for source in everything]
    destination = Destination(output, "counts", inputs, force)
    settings = replace(
        settings,
        vocabulary=replace(
            settings.vocabulary,
            stopwords=read_word_list(stopwords, settings),
            vocab=read_word_list(vocab, settings),
        ),
    )

    if scheduler:
        from cooc.count.cluster.coordinator import count_on_cluster

        return count_on_cluster(scheduler, sources, settings, destination, resources)
    resources = make_room_for_tokenizer(settings, resources)
    load_kernels()
    if lines is None:
        texts = read_texts(sources, settings, resources)
    else:
        texts = read_strings([lines] if isinstance(lines, str) else lines, settings, resources)
    return count_here(texts, len(sources), settings, destination, resources)
