"""The `learned` method: candidates on both sides of a marker, ranked with "no idiom"."""
