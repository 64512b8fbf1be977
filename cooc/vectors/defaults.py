"""The defaults and limits that `--help` shows. It reads them, so this module imports nothing."""

USUAL_DIMS = 300  # for a corpus of about a million and a half tokens or more
MAX_DIMS = 2000
EXPONENT = 0.25
PLAIN_EXPONENT = 0.5  # for a PPMI file, or a text of a few sentences

ANALOGY_WORDS = 300_000  # as in gensim
