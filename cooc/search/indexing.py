"""`index`: reading a corpus once, for any question later."""

from typing import Any

from cooc.base.arguments import Strings, StrPath, public
from cooc.model.index import Index
from cooc.runtime.native.library import load_kernels
from cooc.runtime.resources import Progress, Resources
from cooc.scan.options import (
    Corpora,
    DocumentsArgument,
    Text,
    setting_options,
    settings_for,
    with_word_lists,
)
from cooc.scan.pipeline import Pipeline, report_unmatched
from cooc.scan.rewrites.wordlists import Entries
from cooc.search.saving import save_index
from cooc.storage.opening import kind_of
from cooc.storage.output import Output


@public
def index(
    corpus: Corpora | None = None,
    output: StrPath = "corpus.npz",
    *,
    lines: Strings | None = None,
    documents: DocumentsArgument | None = None,
    table: Any = None,
    tokenizer: str | None = None,
    language: str | None = None,
    keep_case: bool | None = None,
    lemma: bool | None = None,
    pos: Strings | None = None,
    phrases: Entries | None = None,
    user_words: Entries | None = None,
    input: str | None = None,
    text: Strings | None = None,
    name_fields: str | None = None,
    metadata: StrPath | None = None,
    where: Strings | None = None,
    exclude: Strings | None = None,
    encoding: str | None = None,
    encoding_errors: str | None = None,
    force: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Index:
    """Save a corpus's tokens, text and fields in a file that answers searches at once.

    The parameters are those of `build`, with these differences:

    Args:
        output: The file to write. An index always lives in a file, and holds the whole text.
        tokenizer: By default "words".
        lemma: Whether queries and builds use lemmas by default. Any lemmas are saved in any case.
        pos: The parts of speech that word lists and builds keep by default.
        force: Whether `output` may replace a file that is not an index.
    """
    options = setting_options(locals()) | {"tokenizer": tokenizer or "words"}
    resources = Resources.of(threads, memory, progress)
    settings = settings_for(options)
    given = Text.of(corpus, lines, table, options, settings.reading)
    target = Output(output, given.inputs, force, lambda old: kind_of(old) == "index")
    settings = with_word_lists(settings, options, resources)
    load_kernels()

    pipeline = Pipeline(settings, resources, given.sources, for_index=True)
    resources = pipeline.resources
    blocks = pipeline.for_index(given.read(settings.reading, resources, with_fields=True))
    saved = save_index(blocks, settings.as_saved(), len(given.sources), target, resources)
    report_unmatched(pipeline.matched)
    given.report()
    return saved
