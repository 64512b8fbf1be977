"""From counts to weights and dense vectors."""
