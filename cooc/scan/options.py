"""What `build` and `index` are given, as the settings and the text of a job."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cooc.base.annotations import TEXT_IS_NO_CORPUS
from cooc.base.arguments import Strings, StrPath, as_paths, as_strings
from cooc.base.choices import PARTS_OF_SPEECH
from cooc.base.errors import DataError, UsageError, many, os_errors_as, require_choice
from cooc.model.documents import Documents
from cooc.model.settings import WORD_LISTS, ReadingSettings, Settings, TokenSettings
from cooc.readers.reading import read_documents, read_lines, read_sources, read_table
from cooc.readers.sources import STDIN, Source, find_sources, named_source, refuse_repeated_streams
from cooc.runtime.resources import Resources
from cooc.scan.rewrites.wordlists import read_word_list
from cooc.storage.opening import repeats_among
from cooc.tokenizers import tokenizer_for

Corpora = StrPath | Iterable[StrPath]
DocumentsArgument = str | Iterable[str | Iterable[str]]
_LIST_READING_COST = 40  # bytes for each byte of a list's file, while it is Python strings
_LONGEST_QUOTED = 200  # characters of a path that may really be a whole text
log = logging.getLogger(__name__)


def setting_options(arguments: dict[str, Any]) -> dict[str, Any]:
    """Those of a public function's arguments that decide what is counted.

    The path of a word list becomes a `Source`.
    """
    options = {name: arguments[name] for name in Settings().as_dict() if name in arguments}
    for name in WORD_LISTS:
        if isinstance(options.get(name), str | os.PathLike):
            options[name] = named_source(options[name])
    return options


def settings_for(options: dict[str, Any]) -> Settings:
    """The settings that some keyword arguments ask for, apart from their word lists."""
    chosen = {name: value for name, value in options.items() if name not in WORD_LISTS}
    if not isinstance(chosen.get("documents"), str):  # It is then the text itself.
        chosen["documents"] = None
    for name in ("text", "where", "exclude"):
        chosen[name] = tuple(as_strings(chosen.get(name))) or None
    chosen["pos"] = parts_of_speech(chosen.get("pos")) or None
    if chosen.get("language"):
        chosen["language"] = _language_code(chosen["language"])
    if chosen.get("metadata"):
        chosen["metadata"] = os.fspath(chosen["metadata"])
    settings = Settings.of(**chosen)

    tokenizer = tokenizer_for(settings.tokens)
    for name, owner in [("language", "words"), ("user_words", "korean")]:
        if options.get(name) is not None and name not in tokenizer.options:
            raise UsageError(
                f"--{name.replace('_', '-')} is for --tokenizer {owner}, and this job's tokenizer "
                f"is {settings.tokens.tokenizer}."
            )
    return settings


def with_word_lists(settings: Settings, options: dict[str, Any], resources: Resources) -> Settings:
    """The same settings, with the lists that the options name read into them."""
    for source in _list_files(options):
        resources.reserve(_LIST_READING_COST * (source.size or 0), f"The list {source.name}")

    def read(name: str, tokens: TokenSettings, has_phrases: bool = False) -> str | None:
        return read_word_list(options.get(name), tokens, settings.reading.encoding, has_phrases)

    tokens = settings.tokens
    return replace(
        settings,
        tokens=replace(
            tokens,
            phrases=read("phrases", tokens, has_phrases=True),
            user_words=read("user_words", tokens),
        ),
        vocabulary=replace(
            settings.vocabulary, stopwords=read("stopwords", tokens), vocab=read("vocab", tokens)
        ),
    )


def other_inputs(options: dict[str, Any]) -> list[str | int]:
    """The files besides the corpus that a job reads, and so must not be its output."""
    return [source.identity for source in _other_sources(options)]


def _other_sources(options: dict[str, Any]) -> list[Source]:
    metadata = options.get("metadata")
    return _list_files(options) + ([named_source(metadata)] if metadata else [])


def _list_files(options: dict[str, Any]) -> list[Source]:
    return [value for value in map(options.get, WORD_LISTS) if isinstance(value, Source)]


def parts_of_speech(tags: Strings | None) -> tuple[str, ...]:
    """("ADJ", "NOUN") for "noun, adj" or ["NOUN", "ADJ"]."""
    chosen = set(" ".join(as_strings(tags)).upper().replace(",", " ").split())
    for tag in chosen:
        require_choice("Each of --pos", tag, PARTS_OF_SPEECH)
    return tuple(sorted(chosen))


def _language_code(language: str) -> str:
    """`pt` for `pt-BR` or `pt_BR`."""
    code = language.lower().replace("_", "-").partition("-")[0]
    if not (code.isascii() and code.isalpha() and 2 <= len(code) <= 3):
        raise UsageError(f"--language must be a code such as en, fr or tr, not {language!r}.")
    return code


def _require_existing(path: StrPath) -> None:
    """A string that names no file is often the text itself."""
    if not isinstance(path, str) or path == STDIN:
        return
    shown = path if len(path) <= _LONGEST_QUOTED else f"{path[:_LONGEST_QUOTED]}…"
    try:
        with os_errors_as(f"Cannot read {shown}", "Check the path and its permissions."):
            os.stat(path)
    except DataError as error:
        error.advice_in_python = TEXT_IS_NO_CORPUS
        raise


@dataclass
class Text:
    """The text of a job: files, or what a Python caller handed over."""

    sources: list[Source]
    skipped: int
    inputs: list[str | int]  # every file that is read, and so must not be the output
    _reader: Callable[[ReadingSettings, Resources, bool], Iterator[Documents]]
    _documents: int = 0

    @classmethod
    def of(
        cls,
        corpus: Corpora | None,
        lines: Strings | None,
        table: Any,
        options: dict[str, Any],
        reading: ReadingSettings,
    ) -> "Text":
        documents = None if isinstance(options["documents"], str) else options["documents"]
        if sum(given is not None for given in (corpus, lines, documents, table)) != 1:
            raise UsageError("Give exactly one of a corpus, lines=, documents= and table=.")
        others = _other_sources(options)
        besides = [source.path for source in others]
        paths = as_paths(corpus or [])
        for path in paths:
            _require_existing(path)
        found = find_sources(paths, reading.exclude, besides)
        everything = found.sources + others
        refuse_repeated_streams(everything)
        files = (source.path for source in found.sources if source.size is not None)
        if len(paths) > 1 and (warning := repeats_among(files)):
            log.warning(warning)
        reader = partial(read_sources, found.sources)
        if lines is not None:
            reader = partial(read_lines, [lines] if isinstance(lines, str) else lines)
        elif documents is not None:
            reader = partial(read_documents, documents)
        elif table is not None:
            reader = partial(read_table, table)
        return cls(found.sources, found.skipped, [each.identity for each in everything], reader)

    def read(
        self, reading: ReadingSettings, resources: Resources, with_fields: bool
    ) -> Iterator[Documents]:
        for batch in self._reader(reading, resources, with_fields):
            self._documents += len(batch.starts)
            yield batch

    def report(self) -> None:
        """Say what was read, unless that was plainly the one file that the user named."""
        files = len(self.sources)
        if files > 1 or self.skipped or self._documents > 1:
            read = many(files, "file")
            if self._documents not in (0, files):
                read = f"{many(self._documents, 'document')} from {read}"
            log.info(f"Read {read}" + (f", and skipped {self.skipped:,}." if self.skipped else "."))
