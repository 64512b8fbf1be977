"""gensim. Arguments: a job below, then its own. The seconds of the job itself are printed last."""

import sys
import time

from gensim.models import KeyedVectors, Word2Vec


def train(tokens: str, output: str, threads: str) -> None:
    settings = {"vector_size": 300, "window": 5, "min_count": 5, "epochs": 5}
    Word2Vec(corpus_file=tokens, sg=1, workers=int(threads), **settings).wv.save(output)


def convert(source: str, output: str) -> None:
    """To gensim's own format, which is its fastest to open."""
    KeyedVectors.load_word2vec_format(source, binary=source.endswith(".bin")).save(output)


def pairs(vectors: str, benchmark: str) -> None:
    print(KeyedVectors.load(vectors).evaluate_word_pairs(benchmark)[1].statistic)


def analogies(vectors: str, benchmark: str, words: str) -> None:
    print(KeyedVectors.load(vectors).evaluate_word_analogies(benchmark, int(words))[0])


if __name__ == "__main__":
    job, *arguments = sys.argv[1:]
    started = time.perf_counter()
    globals()[job](*arguments)
    print(time.perf_counter() - started, file=sys.stderr)
