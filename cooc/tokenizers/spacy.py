"""`spacy:MODEL`: the tokens, lemmas and parts of speech of any spaCy pipeline."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from cooc.base.errors import DataError, needs_extra
from cooc.runtime.budget import MIB
from cooc.tokenizers.protocols import Tagger, Token

_UNUSED_COMPONENTS = ["ner", "parser", "senter", "entity_linker", "textcat", "spancat"]
_PASSAGES_AT_ONCE = 32  # spaCy's default of 256 takes several times the memory, and is no faster.


class Spacy(Tagger):
    model_bytes = 400 * MIB  # a small model; one with word vectors takes more

    def tag(self, passages: Sequence[str], threads: int) -> Iterator[list[Token]]:
        pipeline = _pipeline(self.settings.tokenizer.partition(":")[2])
        self._require_components(pipeline)
        # spaCy otherwise remembers every word that it has seen.
        with pipeline.memory_zone():
            tagged = [
                [(t.text, t.lemma_, t.pos_, t.tag_, t.idx, t.idx + len(t)) for t in document]
                for document in pipeline.pipe(passages, batch_size=_PASSAGES_AT_ONCE)
            ]
        return iter(tagged)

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
