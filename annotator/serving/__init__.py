"""The processes that `figura serve` starts, and their health."""
