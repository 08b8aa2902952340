"""From reviewed snippets to a dictionary. Only its jobs load a language model."""
