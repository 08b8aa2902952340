"""The Django project. Data flows: files, items, predictions, decisions, gold, figures, exports."""
