"""The settings that decide what is counted, by what each governs. Every file records them."""

import codecs
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal, TypeVar

from cooc.base import choices
from cooc.base.errors import DataError, UsageError, require_choice, require_range

Group = TypeVar(
    "Group", "ReadingSettings", "TokenSettings", "VocabularySettings", "ContextSettings"
)

WORD_LISTS = ("stopwords", "vocab", "phrases", "user_words")
"""Lists are kept whole, so that files can be compared: sorted entries, one on each line."""


@dataclass(frozen=True)
class ReadingSettings:
    """Which text is read, and what its documents are."""

    input: str | None = None  # None if each file's extension decides
    text: tuple[str, ...] = ()
    documents: str = "file"
    name_fields: str | None = None
    metadata: str | None = None  # a path while building; a file keeps only its name
    where: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    encoding: str = "utf-8"
    encoding_errors: str = "strict"

    def __post_init__(self) -> None:
        if self.input is not None:
            require_choice("--input", self.input, choices.INPUTS)
        require_choice("--documents", self.documents, choices.DOCUMENTS)
        require_choice("--encoding-errors", self.encoding_errors, choices.ENCODING_ERRORS)


@dataclass(frozen=True)
class TokenSettings:
    """How text becomes words."""

    tokenizer: str = "period"
    rules: int = 1  # the edition of the tokenizer's rules, which rises when its tokens change
    keep_case: bool = False
    language: str | None = None
    lemma: bool = False
    pos: tuple[str, ...] = ()
    phrases: str | None = None
    user_words: str | None = None

    def __post_init__(self) -> None:
        require_range("rules", self.rules, 0, _latest_rules(self.tokenizer))


def _latest_rules(tokenizer: str) -> int:
    name, _, model = tokenizer.partition(":")
    listed = f"{name}:MODEL" if model else tokenizer
    require_choice(
        "--tokenizer", listed if listed in choices.TOKENIZERS else tokenizer, choices.TOKENIZERS
    )
    return choices.TOKENIZERS[listed]


@dataclass(frozen=True)
class VocabularySettings:
    """Which words are kept."""

    min_count: int = 1
    max_vocab: int | None = None
    stopwords: str | None = None
    vocab: str | None = None

    def __post_init__(self) -> None:
        require_range("--min-count", self.min_count, 1)
        if self.max_vocab is not None:
            require_range("--max-vocab", self.max_vocab, 1)


@dataclass(frozen=True)
class ContextSettings:
    """Which words count as being near each other."""

    window: tuple[int, int] | Literal["whole"] = (1, 1)
    weights: str = "flat"
    boundary: str = "file"
    close_gaps: bool = False
    word_order: bool = False

    def __post_init__(self) -> None:
        if self.window != "whole":
            for side in self.window:
                require_range("Each side of --window", side, 0, choices.MAX_WINDOW)
            if not any(self.window):
                raise UsageError("--window must reach at least one word to the left or the right.")
        elif self.weights != "flat" or self.word_order:
            raise UsageError(
                "--window whole takes no --weights or --word-order: a unit is counted as a set."
            )
        require_choice("--weights", self.weights, choices.WEIGHTS)
        require_choice("--boundary", self.boundary, choices.BOUNDARIES)

    @property
    def sides(self) -> tuple[int, int]:
        """How far the window reaches to the left and to the right. A whole unit has no sides."""
        return (0, 0) if self.window == "whole" else self.window

    @property
    def symmetric(self) -> bool:
        return self.sides[0] == self.sides[1]


@dataclass(frozen=True)
class Settings:
    reading: ReadingSettings = field(default_factory=ReadingSettings)
    tokens: TokenSettings = field(default_factory=TokenSettings)
    vocabulary: VocabularySettings = field(default_factory=VocabularySettings)
    context: ContextSettings = field(default_factory=ContextSettings)
    preset: str | None = None

    @classmethod
    def of(cls, **options: Any) -> "Settings":
        """Settings from a user's options. One that is None comes from the preset or defaults."""
        chosen: dict[str, Any] = {
            name: value for name, value in options.items() if value is not None
        }
        if "preset" in chosen:
            require_choice("--preset", chosen["preset"], choices.PRESETS)
            preset = choices.PRESETS[chosen["preset"]]
            if chosen.get("window") == "whole":  # which has no distances
                preset = preset | {"weights": "flat", "word_order": False}
            chosen = preset | chosen
        chosen.setdefault("rules", _latest_rules(chosen.get("tokenizer", "period")))
        chosen["window"] = parse_window(chosen.get("window", 1))
        chosen["encoding"] = codec_name(chosen.get("encoding", "utf-8"))
        return cls.from_dict(chosen)

    def as_saved(self) -> "Settings":
        """A file holds no path, which would tell of the machine that made it."""
        metadata = self.reading.metadata and os.path.basename(self.reading.metadata)
        return replace(self, reading=replace(self.reading, metadata=metadata))

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> "Settings":
        """Exactly these settings, as `as_dict` gave them. No preset is consulted."""
        left: dict[str, Any] = {
            name: tuple(v) if isinstance(v, list) else v for name, v in values.items()
        }

        def take(group: type[Group]) -> Group:
            names = [setting.name for setting in fields(group) if setting.name in left]
            return group(**{name: left.pop(name) for name in names})

        settings = cls(
            take(ReadingSettings),
            take(TokenSettings),
            take(VocabularySettings),
            take(ContextSettings),
            left.pop("preset", None),
        )
        if left:
            raise KeyError(", ".join(left))
        return settings

    def as_dict(self) -> dict[str, Any]:
        """Every setting by its option's name."""
        groups = self.context, self.tokens, self.vocabulary, self.reading
        values = {name: value for group in groups for name, value in asdict(group).items()}
        return values | {"preset": self.preset}

    def require_same(self, other: "Settings", options: Iterable[str], names: str) -> None:
        """Refuse two files, called `names`, whose counts mean different things."""
        ours, theirs = self.as_dict(), other.as_dict()
        for option in options:
            if ours[option] == theirs[option]:
                continue
            if option == "rules":
                raise DataError(
                    f"{names} were built by releases of cooc that cut words, or the entries of "
                    "word lists, differently. Build the older one again."
                )
            values = "" if option in WORD_LISTS else f" ({ours[option]} and {theirs[option]})"
            raise DataError(
                f"{names} were built with different --{option.replace('_', '-')}{values}. "
                "Build them with the same settings."
            )


def with_lists_on_one_line(facts: dict[str, Any]) -> dict[str, Any]:
    """For `info`. Spaces come between the entries, so a run of words is joined: `a new_york`."""
    lists = {name: facts[name] for name in WORD_LISTS if facts.get(name)}
    return facts | {name: text.replace(" ", "_").replace("\n", " ") for name, text in lists.items()}


def parse_window(window: int | tuple[int, int] | str) -> tuple[int, int] | Literal["whole"]:
    if window == "whole":
        return "whole"
    if isinstance(window, str):
        raise UsageError(f"--window must be a number of words, two, or 'whole', not {window!r}.")
    return (window, window) if isinstance(window, int) else window


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)  # also refuses codecs that are not for text, such as base64
    except (LookupError, ValueError):
        raise UsageError(
            f"Unknown --encoding {encoding!r}. Give a Python codec such as cp949, cp1252 or utf-16."
        ) from None
    return codecs.lookup(encoding).name
