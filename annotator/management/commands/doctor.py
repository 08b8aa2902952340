import sys
from typing import Any

from annotator.management.base import FiguraCommand
from annotator.serving.health import examine


class Command(FiguraCommand):
    help = "Check the database, broker, workers, models and disk. It changes nothing."
    needs_database = False

    def handle(self, **options: Any) -> None:
        is_well = True
        for name, finding in examine():
            self.stdout.write(f"{'FAIL' if finding.hint else 'ok':<6}{name:<10}{finding.text}")
            if finding.hint:
                self.stdout.write(f"{'':<16}{finding.hint}")
                is_well = False
        if not is_well:
            sys.exit(1)
