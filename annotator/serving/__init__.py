"""Preparing the data folder, and the processes that `figura serve` starts."""
