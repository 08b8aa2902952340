"""The language work behind Figura: a plain library that knows nothing of the web app."""
