"""Which counts can be added, and which settings are true of their sum."""

from dataclasses import fields, replace
from typing import Any

from cooc.base.errors import DataError
from cooc.model.origin import Origin
from cooc.model.settings import (
    ContextSettings,
    ReadingSettings,
    Settings,
    TokenSettings,
    VocabularySettings,
)

# These change what a count means. The other reading settings only choose which text was read,
# and word order is counted apart from the main matrix.
_MUST_AGREE = [
    *(setting.name for setting in fields(TokenSettings)),
    *(setting.name for setting in fields(ContextSettings) if setting.name != "word_order"),
    "stopwords",
    "vocab",
    "documents",
]
# What the sum says where its shards differ, and None would not do.
_IF_DIFFERENT = {"encoding": "mixed", "encoding_errors": "replace"}


def require_addable(origin: Origin, name: str, first: Settings, first_name: str) -> None:
    origin.require("merge", name, "counts")
    first.require_same(origin.build, _MUST_AGREE, f"{first_name} and {name}")
    if origin.corpus.pruned_words:
        raise DataError(
            f"{name} was pruned by --min-count or --max-vocab, so the counts of "
            f"{origin.corpus.pruned_words:,} words are missing from it. Build it with "
            "--min-count 1 and prune in merge, or build every file on one --vocab list."
        )


def merged_settings(one: Settings, other: Settings, cuts: VocabularySettings) -> Settings:
    """The settings of the sum of two addable shards, when it is pruned by `cuts`."""
    reading = {
        name: _true_of_both(name, getattr(one.reading, name), getattr(other.reading, name))
        for name in (setting.name for setting in fields(ReadingSettings))
    }
    return Settings(
        ReadingSettings(**reading),
        one.tokens,
        replace(one.vocabulary, min_count=cuts.min_count, max_vocab=cuts.max_vocab),
        replace(one.context, word_order=one.context.word_order and other.context.word_order),
        _true_of_both("preset", one.preset, other.preset),
    )


def _true_of_both(name: str, one: Any, other: Any) -> Any:
    """Of `--where a=1 --where b=2` and `--where a=1 --where b=3`, it is `--where a=1`."""
    if one == other:
        return one
    if isinstance(one, tuple):
        return tuple(item for item in one if item in other)
    return _IF_DIFFERENT.get(name)
