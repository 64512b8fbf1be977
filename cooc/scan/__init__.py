"""From documents to a corpus of token ids. `pipeline.py` puts the steps together."""
