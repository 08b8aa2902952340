"""The pages: thin callers of the services."""
