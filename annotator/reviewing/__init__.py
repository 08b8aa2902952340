"""What a person is shown next, and what becomes of their answer."""
