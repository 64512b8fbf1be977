"""gensim's two-word phrases, by NPMI. Arguments: a file of tokens, and the minimum count."""

import sys

from gensim.models.phrases import Phrases
from gensim.models.word2vec import LineSentence

if __name__ == "__main__":
    sentences = LineSentence(sys.argv[1])
    model = Phrases(sentences, min_count=int(sys.argv[2]), threshold=0.5, scoring="npmi")
    for phrase, score in model.export_phrases().items():
        print(phrase.replace("_", " "), score, sep="\t")
