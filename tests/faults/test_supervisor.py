import signal
import socket
import sys

import pytest

from annotator.serving import supervisor
from classifier.errors import FiguraError


def test_a_web_server_that_cannot_start_is_tried_ever_less_often_and_then_given_up(
    site, monkeypatch, caplog
):
    monkeypatch.setattr(supervisor, "FIGURA", [sys.executable, "-S", "-c", "raise SystemExit(1)"])
    monkeypatch.setattr(supervisor, "MOST_FAILED_STARTS", 2)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    with socket.socket() as listener, pytest.raises(FiguraError, match="cannot start"):
        supervisor.supervise(listener, workers=0)
    assert [message.rpartition(" in ")[2] for message in caplog.messages] == ["1 s.", "2 s."]
