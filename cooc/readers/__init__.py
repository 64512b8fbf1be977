"""From files to documents. Each format has a reader of its own."""
