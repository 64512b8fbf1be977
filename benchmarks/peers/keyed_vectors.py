"""gensim's queries and export. Arguments: a job below, a saved KeyedVectors, then the job's own.

The seconds of the job itself are printed last.
"""

import sys
import time

from gensim.models import KeyedVectors


def similar(vectors: KeyedVectors) -> None:
    for query in sys.stdin.read().split():
        for rank, (word, score) in enumerate(vectors.most_similar(query, topn=10), 1):
            print(f"{query}\t{rank}\t{word}\t{score:.6f}")


def cosine(vectors: KeyedVectors, a: str, b: str) -> None:
    print(a, b, vectors.similarity(a, b), sep="\t")


def analogy(vectors: KeyedVectors) -> None:
    for a, b, c in map(str.split, sys.stdin):
        for rank, (word, score) in enumerate(vectors.most_similar([b, c], [a], topn=5), 1):
            print(rank, word, score, sep="\t")


def export(vectors: KeyedVectors, output: str) -> None:
    vectors.save_word2vec_format(output)


if __name__ == "__main__":
    job, path, *arguments = sys.argv[1:]
    vectors = KeyedVectors.load(path)  # gensim's fastest format
    if job in ("similar", "analogy"):
        vectors.fill_norms()  # done once, so it must not be in a time that is scaled up
    started = time.perf_counter()
    globals()[job](vectors, *arguments)
    print(time.perf_counter() - started, file=sys.stderr)
