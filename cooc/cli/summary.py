"""What a command says about the file that it made."""

from typing import TYPE_CHECKING

from cooc.cli.messages import Reporter

if TYPE_CHECKING:
    from cooc.model.space import Space


def many(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def summarize(reporter: Reporter, space: "Space", path: str) -> None:
    corpus, words = space.origin.corpus, many(len(space), "word")
    if space.origin.svd:
        reporter.note(f"{words}, {many(space.origin.svd.dims, 'dimension')}.")
    else:
        cells = many(len(space.rows.data), "cell")
        reporter.note(f"{many(corpus.tokens, 'token')}, {words}, {cells}.")
    settings = space.origin.build
    if space.kind == "counts" and (settings.vocabulary.stopwords, settings.vocabulary.vocab) != (
        None,
        None,
    ):
        reporter.note(f"Word lists dropped {many(corpus.excluded_tokens, 'token')}.")
    if space.kind == "counts" and corpus.pruned_words:
        tokens = many(corpus.pruned_tokens, "token")
        reporter.note(f"Pruned {many(corpus.pruned_words, 'word')} ({tokens}).")
    reporter.wrote(path)
