"""How a space was made: the settings of each step, and what became of the corpus."""

import json
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from cooc.base.errors import DataError
from cooc.model.settings import Settings, TokenSettings

Kind = Literal["counts", "ppmi", "svd"]
_CONTENT_AND_MAKER = {
    "counts": ("counts", "cooc build"),
    "ppmi": ("PPMI weights", "cooc ppmi"),
    "svd": ("SVD vectors", "cooc svd"),
}


class CorpusFacts(NamedTuple):
    files: int
    tokens: int  # including those of dropped words
    excluded_tokens: int  # dropped by --stopwords or --vocab
    pruned_words: int  # dropped by --min-count or --max-vocab
    pruned_tokens: int


class PpmiSettings(NamedTuple):
    smoothing: float
    shift: float


class SvdSettings(NamedTuple):
    dims: int
    exponent: float
    add_contexts: bool
    fitted_words: int | None = None  # the commonest words chose the dimensions; None if all did
    order_weight: float = 0.0  # of the word-order contexts beside the window's
    spelling: float = 0.0  # the weight of what spelling says, beside 1 for what contexts say
    centred: bool = False


class ImportFacts(NamedTuple):
    layout: str  # word2vec, word2vec-binary or glove


@dataclass(frozen=True)
class Origin:
    build: Settings
    corpus: CorpusFacts
    ppmi: PpmiSettings | None = None
    svd: SvdSettings | None = None
    imported: ImportFacts | None = None

    @classmethod
    def of_import(cls, layout: str, dims: int, keep_case: bool) -> "Origin":
        """Another tool's vectors. Nothing is known of their corpus, so words are taken as typed."""
        return cls(
            Settings(tokens=TokenSettings(tokenizer="whitespace", keep_case=keep_case)),
            CorpusFacts(0, 0, 0, 0, 0),
            svd=SvdSettings(dims, 0.0, False),
            imported=ImportFacts(layout),
        )

    @property
    def kind(self) -> Kind:
        return "svd" if self.svd else "ppmi" if self.ppmi else "counts"

    def require(self, purpose: str, name: str, *kinds: Kind) -> None:
        if self.kind not in kinds:
            contents, makers = zip(*(_CONTENT_AND_MAKER[kind] for kind in kinds), strict=True)
            raise DataError(
                f"{purpose} needs {' or '.join(contents)}, but {name} holds "
                f"{_CONTENT_AND_MAKER[self.kind][0]}. Give it a file made by "
                f"`{'` or `'.join(makers)}`."
            )

    def as_dict(self) -> dict[str, Any]:
        steps = {
            "corpus": self.corpus,
            "ppmi": self.ppmi,
            "svd": self.svd,
            "imported": self.imported,
        }
        facts = {name: step and step._asdict() for name, step in steps.items()}
        return {"build": self.build.as_dict()} | facts

    def facts(self) -> dict[str, Any]:
        """Every setting that is known, by name, for `info`."""
        facts: dict[str, Any] = {}
        for step in self.as_dict().values():
            facts |= step or {}
        if self.imported:
            return {name: facts[name] for name in ("dims", "keep_case", "layout")}
        return facts

    def to_json(self) -> str:
        return json.dumps(self.as_dict(), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Origin":
        steps = json.loads(text)
        return cls(
            Settings.from_dict(steps["build"]),
            CorpusFacts(**steps["corpus"]),
            steps["ppmi"] and PpmiSettings(**steps["ppmi"]),
            steps["svd"] and SvdSettings(**steps["svd"]),
            steps.get("imported") and ImportFacts(**steps["imported"]),
        )
