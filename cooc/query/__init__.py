"""Questions that a space answers."""
