"""The steps from documents to a corpus, for `build` and `index` alike.

documents → tagger → scanner → lemmas → phrases → the words to count
                                                ↘ an index, which can feed the last two steps
"""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from cooc.base.arrays import Mask
from cooc.model.corpus import COLUMN_SEPARATOR, Corpus
from cooc.model.documents import Documents
from cooc.model.settings import Settings
from cooc.readers.reading import kind_of, reading_cost
from cooc.readers.sources import Source
from cooc.runtime.budget import MIB, Scan
from cooc.runtime.resources import Resources
from cooc.scan import tagging
from cooc.scan.rewrites.lemmas import add_lemmas
from cooc.scan.rewrites.phrases import join_phrases
from cooc.scan.rewrites.selection import require_columns, select_words
from cooc.scan.rewrites.wordlists import WordList, word_list_bytes
from cooc.scan.scanner import Wanted, scan
from cooc.tokenizers import tokenizer_for
from cooc.tokenizers.lemmas import dictionary_bytes, languages_with_lemmas
from cooc.tokenizers.protocols import Tagger

_BYTES_PER_TYPE = 80  # in a hash table that has just doubled, beside three copies of its text
_MOST_TABLES = 3  # of types: the scanner's, the phrases' and that of the words to count
_STREAM_GROWTH = 4  # A stream's length is unknown, so the advice allows for this much more of it.
_LEFT_BESIDE_TAGGERS = 256 * MIB  # More copies of a model start only while this much is spare.
log = logging.getLogger(__name__)


