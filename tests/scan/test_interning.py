from dataclasses import replace

import numpy as np

from cooc.scan.interning import Chunks, Interner


def test_words_with_the_same_hash_stay_apart():
    words = [
        "a" * 30,
        "a" * 15 + "b" + "a" * 14,
        "a" * 29,
        "a" * 31,
        "b" + "a" * 29,
        "a" * 29 + "b",
    ]
    chunks = Chunks.of(" ".join(words * 2).encode())
    colliding = replace(chunks, keys=np.full(len(chunks), 256, np.uint64))
    assert Interner().add(colliding).tolist() == [*range(6), *range(6)]


def test_ids_survive_the_growth_of_the_table():
    table, text = Interner(), " ".join(f"{n}" * (n % 5 + 1) + "x" for n in range(50_000))
    distinct = {word: number for number, word in enumerate(dict.fromkeys(text.split()))}
    for _ in range(2):
        assert table.add(Chunks.of(text.encode())).tolist() == [distinct[w] for w in text.split()]
