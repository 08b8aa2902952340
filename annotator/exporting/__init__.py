"""From items to a file."""
