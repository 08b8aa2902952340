"""WordNet 3.0: read once with NLTK, then looked up in an index."""
