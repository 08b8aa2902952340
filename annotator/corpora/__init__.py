"""From a corpus to an index, snippets or a count table."""
