"""The index: saving it, and the questions that it answers."""
