"""Giving plain words their lemmas from a dictionary, once for each distinct word."""

from dataclasses import replace

from cooc.model.corpus import COLUMN_SEPARATOR, Corpus
from cooc.model.settings import TokenSettings
from cooc.scan.rewrites.columns import as_lines
from cooc.tokenizers.lemmas import lemmatize


def add_lemmas(corpus: Corpus, settings: TokenSettings) -> Corpus:
    for block in corpus:
        # A block's tokens come from one source, and a treebank's own lemmas are better.
        if COLUMN_SEPARATOR not in block.new_types:
            words = block.new_types.decode().split("\n")[:-1]
            lemmas = "\n".join(lemmatize(words, settings)).encode().split(b"\n")
            pairs = zip(block.new_types.split(b"\n")[:-1], lemmas, strict=False)
            block = replace(block, new_types=as_lines(list(map(COLUMN_SEPARATOR.join, pairs))))
        yield block
