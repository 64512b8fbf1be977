"""From word ids to a matrix: `windows` counts a segment, and `summing` adds partial matrices."""
