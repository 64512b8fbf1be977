"""From documents to a corpus of token ids."""
