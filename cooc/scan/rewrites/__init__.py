"""Steps from one corpus to another: lemmas, phrases, and the choice of the words to count.

They work on ids, so they serve a corpus from an index as well as one from text.
"""
