"""The nouns that the steps take and return: documents, a corpus, a space, an index, settings."""
