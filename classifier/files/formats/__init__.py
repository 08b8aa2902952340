"""One module for each file format. The registries are in reading.py and writing.py."""
