"""Matches as lines of a concordance: the text around each as it was written, and its document."""

from collections.abc import Iterator, Sequence

import numpy as np

from cooc.base.arrays import I64
from cooc.model.corpus import DOCUMENT
from cooc.model.index import Index
from cooc.model.paged import distinct
from cooc.model.rows import cut_bands
from cooc.readers.cutting import SEPARATORS
from cooc.search.matching import Matches
from cooc.search.spans import read_spans

# A megabyte of dashes can lie between two words. Each column of a line is cut at this length,
# which is 65 bytes for each word of the widest context.
_LONGEST_BYTES = 2**16
_BYTES_AT_ONCE = 2**19
_UNKNOWN_TO_SPLIT = [separator for separator in SEPARATORS if not separator.isspace()]

MARGIN = 6
"""The tokens that must have been read beyond a context, to find where its word or document ends."""


def lines_of(
    index: Index, matches: Matches, width: int, fields: Sequence[str]
) -> Iterator[tuple[str, ...]]:
    """Each match's document, left context, own text, right context, and then its fields."""
    places = _places(index, matches, width)
    for band in cut_bands(places[3] - places[0], _BYTES_AT_ONCE):
        first, start, stop, last = places[:, band]
        starts = np.concatenate([np.maximum(first, start - _LONGEST_BYTES), start, stop])
        stops = np.minimum(np.concatenate([start, stop, last]), starts + _LONGEST_BYTES)
        # The text was checked when it was read. Only a cut can leave half a character.
        texts = list(map(_single_spaced, index.array("text").strings(starts, stops, "ignore")))
        size, documents = len(start), matches.documents[band]
        yield from zip(
            _document_names(index, documents),
            *(texts[at : at + size] for at in range(0, 3 * size, size)),
            *(_values(index, field, documents) for field in fields),
            strict=True,
        )


def _single_spaced(text: str) -> str:
    for separator in _UNKNOWN_TO_SPLIT:
        text = text.replace(separator, " ")
    return " ".join(text.split())


def _places(index: Index, matches: Matches, width: int) -> I64:
    """Four rows of places in the text: where each line starts, its match starts and both end."""
    firsts, lasts = matches.windows((width, width), DOCUMENT)
    if "pos" in index.columns:  # A tagger cuts words up, as Kiwi does 좋았다.
        outer_firsts, outer_lasts = matches.windows((width + MARGIN,) * 2, DOCUMENT)
        firsts = _word_edge(index, matches, firsts, outer_firsts, -1)
        lasts = _word_edge(index, matches, lasts, outer_lasts, 1)
    spots = np.concatenate([firsts, matches.starts, matches.stops - 1, lasts - 1])
    starts, ends = read_spans(index, matches.tokens.positions(spots))
    places = np.concatenate([starts.reshape(4, -1)[:2], ends.reshape(4, -1)[2:]])

    # A context that reaches its document's first or last word takes the punctuation there too.
    tokens, edges = matches.tokens.values, index.array("document_places")
    is_first = tokens[firsts] & DOCUMENT != 0
    is_last = tokens[lasts] & DOCUMENT != 0
    places[0, is_first] = edges.take(matches.documents[is_first])
    places[3, is_last] = edges.take(matches.documents[is_last] + 1)
    # Tokens can overlap, as 보 and 았 do in 봤.
    return np.maximum.accumulate(places, axis=0)


def _word_edge(index: Index, matches: Matches, cuts: I64, limits: I64, step: int) -> I64:
    """Move each cut between two tokens that touch, by steps towards its limit, to the next gap.

    A cut stays if no gap is near, as in text that is written without spaces.
    """
    tried = cuts[:, None] + step * np.arange(MARGIN)
    tried = (np.minimum if step > 0 else np.maximum)(tried, limits[:, None])
    is_edge = matches.tokens.values[tried] & DOCUMENT != 0
    after = matches.tokens.positions(tried[~is_edge])
    starts, ends = read_spans(index, np.append(after, after - 1))
    is_edge[~is_edge] = starts[: len(after)] > ends[len(after) :]
    return tried[np.arange(len(cuts)), is_edge.argmax(axis=1)]


def _document_names(index: Index, documents: I64) -> list[str]:
    files, rows = _values(index, "file", documents), index.array("document_rows").take(documents)
    return [
        f"{file}:{row}" if row else file for file, row in zip(files, rows.tolist(), strict=True)
    ]


def _values(index: Index, field: str, documents: I64) -> list[str]:
    codes = index.field_array(field, "codes").take(documents)
    used = distinct(codes)
    values = dict(zip(used.tolist(), index.field_values(field, used), strict=True))
    return [values[code] for code in codes.tolist()]
