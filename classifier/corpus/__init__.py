"""Large text collections: reading them, indexing them and asking them questions."""
