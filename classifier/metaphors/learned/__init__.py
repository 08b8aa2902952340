"""The `learned` method: a fine-tuned encoder, with clues from the parse and WordNet."""
