"""Rebuilds the shipped parameters. Only this package needs PyTorch."""
