"""Dense vectors: `reduction` chooses and scales them, and `lanczos` finds them."""
