"""The values that options take. `--help` reads them, so this module imports no library."""

from typing import Any

INPUTS = (
    "text", "csv", "tsv", "jsonl", "json", "parquet", "xlsx",
    "conllu", "html", "xml", "docx", "pdf",
)  # fmt: skip
DOCUMENTS = ("file", "line")
WEIGHTS = ("flat", "linear", "harmonic")
BOUNDARIES = ("file", "paragraph", "sentence", "line")
TOKENIZERS = {
    "period": 1,
    "words": 2,
    "whitespace": 1,
    "korean": 1,
    "japanese": 1,
    "spacy:MODEL": 1,
}
"""Each with the edition of its rules. Raise that whenever its tokens change, so that `merge` does
not mix old files with new."""
TAGGED_SOURCES = "--tokenizer korean, japanese or spacy:MODEL, or from CoNLL-U files"
"""Where lemmas and parts of speech come from, as messages say it."""
PARTS_OF_SPEECH = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
SORTS = ("position", "left", "right")
ENCODING_ERRORS = ("strict", "replace")
COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
EXPORTS = ("word2vec", "word2vec-binary", "glove", "pairs", "graphml")

PRESETS: dict[str, dict[str, Any]] = {
    "prose": {
        "tokenizer": "words",
        "window": 10,
        "weights": "harmonic",
        "boundary": "paragraph",
        "min_count": 5,
        "word_order": True,
    }
}


MAX_WINDOW = 1000
