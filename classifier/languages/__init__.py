"""What Figura knows of each language: markers, word lists, sentences and lemmas."""
