"""What lemmas and taggers cost, and how well the tokenizers agree with treebanks."""

from argparse import Namespace
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import conllu
from xopen import xopen

import cooc as api
from benchmarks.measuring import cooc, heading, peer, race, report, require, row
from cooc.model.settings import Settings
from cooc.runtime.resources import usable_cores
from cooc.tokenizers.queries import normalize, tokenize

# So many bytes keep each tagger busy for ten seconds or more.
_SAMPLE_BYTES = {"korean": 5_000_000, "japanese": 20_000_000, "spacy": 2_000_000}


def run(inputs: Namespace) -> None:
    heading("Words")
    build = "build", inputs.corpus, "--preset", "prose", "-o", "ours.npz"
    lemmas, plain = race(cooc(*build, "--language", "en", "--lemma"), cooc(*build))
    report("`--language en --lemma`", lemmas, "plain words", plain, 1 / 2)

    treebanks = {path.name[:2]: _sentences(path) for path in inputs.treebanks}
    if inputs.korean:
        _beside_tagger("korean", inputs.korean.read_text("utf-8").splitlines())
    if "ja" in treebanks:
        _beside_tagger("japanese", [text for text, _ in treebanks["ja"]])
    if inputs.spacy:
        _beside_tagger(f"spacy:{inputs.spacy}", inputs.corpus.read_text("utf-8").splitlines())

    heading("Agreement with treebanks", "Language", "Tokenizer", "F1 of words", "F1 of lemmas")
    for language, sentences in treebanks.items():
        others = {"ja": ["japanese"], "en": [f"spacy:{inputs.spacy}"] * bool(inputs.spacy)}
        for tokenizer in ["words", *others.get(language, [])]:
            has_lemmas = tokenizer != "words" or language == "en"
            scores = [
                f"{_f1(sentences, tokenizer, language, lemma):.3f}"
                for lemma in (False, True)[: 1 + has_lemmas]
            ]
            row(language, f"`{tokenizer.partition(':')[0]}`", *[*scores, ""][:2])


def _beside_tagger(tokenizer: str, lines: list[str]) -> None:
    name = tokenizer.partition(":")[0]
    line_bytes = len("".join(lines[:1000]).encode()) / len(lines[:1000])
    sample = islice(cycle(lines), int(_SAMPLE_BYTES[name] / line_bytes))
    Path("sample.txt").write_text("\n\n".join(sample), "utf-8")
    ours, theirs = race(
        cooc("build", "sample.txt", "--tokenizer", tokenizer, "--lemma", "-o", "ours.npz"),
        peer("taggers", tokenizer, "sample.txt", usable_cores(), stdout="theirs.txt"),
    )
    # cooc leaves out tokens of white space, and cuts a very long line into passages.
    tokens = api.load("ours.npz").info()["tokens"]
    require(abs(tokens / int(Path("theirs.txt").read_text()) - 1) < 0.01, f"tokens of {name}")
    megabytes = Path("sample.txt").stat().st_size / 1e6
    report(f"`{name}`, {megabytes:.0f} MB", ours, "the tagger alone", theirs, 1 / 1.1)


def _sentences(path: Path) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each sentence's text, and its words with their lemmas."""
    with xopen(path, "rt", encoding="utf-8") as file:
        return [
            (
                sentence.metadata["text"],
                [(word["form"], word["lemma"]) for word in sentence if isinstance(word["id"], int)],
            )
            for sentence in conllu.parse_incr(file)
        ]


def _f1(
    sentences: list[tuple[str, list[tuple[str, str]]]], tokenizer: str, language: str, lemma: bool
) -> float:
    """Each sentence is a bag of words, without its punctuation."""
    settings = Settings.of(tokenizer=tokenizer, language=language).tokens
    shared = total = 0
    found = tokenize([text for text, _ in sentences], settings, lemma)
    for tokens, (_, words) in zip(found, sentences, strict=True):
        ours, theirs = (
            Counter(word for word in bag if any(map(str.isalnum, word)))
            for bag in (tokens, [normalize(word[lemma], settings) for word in words])
        )
        shared, total = shared + (ours & theirs).total(), total + ours.total() + theirs.total()
    return 2 * shared / total
