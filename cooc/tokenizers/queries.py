"""Reading what a user types (a query or a list's entry) as the corpus was read."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from cooc.base.errors import DataError
from cooc.model.settings import TokenSettings
from cooc.readers.cutting import WHITE_SPACE
from cooc.tokenizers import tokenizer_for
from cooc.tokenizers.protocols import Tagger, Tokenizer, compose


def chunks_of(text: str) -> list[str]:
    return WHITE_SPACE.sub(" ", text).split()


def normalize(text: str, settings: TokenSettings) -> str:
    return tokenizer_for(settings).normalize(text)


def tokenize(
    texts: Sequence[str], settings: TokenSettings, lemma: bool | None = None
) -> list[list[str]]:
    """The words of each text, or their lemmas. `lemma` defaults to the corpus's setting."""
    tokenizer = tokenizer_for(settings)
    lemma = settings.lemma if lemma is None else lemma
    lines = [" ".join(chunks_of(text)) for text in texts]
    if isinstance(tokenizer, Tagger):
        return [
            [
                "_".join(tokenizer.normalize(base if lemma and base else word).split())
                for word, base, *_ in passage.tokens
                if word.strip()
            ]
            for passage in tokenizer.tag(map(compose, lines), 1)
        ]
    _, spaced = tokenizer.tokenize("".join(f"{line}\n" for line in lines))
    words = [line.split() for line in spaced.split("\n")[:-1]]
    if lemma and settings.language:
        from cooc.tokenizers.lemmas import lemmatize

        lemmas = iter(lemmatize([word for line in words for word in line], settings))
        return [[next(lemmas) for _ in line] for line in words]
    return words


def spellings(typed: str, settings: TokenSettings, lemma: bool | None = None) -> Iterator[str]:
    """The single tokens that a typed word may stand for, likeliest first.

    Take the first that the vocabulary has. The later ones cost more, up to loading a tagger.
    """
    tokenizer = tokenizer_for(settings)
    lemma = settings.lemma if lemma is None else lemma
    word = "_".join(chunks_of(tokenizer.normalize(typed)))
    yield word
    yield Tokenizer(settings).normalize(typed)  # as an earlier edition of the rules spelled it
    yield typed  # Lowercasing can give a spelling that NFC would change again.
    yield from tokenizer.retyped(word)
    with suppress(DataError):  # A file can be queried where its tagger is not installed.
        if not lemma:
            yield from tokenizer.stems(word)
        if lemma or settings.phrases or not isinstance(tokenizer, Tagger):
            [tokens] = tokenize([typed], settings, lemma)
            yield "_".join(tokens)
            if lemma and isinstance(tokenizer, Tagger) and "_" not in word:
                yield from tokens[:1]  # `좋았다` is `좋다` and two endings.
