"""From token ids to a matrix: `segments` counts the windows, and `summing` adds subtotals."""
