"""The one place where items change: the decision log, gold and the running counts."""
