"""The web server: gunicorn, on a socket that `figura serve` has opened."""

import gc
import os
from pathlib import Path
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.template import engines
from django.template.loader import get_template
from django.urls import reverse
from gunicorn.app.base import BaseApplication


class WebServer(BaseApplication):
    def __init__(self, socket_descriptor: int) -> None:
        self.options = {
            "bind": f"fd://{socket_descriptor}",
            "worker_class": "gthread",
            "workers": min(os.cpu_count() or 1, 4),
            "threads": 8,
            "preload_app": True,
            "keepalive": 75,
            "graceful_timeout": 2,
            "loglevel": "warning",
            "control_socket_disable": True,
            # A selection of ticked items travels in the address.
            "limit_request_line": 8190,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        application = WSGIHandler()
        # Load views and templates once, before forking, and spare the collector from walking them.
        reverse("home")
        for folder in engines["jinja2"].dirs:
            for path in Path(folder).rglob("*.*"):
                get_template(path.relative_to(folder).as_posix())
        gc.freeze()
        # More often than in bulk work, so that no request meets a long pause.
        gc.set_threshold(2000)
        return application
