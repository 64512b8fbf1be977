"""What a command says about the file that it made."""

import shlex
import sys
from typing import TYPE_CHECKING

from cooc.base.errors import many
from cooc.cli.messages import Reporter

if TYPE_CHECKING:
    from cooc.model.index import Index
    from cooc.model.space import Space

_LONGEST_EXAMPLE = 1000  # tokens; no textbook counts a longer text by hand
_MOST_REPEATED_ARGUMENTS = 12


def summarize(reporter: Reporter, space: "Space", path: str) -> None:
    corpus, words = space.origin.corpus, many(len(space), "word")
    if space.origin.svd:
        reporter.note(f"{words}, {many(space.origin.svd.dims, 'dimension')}.")
    else:
        cells = many(len(space.rows.data), "cell")
        reporter.note(f"{many(corpus.tokens, 'token')}, {words}, {cells}.")
    if space.kind == "counts":
        _report_dropped(reporter, space)
    reporter.wrote(path)


def summarize_index(reporter: Reporter, index: "Index", path: str) -> None:
    tokens, documents = many(index.token_count, "token"), many(index.document_count, "document")
    reporter.note(f"{tokens} in {documents}. Fields: {', '.join(index.fields)}.")
    reporter.wrote(path)


def _report_dropped(reporter: Reporter, counts: "Space") -> None:
    corpus, settings = counts.origin.corpus, counts.origin.build
    has_lists = settings.vocabulary.stopwords is not None or settings.vocabulary.vocab is not None
    causes = ["Word lists"] * has_lists + ["--pos"] * bool(settings.tokens.pos)
    if causes:
        reporter.note(f"{' and '.join(causes)} dropped {many(corpus.excluded_tokens, 'token')}.")
    if corpus.pruned_words:
        tokens = many(corpus.pruned_tokens, "token")
        reporter.note(f"Pruned {many(corpus.pruned_words, 'word')} ({tokens}).")


def suggest_prose(reporter: Reporter, counts: "Space", path: str) -> None:
    """The textbook's settings keep `love,` apart from `love`, and give poor neighbours."""
    if counts.origin.corpus.tokens > _LONGEST_EXAMPLE:
        typed = sys.argv[2:]
        same = shlex.join(typed) if len(typed) <= _MOST_REPEATED_ARGUMENTS else "..."
        reporter.note(
            "These are the textbook's settings. For real text, better neighbours come from "
            f"`cooc build {same} --preset prose` and then `cooc svd {shlex.quote(path)}`."
        )
