"""Finding idioms beside the markers that announce them."""
