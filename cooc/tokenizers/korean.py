"""Korean morphemes. Kiwi needs a word's sentence, so it spaces out the text before the scan."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from cooc.base.errors import needs_extra
from cooc.model.settings import Settings
from cooc.runtime.budget import MIB
from cooc.runtime.resources import Resources
from cooc.tokenizers.rules import normalize, split

PIECE_BYTES = 2**16
_MODEL_BYTES = 380 * MIB
# A long line is analysed in passages, counted from its start so that blocks cannot matter.
_PASSAGE_CHUNKS = 1000


def make_room_for_tokenizer(settings: Settings, resources: Resources) -> Resources:
    if settings.tokens.tokenizer != "korean":
        return resources
    return resources.reserve(_MODEL_BYTES, "Kiwi's model")


@lru_cache(maxsize=1)
def _kiwi(threads: int) -> Any:
    with needs_extra("korean", "--tokenizer korean"):
        from kiwipiepy import Kiwi
    return Kiwi(num_workers=threads, load_multi_dict=False)  # no entries with spaces in them


def space_morphemes(pieces: Iterable[bytes], settings: Settings, threads: int) -> Iterator[bytes]:
    """Put spaces between morphemes, in pieces that end between words and have only LF line ends."""
    endings: list[str] = []

    def texts() -> Iterator[str]:
        for chunks, ending in _passages(pieces):
            endings.append(ending)
            yield normalize(" ".join(chunks), settings)

    for morphemes in _kiwi(threads).tokenize(texts()):
        yield (" ".join(morpheme.form for morpheme in morphemes) + endings.pop(0)).encode()


def _passages(pieces: Iterable[bytes]) -> Iterator[tuple[list[str], str]]:
    chunks: list[str] = []
    for piece in pieces:
        for number, line in enumerate(piece.decode(errors="replace").split("\n")):
            if number:
                yield chunks, "\n"
                chunks = []
            chunks += split(line)
            while len(chunks) > _PASSAGE_CHUNKS:
                yield chunks[:_PASSAGE_CHUNKS], " "
                del chunks[:_PASSAGE_CHUNKS]
    yield chunks, ""
