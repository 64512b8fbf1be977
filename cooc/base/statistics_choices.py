"""The values that options of statistics and pictures take. `--help` reads them without NumPy."""

MEASURE_NAMES = {
    "count": "count",
    "pmi": "PMI",
    "npmi": "NPMI",
    "logdice": "logDice",
    "jaccard": "Jaccard",
    "t-score": "t-score",
    "log-likelihood": "log-likelihood",
}
"""Each value of `--measure`, and how it is written in a legend."""

PLOTS = ("map", "network", "heatmap", "trend")
PLOT_EDGES = 60  # about as many as a printed page has room for
PLOT_DPI = 300  # what journals ask of a raster figure
GRAPH_EDGES = 1000

INDEX_WINDOW = 5  # words on each side, where pairs are counted from an index
