"""`spacy:MODEL`: the tokens, lemmas and parts of speech of any spaCy pipeline."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import lru_cache
from typing import Any

from cooc.base.errors import DataError, needs_extra
from cooc.readers.cutting import in_batches
from cooc.runtime.budget import MIB
from cooc.tokenizers.protocols import Passage, Tagger

_UNUSED_COMPONENTS = ["ner", "parser", "senter", "entity_linker", "textcat", "spancat"]
_PASSAGES_AT_ONCE = 32  # spaCy's default of 256 takes several times the memory, and is no faster.
_CHARACTERS_IN_ZONE = 2**17
_WORDS_REMEMBERED = 30_000


class Spacy(Tagger):
    model_bytes = 400 * MIB  # a small model; one with word vectors takes more

    def tag(self, passages: Iterable[str], threads: int) -> Iterator[Passage]:
        pipeline = _pipeline(self.settings.tokenizer.partition(":")[2])
        self._require_components(pipeline)
        for batch in in_batches(passages, _CHARACTERS_IN_ZONE):
            # Outside a zone, spaCy remembers every word. That pays only for the first, common ones.
            knows_enough = len(pipeline.vocab) > _WORDS_REMEMBERED
            with pipeline.memory_zone() if knows_enough else nullcontext():
                tagged = list(map(_passage, pipeline.pipe(batch, batch_size=_PASSAGES_AT_ONCE)))
            yield from tagged

    def _require_components(self, pipeline: Any) -> None:
        """Without them, every lemma and part of speech would be empty."""
        assigned = {
            attribute
            for name in pipeline.pipe_names
            for attribute in pipeline.get_pipe_meta(name).assigns
        }
        if "attribute_ruler" in pipeline.pipe_names:  # It may assign anything.
            return
        for option, attribute in [("lemma", "token.lemma"), ("pos", "token.pos")]:
            if getattr(self.settings, option) and attribute not in assigned:
                raise DataError(
                    f"{self.settings.tokenizer} has no component that gives what --{option} needs. "
                    "Choose a trained model."
                )


def _passage(document: Any) -> Passage:
    tokens = [(each.text, each.lemma_, each.pos_, each.tag_) for each in document]
    starts, lengths = document.to_array(["IDX", "LENGTH"]).T
    return Passage(tokens, starts.tolist(), (starts + lengths).tolist())


@lru_cache(maxsize=1)
def _pipeline(model: str) -> Any:
    with needs_extra("spacy", f"--tokenizer spacy:{model}"):
        import spacy
    try:
        pipeline = spacy.load(model, exclude=_UNUSED_COMPONENTS)
    except (OSError, ImportError, ValueError) as error:
        raise DataError(
            f"spaCy cannot load the model '{model}': {str(error)[:200]} Give a model's folder, or "
            f"install it with `python -m spacy download {model}`."
        ) from error
    pipeline.max_length = 2**31  # Its limit protects the parser, which is left out.
    return pipeline
