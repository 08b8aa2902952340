"""From a file or a corpus to items."""
