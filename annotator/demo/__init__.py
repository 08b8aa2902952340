"""Two small model-labelled projects to look around in."""
