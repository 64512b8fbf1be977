"""The released scanner's output as a `Corpus`. This goes when the new scanner lands."""

from typing import Any

import numpy as np

from cooc.model.corpus import BREAK_BITS, DROPPED, NEW_DOCUMENT, Block, Corpus
from cooc.scan.blocks import read_texts
from cooc.scan.interning import look_up
from cooc.scan.lexicon import Lexicon
from cooc.scan.scanning import scan
from cooc.tokenizers.korean import make_room_for_tokenizer


def scan_sources(sources: Any, settings: Any, resources: Any, matches: Any = None) -> Corpus:
    resources = make_room_for_tokenizer(settings, resources)
    return as_corpus(read_texts(sources, settings, resources), settings, resources)


def as_corpus(texts: Any, settings: Any, resources: Any) -> Corpus:
    lexicon = Lexicon(resources)
    blocks = list(scan(texts, settings, lexicon, resources))[::-1]
    text = lexicon.vocabulary().text
    listed = np.ones(text.count(b"\n"), bool)
    if settings.vocabulary.vocab is not None:
        listed &= look_up(text, settings.vocabulary.vocab.encode(), -1) >= 0
    if settings.vocabulary.stopwords is not None:
        listed &= look_up(text, settings.vocabulary.stopwords.encode(), -1) < 0
    ids = np.where(listed, np.arange(len(listed)), len(listed)).astype(np.uint32) << BREAK_BITS
    types, pending = text + DROPPED + b"\n", False
    while blocks:
        block = blocks.pop()
        is_break = np.append(pending, block < 0)
        tokens = ids[block[block >= 0]] | is_break[:-1][block >= 0] * np.uint32(NEW_DOCUMENT)
        pending = is_break[-1]
        yield Block(tokens, types, None, NEW_DOCUMENT * int(pending))
        types = b""
