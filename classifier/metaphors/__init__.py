"""Finding metaphors in English sentences."""