class Pipeline:
    """One job's way from documents to tokens.

    Making it sets aside the memory of models and lists. Use its `resources` for the whole job.
    """

    def __init__(
        self,
        settings: Settings,
        resources: Resources,
        sources: Sequence[Source] = (),
        *,
        for_index: bool = False,
        from_index: bool = False,
    ) -> None:
        self._settings = settings
        self._tokenizer = tokenizer_for(settings.tokens)
        self._has_treebanks = any(kind_of(each, settings.reading) == "conllu" for each in sources)
        language = settings.tokens.language
        wants_lemmas = language and (settings.tokens.lemma or for_index)
        self._adds_lemmas = wants_lemmas and language in languages_with_lemmas()
        lists = {
            "--phrases": settings.tokens.phrases,
            "--stopwords": settings.vocabulary.stopwords,
            "--vocab": settings.vocabulary.vocab,
        }

        costs = {
            "the reader": reading_cost(sources, settings.reading),
            "the word lists": sum(map(word_list_bytes, lists.values())),
        }
        if language and self._adds_lemmas:
            costs["the dictionary"] = dictionary_bytes(language)
        # An index is tagged already, but the entries of lists still have to be.
        if isinstance(self._tokenizer, Tagger) and (any(lists.values()) or not from_index):
            costs["the tagger's model"] = self._tokenizer.model_bytes
        purposes = " and ".join(purpose for purpose, cost in costs.items() if cost)
        resources = resources.reserve(sum(costs.values()), f"Together with {purposes}, the job")
        self._copies = 1
        if isinstance(self._tokenizer, Tagger) and not from_index:
            resources = self._with_room_to_tag(self._tokenizer, resources)

        self._progress = resources.progress
        self._read: tuple[int, int | None] = 0, None
        self.resources = replace(resources, progress=self._note_progress)
        self._lists = {
            option: WordList(entries, settings.tokens, settings.context.boundary)
            for option, entries in lists.items()
            if entries is not None
        }

    def _with_room_to_tag(self, tagger: Tagger, resources: Resources) -> Resources:
        fitting = (resources.budget.spare - _LEFT_BESIDE_TAGGERS) // tagger.model_bytes
        if not tagger.has_threads and (copies := min(resources.threads, fitting)) > 1:
            self._copies = copies
            resources = resources.reserve(copies * tagger.model_bytes, "The tagger")
        return replace(resources, most_block_bytes=tagging.BATCH_BYTES)

    def _note_progress(self, stage: str, done: int, total: int | None) -> None:
        self._read = done, total
        self._progress(stage, done, total)

    @property
    def has_runs(self) -> bool:
        """Whether some list has an entry of several tokens, which no cut may lie in."""
        return any(each.reach for each in self._lists.values())

    @property
    def matched(self) -> dict[str, Mask]:
        """For each list's option, which of its entries have matched so far."""
        return {option: each.matched for option, each in self._lists.items()}

    def words(self, documents: Iterable[Documents]) -> Corpus:
        """The corpus to count: its types are plain words."""
        sentences = self.has_runs or self._settings.context.boundary == "sentence"
        corpus = self._with_phrases(self._scan(documents, Wanted(sentences=sentences)))
        # Rules give plain words already, and the commonest jobs have nothing to drop.
        tokens = self._settings.tokens
        is_tagged = self._has_treebanks or isinstance(self._tokenizer, Tagger)
        if is_tagged or tokens.lemma or tokens.pos or self._lists.keys() - {"--phrases"}:
            return self._selected(corpus)
        return corpus

    def for_index(self, documents: Iterable[Documents]) -> Corpus:
        """The corpus with all that is known of each token, and the text as written."""
        corpus = self._scan(documents, Wanted(sentences=True, written=True))
        return require_columns(self._with_phrases(corpus), self._settings.tokens)

    def from_index(self, corpus: Corpus) -> Corpus:
        """`words`, for the corpus that an index holds."""
        return self._selected(self._with_phrases(corpus))

    def _scan(self, documents: Iterable[Documents], wanted: Wanted) -> Corpus:
        if isinstance(self._tokenizer, Tagger):
            documents = tagging.tag_documents(
                documents, self._tokenizer, self.resources, self._copies
            )
        corpus = scan(documents, self._tokenizer, wanted, self.resources)
        if self._adds_lemmas:
            corpus = add_lemmas(corpus, self._settings.tokens)
        return self._within_budget(corpus)

    def _with_phrases(self, corpus: Corpus) -> Corpus:
        if phrases := self._lists.get("--phrases"):
            return join_phrases(corpus, phrases, self._settings.tokens.lemma)
        return corpus

    def _selected(self, corpus: Corpus) -> Corpus:
        lists = self._lists.get("--stopwords"), self._lists.get("--vocab")
        return select_words(corpus, self._settings.tokens, *lists)

    def _within_budget(self, corpus: Corpus) -> Corpus:
        """Refuse a vocabulary that outgrows its share, with a size for the whole input."""
        types = needed = 0
        for block in corpus:
            # Each rewrite has a table of the types too.
            tables = 1 + len(self._lists) + (COLUMN_SEPARATOR in block.new_types)
            new = block.new_type_count
            types += new
            needed += min(tables, _MOST_TABLES) * (_BYTES_PER_TYPE * new + 3 * len(block.new_types))
            if needed > self.resources.share(Scan.WORDS):
                what = f"The vocabulary, which has {types:,} words so far,"
                self.resources.reserve(0, what, (Scan.WORDS, needed * self._growth_to_come()))
            yield block

    def _growth_to_come(self) -> float:
        """At worst, new words keep coming as fast as they have."""
        done, total = self._read
        if not total:
            return _STREAM_GROWTH
        # The reader is some blocks ahead of the scanner, which is taken to have had at least a
        # quarter of what was read. The estimate is rough, so a tenth is added.
        ahead = (3 * self.resources.threads + 1) * self.resources.block_bytes
        return 1.1 * total / max(done - ahead, done / 4, 1)


def report_unmatched(matched: Mapping[str, Mask]) -> None:
    for option, mask in matched.items():
        if unmatched := len(mask) - int(mask.sum()):
            log.info(f"{unmatched:,} of the {len(mask):,} entries in {option} matched nothing.")
