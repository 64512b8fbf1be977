from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cooc.scan.interning import Chunks, Interner

_RUNS = ["a", "b", "a" * 7, "a" * 15, "a" * 16]  # Bytes are compared sixteen at a time.
words = st.lists(st.sampled_from(_RUNS), min_size=1, max_size=4).map("".join)


@given(st.lists(words, max_size=30), st.lists(words), st.sampled_from(" \n"))
def test_words_with_the_same_hash_stay_apart(added, others, separator):
    def colliding(words):
        chunks = Chunks.of(separator.join(words).encode())
        return replace(chunks, hashes=np.full_like(chunks.hashes, 2**32 - 1))

    table, ids = Interner(), {word: number for number, word in enumerate(dict.fromkeys(added))}
    assert table.add(colliding(added * 2)).tolist() == [ids[word] for word in added * 2]
    assert table.find(colliding(others)).tolist() == [ids.get(word, -1) for word in others]


def test_ids_survive_the_growth_of_the_table():
    table, text = Interner(), " ".join(f"{n}" * (n % 5 + 1) + "x" for n in range(50_000))
    distinct = {word: number for number, word in enumerate(dict.fromkeys(text.split()))}
    for _ in range(2):
        assert table.add(Chunks.of(text.encode())).tolist() == [distinct[w] for w in text.split()]
