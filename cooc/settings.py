"""The settings that decide what is counted. Every file records them."""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cooc.choices import BOUNDARIES, ENCODING_ERRORS, MAX_WINDOW, PRESETS, TOKENIZERS, WEIGHTS
from cooc.errors import DataError, UsageError, require_choice, require_range, whole

WORD_LISTS = ("stopwords", "vocab")


@dataclass(frozen=True)
class Settings:
    window: tuple[int, int] = (1, 1)
    weights: str = "flat"
    boundary: str = "file"
    tokenizer: str = "period"
    keep_case: bool = False
    min_count: int = 1
    max_vocab: int | None = None
    # Word lists are kept whole, sorted and joined by spaces, so that files can be compared.
    stopwords: str | None = None
    vocab: str | None = None
    close_gaps: bool = False
    preset: str | None = None
    encoding: str = "utf-8"
    encoding_errors: str = "strict"

    def __post_init__(self) -> None:
        for side in self.window:
            require_range("Each side of --window", side, 0, MAX_WINDOW)
        if not any(self.window):
            raise UsageError("--window must reach at least one word to the left or the right.")
        require_choice("--weights", self.weights, WEIGHTS)
        require_choice("--boundary", self.boundary, BOUNDARIES)
        require_choice("--tokenizer", self.tokenizer, TOKENIZERS)
        require_choice("--encoding-errors", self.encoding_errors, ENCODING_ERRORS)
        require_range("--min-count", self.min_count, 1)
        if self.max_vocab is not None:
            require_range("--max-vocab", self.max_vocab, 1)

    @classmethod
    def of(cls, **options: Any) -> "Settings":
        """Settings from options. One that is missing or None comes from the preset or defaults."""
        chosen = {name: value for name, value in options.items() if value is not None}
        if "preset" in chosen:
            require_choice("--preset", chosen["preset"], PRESETS)
            chosen = PRESETS[chosen["preset"]] | chosen
        window = chosen.get("window", 1)
        left, right = window if isinstance(window, tuple | list) else (window, window)
        chosen["window"] = whole("--window", left), whole("--window", right)
        for name in chosen.keys() & {"min_count", "max_vocab"}:
            chosen[name] = whole(f"--{name.replace('_', '-')}", chosen[name])
        chosen["encoding"] = _codec_name(str(chosen.get("encoding", "utf-8")))
        return cls(**chosen)

    @property
    def symmetric(self) -> bool:
        return self.window[0] == self.window[1]

    def require_same(self, other: "Settings", fields: Iterable[str], names: str) -> None:
        """Refuse two files, called `names`, whose counts mean different things."""
        for field in fields:
            ours, theirs = getattr(self, field), getattr(other, field)
            if ours != theirs:
                values = "" if field in WORD_LISTS else f" ({ours} and {theirs})"
                raise DataError(
                    f"{names} were built with different --{field.replace('_', '-')}{values}. "
                    "Build them with the same settings."
                )


def _codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)  # also refuses codecs that are not for text, such as base64
    except (LookupError, ValueError):
        raise UsageError(
            f"Unknown --encoding {encoding!r}. Give a Python codec such as cp949, cp1252 or utf-16."
        ) from None
    return codecs.lookup(encoding).name
