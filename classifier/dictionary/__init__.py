"""From occurrences of idioms to a dictionary: lemmas, citation forms, order and files."""
