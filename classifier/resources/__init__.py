"""Models and data that are fetched once and kept in the user’s cache folder."""
