"""Projects, their people, and who may do what."""
