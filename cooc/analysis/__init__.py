"""Questions put to a space. Each answer is a list of named tuples, a row of a table each."""
