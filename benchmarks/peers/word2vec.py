"""gensim. Arguments: a job below, then its own. The seconds of the job itself are printed last."""

import sys
import time

from gensim.models import KeyedVectors, Word2Vec


def train(tokens: str, output: str, threads: str) -> None:
    settings = {"vector_size": 300, "window": 5, "min_count": 5, "epochs": 5}
    Word2Vec(corpus_file=tokens, sg=1, workers=int(threads), **settings).wv.save(output)


def similar(vectors: KeyedVectors) -> None:
    for query in sys.stdin.read().split():
        for rank, (word, score) in enumerate(vectors.most_similar(query, topn=10), 1):
            print(f"{query}\t{rank}\t{word}\t{score:.6f}")


def cosine(vectors: KeyedVectors, a: str, b: str) -> None:
    print(a, b, vectors.similarity(a, b), sep="\t")


def analogy(vectors: KeyedVectors, a: str, b: str, c: str) -> None:
    for rank, (word, score) in enumerate(vectors.most_similar([b, c], [a], topn=5), 1):
        print(rank, word, score, sep="\t")


def export(vectors: KeyedVectors, output: str) -> None:
    vectors.save_word2vec_format(output)


if __name__ == "__main__":
    job, first, *rest = sys.argv[1:]
    subject = first if job == "train" else KeyedVectors.load(first)  # gensim's fastest format
    started = time.perf_counter()
    globals()[job](subject, *rest)
    print(time.perf_counter() - started, file=sys.stderr)
