"""Counting from an index. The result is that of the same build from the text."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from cooc.base.arguments import StrPath
from cooc.base.errors import UsageError
from cooc.count.local import count_corpus
from cooc.model.index import Index
from cooc.model.settings import Settings
from cooc.model.space import Space
from cooc.runtime.resources import Resources
from cooc.scan.options import settings_for, with_word_lists
from cooc.scan.pipeline import Pipeline, report_unmatched
from cooc.storage.index_file import load_index
from cooc.storage.opening import kind_of
from cooc.storage.saving import Destination

_INHERITED = ("tokenizer", "language", "keep_case", "lemma", "pos")  # even over a preset
# These were decided when the text was read. A build's --encoding is only that of its word lists.
_SETTLED = (
    "tokenizer", "language", "keep_case", "user_words",
    "input", "text", "documents", "name_fields", "metadata", "exclude", "encoding_errors",
)  # fmt: skip
_MOST_LOOKED_INTO = 2  # Any later index is refused as an archive when it is read.


def index_among(corpus: list[StrPath]) -> Index | None:
    """The index that a corpus argument names, if it names one."""
    paths = [Path(path) for path in corpus[:_MOST_LOOKED_INTO]]
    # Only a regular file may be looked into: a pipe would lose what was read.
    if not any(os.path.isfile(path) and kind_of(path) == "index" for path in paths):
        return None
    if len(paths) > 1:
        raise UsageError("Build from one index at a time, and add the results with `cooc merge`.")
    return load_index(paths[0])


def count_index(
    index: Index, options: dict[str, Any], destination: Destination, resources: Resources
) -> Space:
    from cooc.search.corpus import index_corpus  # A build from text should not wait for it.

    settings = _settings(index, options, resources)
    to_do = settings
    if index.origin.build.tokens.phrases:  # They are joined already.
        to_do = replace(settings, tokens=replace(settings.tokens, phrases=None))
    resources = resources.reserve(index.fixed_bytes, f"The vocabulary of {index.name}")
    pipeline = Pipeline(to_do, resources, from_index=True)
    resources = pipeline.resources
    where = settings.reading.where[len(index.origin.build.reading.where) :]
    words = pipeline.from_index(index_corpus(index, where, resources))
    counts = count_corpus(words, settings, index.origin.corpus.files, destination, resources)
    report_unmatched(pipeline.matched)
    return counts


def _settings(index: Index, options: dict[str, Any], resources: Resources) -> Settings:
    """The index's way of reading, with this build's choices among its documents and words."""
    indexed = index.origin.build
    given = {name: value for name, value in options.items() if value is not None and value != []}
    inherited = {name: getattr(indexed.tokens, name) for name in _INHERITED}
    asked = with_word_lists(settings_for(inherited | given), options, resources)
    ours, theirs = asked.as_saved().as_dict(), indexed.as_dict()
    for name in _SETTLED:
        if name in given and ours[name] != theirs[name]:
            raise UsageError(
                f"{index.name} was read with another --{name.replace('_', '-')}. Leave that option "
                "out, or give it to `cooc index`."
            )

    phrases = asked.tokens.phrases or indexed.tokens.phrases
    joined_alike = (phrases, asked.tokens.lemma) == (indexed.tokens.phrases, indexed.tokens.lemma)
    if indexed.tokens.phrases and (not joined_alike or asked.context.boundary == "line"):
        raise UsageError(
            f"The phrases in {index.name} are joined already, which rules out other --phrases, "
            "another --lemma and --boundary line. Index without phrases, and give them to build."
        )
    tokens = replace(
        indexed.tokens, lemma=asked.tokens.lemma, pos=asked.tokens.pos, phrases=phrases
    )
    reading = replace(indexed.reading, where=indexed.reading.where + asked.reading.where)
    return replace(asked, tokens=tokens, reading=reading)
