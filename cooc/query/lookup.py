"""From words as people type them to rows, or to an error that says why there is none."""

from collections.abc import Callable, Iterable

import numpy as np

from cooc.base.arguments import as_strings
from cooc.base.arrays import I64
from cooc.base.errors import WordError
from cooc.model.settings import TokenSettings
from cooc.model.space import Space
from cooc.model.suggestions import close_spellings
from cooc.tokenizers import tokenizer_for
from cooc.tokenizers.protocols import Tagger
from cooc.tokenizers.queries import chunks_of, spellings, tokenize

Words = str | Iterable[str]
OnError = Callable[[WordError], object] | None
"""Takes the error of each word that cannot be answered. With None, the first is raised."""

_MOST_SUGGESTIONS = 20  # Each costs a pass over the vocabulary, and nobody reads more.
_LONGEST_QUOTED = 100  # characters of a word in a message


def find_ids(space: Space, words: list[str]) -> list[int | None]:
    """The id of each word, or None. Words are read as the corpus was, so `King` finds `king`."""
    ids: list[int | None] = [None] * len(words)
    # Each round tries the next likeliest spelling of the words that are still missing. Later
    # spellings cost more, up to loading a tagger, and many words are found far faster together.
    untried = {
        place: spellings(word, space.origin.build.tokens) for place, word in enumerate(words)
    }
    while untried:
        tried = {place: next(others, None) for place, others in untried.items()}
        asked = {place: spelling for place, spelling in tried.items() if spelling is not None}
        for place, word_id in zip(asked, space.vocabulary.find(list(asked.values())), strict=True):
            ids[place] = word_id
        untried = {place: untried[place] for place in asked if ids[place] is None}
    return ids


def usual_spelling(space: Space, word: str) -> str:
    """How the vocabulary would have the word: `New York` is `new_york`."""
    return next(spellings(word, space.origin.build.tokens))


def resolve(
    space: Space, words: Words, on_error: OnError = None, need_contexts: bool = True
) -> I64:
    """The ids of the words that can be answered."""
    words = as_strings(words)
    return resolve_groups(space, [[word] for word in words], 1, on_error, need_contexts).ravel()


def resolve_groups(
    space: Space,
    groups: Iterable[Iterable[str]],
    size: int,
    on_error: OnError = None,
    need_contexts: bool = True,
) -> I64:
    """A row of ids for each group of `size` words, such as an analogy's, that can be answered."""
    words = [word for group in groups for word in group]
    ids = np.array([-1 if i is None else i for i in find_ids(space, words)], np.int64)
    is_usable = ids >= 0
    if need_contexts:
        is_usable &= space.norms[ids] > 0
    for failures, place in enumerate(np.flatnonzero(~is_usable).tolist()):
        if ids[place] >= 0:
            report(_empty_row(space, words[place]), on_error)
        else:
            report(_unknown(space, words[place], failures < _MOST_SUGGESTIONS), on_error)
    return ids.reshape(-1, size)[is_usable.reshape(-1, size).all(axis=1)]


def report(error: WordError, on_error: OnError) -> None:
    if on_error is None:
        raise error
    on_error(error)


def quoted(word: str) -> str:
    return f"'{word[:_LONGEST_QUOTED]}…'" if len(word) > _LONGEST_QUOTED else f"'{word}'"


def _empty_row(space: Space, word: str) -> WordError:
    if space.kind != "svd":
        return WordError(
            f"{quoted(word)} has no contexts in {space.name}, so there is nothing to go by. Try "
            "more text or a wider --window."
        )
    reason = (
        "the imported file gave it only zeros."
        if space.origin.imported
        else "the dimensions do not describe its contexts. Try more text, more --dims, or the "
        "PPMI file."
    )
    return WordError(f"{quoted(word)} has no vector in {space.name}: {reason}")


def _unknown(space: Space, word: str, suggest: bool) -> WordError:
    sentences = [f"{quoted(word)} is not in the vocabulary of {space.name}."]
    if suggest and (advice := _advice_on_several_words(space, word)):
        sentences.append(advice)
    elif suggest:
        spelling = usual_spelling(space, word)
        if reason := _why_dropped(space, spelling):
            sentences.append(reason)
        if others := close_spellings(space.vocabulary, spelling):
            sentences.append(f"Did you mean {', '.join(others)}?")
        else:
            sentences.append("`cooc vocab` lists its words.")
    return WordError(" ".join(sentences))


def _advice_on_several_words(space: Space, word: str) -> str | None:
    """For a query such as `drawing-room`, which no corpus can have given as one word."""
    settings = space.origin.build.tokens
    tokens = _tokens_of(word, settings)
    if len(tokens) < 2:
        return None
    several = f"It is read as {len(tokens):,} words: {quoted(' '.join(tokens))}."
    if space.origin.imported:
        return f"{several} Ask for one at a time."
    entries = (settings.phrases or "").splitlines()
    if any(tokens == _tokens_of(entry, settings) for entry in entries if tokens[0] in entry):
        return None  # It is a listed phrase, and so is missing as any word may be.
    return (
        f"{several} Ask for one of them, or build with --phrases to count them as one. An index "
        "from `cooc index` gives the frequency and collocates of any run of words."
    )


def _tokens_of(text: str, settings: TokenSettings) -> list[str]:
    """A tagger's model is too costly to load for a message, so there only spaces divide words."""
    if isinstance(tokenizer := tokenizer_for(settings), Tagger):
        return chunks_of(tokenizer.normalize(text))
    return tokenize([text], settings, lemma=False)[0]


def _why_dropped(space: Space, spelling: str) -> str | None:
    """The settings that would have dropped a word, had the corpus held it."""
    kept, corpus = space.origin.build.vocabulary, space.origin.corpus

    def lists(entries: str) -> bool:
        return f"\n{spelling}\n" in f"\n{entries}\n"

    if kept.stopwords is not None and lists(kept.stopwords):
        return "It is in the --stopwords list that the counts were built with."
    if kept.vocab is not None and not lists(kept.vocab):
        return "It is not in the --vocab list that the counts were built with."
    options = []
    if corpus.pruned_words and kept.min_count > 1:
        options.append(f"--min-count {kept.min_count}")
    if corpus.pruned_words and kept.max_vocab is not None:
        options.append(f"--max-vocab {kept.max_vocab}")
    if space.origin.build.tokens.pos:
        options.append("--pos")
    if kept.stopwords is not None and corpus.excluded_tokens and " " in kept.stopwords:
        options.append("--stopwords")  # as one of a listed run of words
    return f"Building with {' or '.join(options)} may have dropped it." if options else None
