"""Every word's ten nearest, by sparse_dot_topn. Arguments: MATRIX THREADS STEP.

It answers one word in STEP, and prints the seconds of that product last.
"""

import sys
import time

import numpy as np
from scipy.sparse import csr_matrix
from sparse_dot_topn import sp_matmul_topn

from benchmarks.peers.similar import load_units, load_words

if __name__ == "__main__":
    path, threads, step = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    units, words = csr_matrix(load_units(path)), load_words(path)
    queries = np.flatnonzero(np.diff(units.indptr))[::step]
    left, right = units[queries], units.T.tocsr()
    started = time.perf_counter()
    found = sp_matmul_topn(left, right, top_n=11, sort=True, n_threads=threads)
    for query, start, stop in zip(queries, found.indptr, found.indptr[1:], strict=False):
        for rank, cell in enumerate(range(start + 1, stop), 1):  # The first is the word itself.
            print(f"{words[query]}\t{rank}\t{words[found.indices[cell]]}\t{found.data[cell]:.6f}")
    print(time.perf_counter() - started, file=sys.stderr)
