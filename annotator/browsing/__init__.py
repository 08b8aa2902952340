"""Searching and filtering a project's items, and labelling a selection."""
