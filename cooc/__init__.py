"""Count-based word meaning.

>>> import cooc
>>> counts = cooc.build(lines=["You say goodbye and I say hello."])
>>> cooc.similar(cooc.ppmi(counts), "you", top=1)
[Neighbour(query='you', rank=1, word='goodbye', score=0.407861)]
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

# Names load on first use, so that `cooc --help` and each command import only what they need.
_HOMES = {
    "base.errors": ["CoocError", "DataError", "UsageError", "WordError"],
    "count.building": ["build"],
    "count.merging": ["merge"],
    "exporting.exports": ["export"],
    "model.index": ["Index"],
    "model.space": ["Space"],
    "plotting": ["plot"],
    "query.collocation": ["collocates", "compare"],
    "query.drifting": ["drift"],
    "query.evaluation": ["evaluate"],
    "query.explanation": ["explain"],
    "query.similarity": ["analogy", "cosine", "similar", "similar_all"],
    "search.concordance": ["Concordance", "kwic"],
    "search.frequency": ["freq"],
    "search.indexing": ["index"],
    "search.keywords": ["keywords"],
    "search.phrases": ["phrases"],
    "storage.index_file": ["load_index"],
    "storage.loading": ["load"],
    "storage.saving": ["save"],
    "vectors.embedding": ["embed"],
    "vectors.importing": ["import_vectors"],
    "vectors.reduction": ["svd"],
    "vectors.weighting": ["ppmi"],
}
__all__ = [name for names in _HOMES.values() for name in names]

if TYPE_CHECKING:
    from cooc.base.errors import CoocError as CoocError
    from cooc.base.errors import DataError as DataError
    from cooc.base.errors import UsageError as UsageError
    from cooc.base.errors import WordError as WordError
    from cooc.count.building import build as build
    from cooc.count.merging import merge as merge
    from cooc.exporting.exports import export as export
    from cooc.model.index import Index as Index
    from cooc.model.space import Space as Space
    from cooc.plotting import plot as plot
    from cooc.query.collocation import collocates as collocates
    from cooc.query.collocation import compare as compare
    from cooc.query.drifting import drift as drift
    from cooc.query.evaluation import evaluate as evaluate
    from cooc.query.explanation import explain as explain
    from cooc.query.similarity import analogy as analogy
    from cooc.query.similarity import cosine as cosine
    from cooc.query.similarity import similar as similar
    from cooc.query.similarity import similar_all as similar_all
    from cooc.search.concordance import Concordance as Concordance
    from cooc.search.concordance import kwic as kwic
    from cooc.search.frequency import freq as freq
    from cooc.search.indexing import index as index
    from cooc.search.keywords import keywords as keywords
    from cooc.search.phrases import phrases as phrases
    from cooc.storage.index_file import load_index as load_index
    from cooc.storage.loading import load as load
    from cooc.storage.saving import save as save
    from cooc.vectors.embedding import embed as embed
    from cooc.vectors.importing import import_vectors as import_vectors
    from cooc.vectors.reduction import svd as svd
    from cooc.vectors.weighting import ppmi as ppmi
else:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"cooc.{home}"), name)
        raise AttributeError(f"module 'cooc' has no attribute {name!r}")

    def __dir__():
        return __all__
