"""Searching and filtering a project's items."""
