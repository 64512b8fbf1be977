"""The values that options take. `--help` reads them, so this module imports no library."""

from typing import Any

INPUTS = (
    "text", "csv", "tsv", "jsonl", "json", "parquet", "xlsx",
    "conllu", "html", "xml", "docx", "pdf",
)  # fmt: skip
DOCUMENTS = ("file", "line")
WEIGHTS = ("flat", "linear", "harmonic")
BOUNDARIES = ("file", "paragraph", "line")
TOKENIZERS = ("period", "words", "whitespace", "korean")
ENCODING_ERRORS = ("strict", "replace")
MEASURES = ("count", "pmi", "npmi", "logdice", "t-score", "log-likelihood")
EXPORTS = ("word2vec", "word2vec-binary", "glove", "pairs", "graphml")
PLOTS = ("map", "network", "heatmap")

PRESETS: dict[str, dict[str, Any]] = {
    "prose": {
        "tokenizer": "words",
        "window": 10,
        "weights": "harmonic",
        "boundary": "paragraph",
        "min_count": 5,
    }
}

SVD_DIMS = 300
SVD_EXPONENT = 0.5
SVD_SMOOTHING = 0.9

ANALOGY_WORDS = 300_000  # as in gensim
GRAPH_EDGES = 1000

MAX_WINDOW = 1000
MAX_DIMS = 2000
