import random
import re

import pytest

import cooc

SWAPPED = ["statement", "string", "function", "attribute", "expression"]


def halves(text, share):
    """Distinct paragraphs, dealt out at random."""
    paragraphs = list(dict.fromkeys(text.lower().split("\n\n")))
    random.Random(0).shuffle(paragraphs)
    cut = int(len(paragraphs) * share)
    return "\n\n".join(paragraphs[:cut]), "\n\n".join(paragraphs[cut:])


def counted(text):
    return cooc.build(lines=[text], tokenizer="words", window=2, boundary="paragraph")


@pytest.mark.parametrize("share", [0.5, 0.3])
def test_five_swapped_words_are_in_the_top_ten(prose_text, share):
    old, new = halves(prose_text, share)
    swaps = dict(zip(SWAPPED, SWAPPED[1:] + SWAPPED[:1], strict=True))
    old, new = counted(old), counted(re.sub(r"\w+", lambda word: swaps.get(word[0], word[0]), new))
    found = cooc.drift(old, new, top=10)
    assert set(SWAPPED) <= {row.word for row in found}
    for space, contexts in [(old, found[0].old), (new, found[0].new)]:
        collocates = cooc.collocates(space, found[0].word, top=1000)
        collocates.sort(key=lambda row: row.count <= max(2, row.expected))
        assert contexts == [row.word for row in collocates[:5]]


def test_nothing_drifts_from_itself(prose):
    assert {row.score for row in cooc.drift(prose, prose)} == {0}


def test_files_that_cannot_be_compared(hello, prose):
    with pytest.raises(cooc.DataError, match="different window="):
        cooc.drift(hello, prose)
    with pytest.raises(cooc.DataError, match="No word occurs"):
        cooc.drift(hello, cooc.build(lines=["nothing shared"]))
