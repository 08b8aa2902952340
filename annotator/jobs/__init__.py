"""Background work. The job table is the record; Celery only carries ids."""
