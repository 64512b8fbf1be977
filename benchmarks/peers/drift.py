"""The usual count-based drift, in SciPy: the cosine distance between a word's two PPMI rows.

Arguments: OLD NEW.
"""

import sys

import numpy as np
from scipy import sparse

from benchmarks.peers.ppmi import ppmi
from benchmarks.peers.similar import load_words

_MIN_COUNT, _TOP = 100, 20


def common_words(path: str) -> dict[str, int]:
    counts = np.load(path)["counts"]
    return {word: row for row, word in enumerate(load_words(path)) if counts[row] >= _MIN_COUNT}


def main(*paths: str) -> None:
    ids = [common_words(path) for path in paths]
    shared = [word for word in ids[0] if word in ids[1]]
    matrices = []
    for path, id_of in zip(paths, ids, strict=True):
        rows = [id_of[word] for word in shared]
        matrices.append(ppmi(sparse.load_npz(path))[rows][:, rows])
    old, new = matrices
    lengths = np.sqrt(old.multiply(old).sum(axis=1) * new.multiply(new).sum(axis=1))
    cosines = old.multiply(new).sum(axis=1) / lengths
    print(*(shared[row] for row in np.argsort(cosines)[:_TOP]), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
