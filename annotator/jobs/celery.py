"""The Celery application and its one task."""

from typing import Any

from celery import Celery
from django.conf import settings
from django.db import close_old_connections

from annotator.jobs import running


def _broker() -> dict[str, Any]:
    if settings.CELERY_BROKER_URL:
        return {
            "broker_url": settings.CELERY_BROKER_URL,
            # A request that sends a job must not wait for a broker that is down.
            "broker_transport_options": {"max_retries": 0, "socket_connect_timeout": 3},
            # A busy solo worker cannot send RabbitMQ's heartbeats.
            "broker_heartbeat": 0,
        }
    folder = settings.FIGURA_HOME / "broker"
    folder.mkdir(parents=True, exist_ok=True)
    folders = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(folder))
    return {
        "broker_url": "filesystem://localhost",
        "broker_transport": "annotator.jobs.folder_broker:Transport",
        "broker_transport_options": {**folders, "polling_interval": 0.05},
    }


app = Celery("figura", fixups=[])
app.conf.update(
    _broker(),
    task_default_queue="figura",
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)


@app.task(name="figura.run_job", acks_late=True)
def run_job(job_id: int) -> None:
    close_old_connections()
    running.run(job_id)
