"""Progress, precision, recall and agreement, read from the running counts."""
