"""The options that choose what goes into a picture, and which kinds of picture take them."""

from collections.abc import Iterable

from cooc.base.arguments import StrPath
from cooc.base.errors import UsageError, require_choice, require_range
from cooc.base.records import record
from cooc.base.statistics_choices import MEASURE_NAMES, PLOTS
from cooc.query.attestation import check_min_pairs

_MOST_EDGES = 500
_KINDS_WITH_OPTION = {
    "top": ("map", "network", "heatmap"),
    "min_count": ("map", "network", "heatmap"),
    "min_pairs": ("network", "heatmap"),
    "measure": ("network", "heatmap"),
    "stopwords": ("network", "heatmap"),
    "edges": ("network",),
    "by": ("trend",),
    "where": ("trend",),
    "lemma": ("trend",),
}


@record
class Options:
    """None means that the user did not give one. An option that would be ignored is refused."""

    kind: str
    top: int | None
    min_count: int | None
    min_pairs: float | None
    measure: str | None
    edges: int | None
    stopwords: StrPath | Iterable[str] | None
    by: str | None
    where: str | Iterable[str] | None
    lemma: bool | None

    def __post_init__(self) -> None:
        require_choice("--kind", self.kind, PLOTS)
        for name, kinds in _KINDS_WITH_OPTION.items():
            if getattr(self, name) is not None and self.kind not in kinds:
                option = f"--{name.replace('_', '-')}"
                raise UsageError(
                    f"{option} is for a {' or a '.join(kinds)}, not for a {self.kind}. "
                    f"Give --kind {kinds[0]}."
                )
        check_min_pairs(self.min_pairs)
        if self.top is not None:
            require_range("--top", self.top, 1 if self.kind == "network" else 0)
        if self.min_count is not None:
            require_range("--min-count", self.min_count, 1)
        if self.edges is not None:
            require_range("--edges", self.edges, 1, _MOST_EDGES)
        if self.measure is not None:
            require_choice("--measure", self.measure, MEASURE_NAMES)
