"""Count-based word meaning.

>>> import cooc
>>> counts = cooc.build(lines=["You say goodbye and I say hello."])
>>> cooc.similar(cooc.ppmi(counts), "you", top=1)
[Neighbour(query='you', rank=1, word='goodbye', score=0.407861)]
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Names load on first use, so that `cooc --help` and each command import only what they need.
_HOMES = {
    "analysis.collocation": ["collocates", "compare"],
    "analysis.drifting": ["drift"],
    "analysis.evaluation": ["evaluate"],
    "analysis.explanation": ["explain"],
    "analysis.similarity": ["analogy", "cosine", "similar", "similar_all"],
    "building": ["build"],
    "counting.merging": ["merge"],
    "errors": ["CoocError", "DataError", "UsageError", "WordError"],
    "exporting": ["export"],
    "plotting": ["plot"],
    "space": ["Space"],
    "storage.loading": ["load"],
    "storage.saving": ["save"],
    "vectors.reduction": ["svd"],
    "weighting": ["ppmi"],
}
__all__ = [name for names in _HOMES.values() for name in names]

if TYPE_CHECKING:
    from cooc.analysis.collocation import collocates as collocates
    from cooc.analysis.collocation import compare as compare
    from cooc.analysis.drifting import drift as drift
    from cooc.analysis.evaluation import evaluate as evaluate
    from cooc.analysis.explanation import explain as explain
    from cooc.analysis.similarity import analogy as analogy
    from cooc.analysis.similarity import cosine as cosine
    from cooc.analysis.similarity import similar as similar
    from cooc.analysis.similarity import similar_all as similar_all
    from cooc.building import build as build
    from cooc.counting.merging import merge as merge
    from cooc.errors import CoocError as CoocError
    from cooc.errors import DataError as DataError
    from cooc.errors import UsageError as UsageError
    from cooc.errors import WordError as WordError
    from cooc.exporting import export as export
    from cooc.plotting import plot as plot
    from cooc.space import Space as Space
    from cooc.storage.loading import load as load
    from cooc.storage.saving import save as save
    from cooc.vectors.reduction import svd as svd
    from cooc.weighting import ppmi as ppmi
else:

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"cooc.{home}"), name)
        raise AttributeError(f"module 'cooc' has no attribute {name!r}")

    def __dir__():
        return __all__
