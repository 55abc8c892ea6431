"""Listening, on this computer alone."""

import errno
import logging
import threading
import webbrowser
from collections.abc import Sequence

from waitress.server import create_server

from sddm.api import SddmError, option
from sddm.web.app import MAX_REQUEST_BYTES, create_app
from sddm.web.asking import Models

HOST = "127.0.0.1"


class Server:
    def __init__(self, models: Models, port: int) -> None:
        self._models = models
        self._server = create_server(
            create_app(models),
            host=HOST,
            port=port,
            threads=8,  # the models answer in turn, and the rest serve files and progress
            channel_request_lookahead=1,  # so that work stops when its asker has gone
            max_request_body_size=4 * MAX_REQUEST_BYTES,  # up to here the page words the refusal
        )
        self.address = f"http://{HOST}:{self._server.effective_port}/"  # type: ignore[union-attr]

    def run(self, open_browser: bool) -> None:
        """Until Ctrl-C."""
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # waiting is no fault here
        threading.Thread(target=self._models.warm_up, daemon=True).start()
        if open_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[self.address], daemon=True).start()
        self._server.run()


def listen(locations: Sequence[str], port: int) -> Server:
    models = Models(locations)
    try:
        return Server(models, port)
    except OSError as error:
        advice = f"choose another with {option('port')}"
        if error.errno == errno.EADDRINUSE:
            advice = f"if sddm is running already, open http://{HOST}:{port}/, or else {advice}"
        raise SddmError(f"cannot listen on port {port} ({error.strerror}); {advice}") from None
