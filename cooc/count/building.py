"""`build`: from text, or from an index, to counts."""

from typing import Any

from cooc.base.arguments import Size, Strings, StrPath, as_paths, public
from cooc.base.errors import UsageError
from cooc.count.from_index import count_index, index_among
from cooc.count.local import count_corpus
from cooc.model.index import Index
from cooc.model.space import Space
from cooc.runtime.native.library import load_kernels
from cooc.runtime.resources import Progress, Resources
from cooc.scan.options import (
    Corpora,
    DocumentsArgument,
    Text,
    other_inputs,
    setting_options,
    settings_for,
    with_word_lists,
)
from cooc.scan.pipeline import Pipeline, report_unmatched
from cooc.scan.rewrites.wordlists import Entries
from cooc.storage.saving import Destination


@public
def build(
    corpus: Corpora | Index | None = None,
    *,
    lines: Strings | None = None,
    documents: DocumentsArgument | None = None,
    table: Any = None,
    preset: str | None = None,
    window: int | tuple[int, int] | str | None = None,
    weights: str | None = None,
    boundary: str | None = None,
    close_gaps: bool | None = None,
    word_order: bool | None = None,
    tokenizer: str | None = None,
    language: str | None = None,
    keep_case: bool | None = None,
    lemma: bool | None = None,
    pos: Strings | None = None,
    phrases: Entries | None = None,
    user_words: Entries | None = None,
    min_count: Size | None = None,
    max_vocab: Size | None = None,
    stopwords: Entries | None = None,
    vocab: Entries | None = None,
    input: str | None = None,
    text: Strings | None = None,
    name_fields: str | None = None,
    metadata: StrPath | None = None,
    where: Strings | None = None,
    exclude: Strings | None = None,
    encoding: str | None = None,
    encoding_errors: str | None = None,
    output: StrPath | None = None,
    force: bool = False,
    scheduler: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Space:
    """Count which words occur near which.

    Give one of `corpus`, `lines`, `documents` and `table`. A setting that is left out comes from
    the preset, or else is the textbook's. A word list is a file's path, or the entries themselves.

    Args:
        corpus: Files and folders, or one index.
        lines: Strings that are the lines of one document.
        documents: Strings or lists of tokens, each a document of its own. Beside `corpus`, it says
            what a document of a plain file is: "file" (the default) or "line".
        table: A pandas, Polars or Arrow table, whose rows are documents.
        preset: "prose", for good neighbours on ordinary text.
        window: The words counted on each side (1), `(left, right)`, or "whole" for every word of
            the same unit.
        weights: What a word adds at a distance: "flat" (the default), "linear" or "harmonic".
        boundary: What no window crosses: "file" (the default), "paragraph", "sentence" or "line".
        close_gaps: Whether dropped words give up their positions.
        word_order: Whether to count the next two words apart as well, which `svd` then uses.
        tokenizer: "period" (the default), "words", "whitespace", "korean", "japanese" or
            "spacy:MODEL".
        language: A code such as "fr", for the casing, elision and lemmas of "words".
        keep_case: Whether to leave capitals as they are.
        lemma: Whether to count dictionary forms.
        pos: The parts of speech to keep, such as "NOUN,PROPN".
        phrases: A list of runs of words, each of which becomes one token.
        user_words: A list of words that "korean" keeps whole.
        min_count: Words seen fewer times are dropped.
        max_vocab: Only so many of the commonest words are kept.
        stopwords: A list of words to drop.
        vocab: A list of the only words to keep.
        input: The files' format, such as "csv". By default each file's extension decides.
        text: The column or columns of a table that hold its text.
        name_fields: A pattern for fields in file names, such as "{author}_{year}.txt".
        metadata: A table of fields, with a `file` column.
        where: Conditions that a document must meet, such as "rating<=4".
        exclude: Patterns for the files in a folder to skip, such as "*.log".
        encoding: That of the corpus and the word lists ("utf-8").
        encoding_errors: "strict" (the default) refuses undecodable bytes, and "replace" goes on.
        output: A file to stream the matrix to. Without it, the matrix is held in memory, which
            `memory` does not count.
        force: Whether `output` may replace a file that is not counts.
        scheduler: The address of a Dask cluster to count on.
        threads: How many to use. By default, one for each core.
        memory: The most to use, in bytes or as a size such as "600M". By default 2G.
        progress: Called with a stage's name, the work done, and the total or None.
    """
    options = setting_options(locals())
    resources = Resources.of(threads, memory, progress)
    if corpus is not None and not isinstance(corpus, Index):
        paths = as_paths(corpus)
        corpus = index_among(paths) or paths
    if isinstance(corpus, Index):
        if scheduler or lines is not None or table is not None:
            raise UsageError("An index is counted by itself, and on this machine.")
        destination = Destination(output, "counts", [corpus.path, *other_inputs(options)], force)
        load_kernels()
        return count_index(corpus, options, destination, resources)

    settings = settings_for(options)
    given = Text.of(corpus, lines, table, options, settings.reading)
    if scheduler and corpus is None:
        raise UsageError("With a scheduler, give a corpus of files that its workers can read.")
    destination = Destination(output, "counts", given.inputs, force)
    settings = with_word_lists(settings, options, resources)
    load_kernels()

    if scheduler:
        from cooc.count.cluster.coordinator import count_on_cluster

        counts = count_on_cluster(scheduler, given.sources, settings, destination, resources)
    else:
        pipeline = Pipeline(settings, resources, given.sources)
        resources = pipeline.resources
        words = pipeline.words(given.read(settings.reading, resources, with_fields=False))
        files = len(given.sources)
        counts = count_corpus(words, settings.as_saved(), files, destination, resources)
        report_unmatched(pipeline.matched)
    given.report()
    return counts
