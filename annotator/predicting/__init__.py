"""Running, tuning and retraining methods on a project's items."""
