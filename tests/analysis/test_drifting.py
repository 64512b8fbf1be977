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
    found = cooc.drift(
        counted(old), counted(re.sub(r"\w+", lambda m: swaps.get(m[0], m[0]), new)), top=10
    )
    assert set(SWAPPED) <= {row.word for row in found}
    shift = next(row for row in found if row.word == "string")
    assert shift.old == [row.word for row in cooc.collocates(counted(old), "string", top=5)]
    assert shift.new == [
        swaps.get(row.word, row.word) for row in cooc.collocates(counted(new), "statement", top=5)
    ]


def test_nothing_drifts_from_itself(prose):
    assert {row.score for row in cooc.drift(prose, prose)} == {0}


def test_files_that_cannot_be_compared(hello, prose):
    with pytest.raises(cooc.DataError, match="different --window"):
        cooc.drift(hello, prose)
    with pytest.raises(cooc.DataError, match="No word occurs"):
        cooc.drift(hello, cooc.build(lines=["nothing shared"]))
