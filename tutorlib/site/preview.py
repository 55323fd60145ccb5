"""Serve a site to this computer alone."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from tutorlib.exercises.course import CourseError


class Handler(SimpleHTTPRequestHandler):
    # Some Windows machines call scripts plain text, which a browser refuses to run.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript"}  # noqa: RUF012

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # a page asks for many files at once

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"


def listen(folder: Path, port: int, handler: type[Handler] = Handler) -> Server:
    try:
        return Server(("127.0.0.1", port), partial(handler, directory=folder))
    except (OSError, OverflowError) as error:
        raise CourseError(f"port {port} cannot be used ({error}): choose one with --port") from None
