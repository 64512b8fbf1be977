"""What a word is.

Each tokenizer is a module and a class of its name, which follows a protocol in `protocols.py`, and
an entry in `choices.TOKENIZERS`.
"""

from functools import lru_cache
from importlib import import_module

from cooc.model.settings import TokenSettings
from cooc.tokenizers.protocols import Rules, Tagger


@lru_cache(maxsize=2)
def tokenizer_for(settings: TokenSettings) -> Rules | Tagger:
    """The tokenizer that some settings name. A model is loaded only when it is first used."""
    name = settings.tokenizer.partition(":")[0]
    return getattr(import_module(f"{__name__}.{name}"), name.capitalize())(settings)
