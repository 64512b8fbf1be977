"""The nouns that every step takes and returns: documents, a corpus, a space, their settings."""
