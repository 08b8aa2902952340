import os
import warnings
from typing import Any

from annotator.management.base import FiguraCommand
from annotator.serving.supervisor import end_with_supervisor


class Command(FiguraCommand):
    help = "Run one worker for background jobs. `serve` starts its own."

    def handle(self, **options: Any) -> None:
        # Imported late, so that listing the commands does not load Celery.
        from annotator.serving.worker import work

        end_with_supervisor()
        # People's requests come before predictions, and each worker keeps to one core.
        os.nice(5)
        os.environ.setdefault("OMP_NUM_THREADS", "1")
        # Celery's advice, an option called --uid, is not one of this command's.
        warnings.filterwarnings("ignore", "You're running the worker with superuser")
        work()
