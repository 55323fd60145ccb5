"""The marking page's server. It listens on loopback, and answers only to its token.

The token is never a cookie, which a browser would attach to another site's requests too.
"""

import asyncio
import json
import secrets
import signal
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from markupsafe import Markup
from tornado import httpserver, netutil, web

from tutorlib.classroom.decisions.file import Change, Conflict, DecisionsFile
from tutorlib.classroom.decisions.records import Invalid, decision
from tutorlib.classroom.desk.snapshot import Snapshot
from tutorlib.classroom.desk.updating import Updater
from tutorlib.classroom.errors import GradingError

STATIC = Path(__file__).with_name("static")
STYLE = Path(__file__).parents[1] / "reports" / "templates" / "style.css"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
REPORT_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
LOOPBACK = "127.0.0.1"


class Desk:
    """What the page can ask for."""

    def __init__(self, results: Path) -> None:
        self.results = results
        self.token = secrets.token_hex(24)
        self.file = DecisionsFile(results)
        self._snapshot = Snapshot(results)
        self.file.read(self._snapshot.people)  # a slip in it is best told at once
        self.updater = Updater(results, self.file.revision, lambda: self.snapshot.revision)

    @property
    def snapshot(self) -> Snapshot:
        if self._snapshot.is_replaced():
            self._snapshot = Snapshot(self.results)
        return self._snapshot

    def status(self) -> dict[str, Any]:
        revision, snapshot = self.file.revision(), self.snapshot
        is_current = revision == snapshot.revision
        return {
            "revision": revision,
            "snapshot": snapshot.stamp,
            "sheets": "current" if is_current else "behind",
            "problem": "" if is_current else self.updater.problem,
        }

    def decisions(self) -> dict[str, Any]:
        found = self.file.read(self.snapshot.people)
        listed = [{"kind": each.kind, **each.settings()} for each in found.all.values()]
        return {"revision": found.revision, "decisions": listed}

    def decide(self, sent: list[dict[str, Any]]) -> dict[str, Any]:
        def read(settings: dict[str, Any] | None) -> Any:
            return settings and decision(settings.pop("kind"), settings)

        changes = [Change(read(each["before"]), read(each["after"])) for each in sent]
        for before, after in changes:
            if not (before or after) or (before and after and before.subject != after.subject):
                raise Invalid("a change is to one decision")
        was, revision = self.file.change(changes, self.snapshot.people)
        return {"was": was, "revision": revision}


class Guarded(web.RequestHandler):
    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")

    @property
    def desk(self) -> Desk:
        return self.settings["desk"]

    def prepare(self) -> None:
        request = self.request
        token = request.headers.get("Authorization", "").removeprefix("token ")
        if request.method == "GET":
            token = token or self.get_query_argument("token", "")
        is_ours = request.headers.get("Origin") in (None, f"http://{request.host}")
        is_local = request.host_name in (LOOPBACK, "localhost")  # not a site's name that leads here
        if not (
            is_ours
            and is_local
            and secrets.compare_digest(token.encode(), self.desk.token.encode())
        ):
            raise web.HTTPError(403)

    def write_error(self, status_code: int, **_: Any) -> None:
        words = {403: "Use the address that `tutorlib mark` printed. It is new at each start."}
        self.tell(words.get(status_code, f"The server said: {self._reason}."))

    def tell(self, problem: str) -> None:
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(problem)


class Page(Guarded):
    def get(self) -> None:
        self.write((STATIC / "index.html").read_bytes())


class Report(Guarded):
    """The report and the feedback pages."""

    def get(self, path: str) -> None:
        snapshot = self.desk.snapshot
        if path != "report.html" and path not in snapshot.pages:
            raise web.HTTPError(404)
        self.set_header("Content-Security-Policy", REPORT_POLICY)
        page = (self.desk.results / path).read_text(encoding="utf-8")
        self.write(page.replace('.html">', f'.html?token={self.desk.token}">'))


class Api(Guarded):
    def tell(self, problem: str) -> None:
        self.finish({"problem": problem})

    def get(self, name: str) -> None:
        desk, argument = self.desk, lambda name: self.get_query_argument(name, strip=False)
        replies: dict[str, Callable[[], dict[str, Any]]] = {
            "status": desk.status,
            "decisions": desk.decisions,
            "desk": lambda: desk.snapshot.overview(),
            "answers": lambda: desk.snapshot.answers(argument("lesson"), argument("exercise")),
            "student": lambda: desk.snapshot.student(argument("student")),
            "notebook": lambda: desk.snapshot.notebook(argument("student"), argument("lesson")),
        }
        if name not in replies:
            raise web.HTTPError(404)
        self._reply(replies[name])

    def post(self, name: str) -> None:
        if name != "decisions":
            raise web.HTTPError(404)
        try:
            self._reply(lambda: self.desk.decide(json.loads(self.request.body)["changes"]))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise web.HTTPError(400) from error

    def _reply(self, make: Callable[[], dict[str, Any]]) -> None:
        try:
            self.write(make())
        except (GradingError, Invalid, OSError) as error:
            self.set_status(409 if isinstance(error, Conflict) else 400)
            self.tell(str(error))


def application(desk: Desk) -> web.Application:
    routes: list[Any] = [
        (r"/", Page),
        (r"/api/(\w+)", Api),
        (r"/(report\.html|feedback/.+)", Report),
        # The page's own code holds nothing of the class's, so it needs no token.
        (r"/static/(\w+\.(?:js|css))", Code, {"path": STATIC}),
        (r"/(style\.css)", Code, {"path": STYLE.parent}),
    ]
    return web.Application(routes, desk=desk, log_function=lambda handler: None)


class Code(web.StaticFileHandler):
    def get_content_type(self) -> str:
        """Windows' registry often gives scripts a type that browsers refuse to run."""
        return "text/javascript" if self.path.endswith(".js") else "text/css"

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")


def serve(results: Path, port: int, opens_browser: bool) -> None:
    desk = Desk(results)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(desk, port, opens_browser))
    desk.updater.finish()


async def _serve(desk: Desk, port: int, opens_browser: bool) -> None:
    try:
        sockets = netutil.bind_sockets(port, LOOPBACK)
    except OSError as error:
        raise GradingError(f"Port {port} cannot be used: {error.strerror}.") from error
    httpserver.HTTPServer(application(desk)).add_sockets(sockets)
    address = f"http://{LOOPBACK}:{sockets[0].getsockname()[1]}/?token={desk.token}"
    print(
        f"Mark at {address}\nEach decision is saved in {desk.file.path}. Ctrl+C stops.", flush=True
    )
    if opens_browser:
        opener = _opener(desk.file.private, address)
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, opener.as_uri())
    while True:
        desk.updater.look()
        await asyncio.sleep(0.25)


def _opener(folder: Path, address: str) -> Path:
    """A private page that leads to the address: other users can read a browser's command line."""
    path = folder.resolve() / "open.html"
    path.unlink(missing_ok=True)
    path.touch(0o600)
    page = Markup('<meta http-equiv="refresh" content="0;url={0}"><a href="{0}">Mark</a>')
    path.write_text(page.format(address), encoding="utf-8")
    return path
