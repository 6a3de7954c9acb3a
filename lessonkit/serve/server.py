"""Serve the files that a build wrote, and tell open pages when there is a new build."""

import json
import sys
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qs, quote, unquote

from lessonkit.model import ASSET_NAME
from lessonkit.project import UsageError
from lessonkit.render.addresses import media_type
from lessonkit.serve.preview import Preview

USUAL_PORT = 8000
NEWS = "/.lessonkit/news"
NO_SITE_YET = b'<!doctype html><html lang="en"><meta charset="utf-8"><title>Not built yet</title>'
STYLE, STATUS, RELOAD = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("status.css", "status.js", "reload.js")
)


class Server(ThreadingTCPServer):
    """Not HTTPServer, which asks DNS for its own name and can wait seconds for it."""

    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use
    daemon_threads = True
    request_queue_size = 64
    preview: Preview


class Handler(BaseHTTPRequestHandler):
    server: Server

    def handle(self) -> None:
        with suppress(ConnectionError):  # the tab was closed or reloaded
            super().handle()

    def do_GET(self) -> None:
        preview = self.server.preview
        path, _, query = self.path.partition("?")
        # Another site can point its own name at this address; its requests then carry that name.
        if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
            return self.send_error(HTTPStatus.FORBIDDEN)
        if path == NEWS:
            news = preview.news_after(parse_qs(query).get("after", [""])[0])
            return self.answer(HTTPStatus.OK, "news.json", json.dumps(news._asdict()).encode())
        name = unquote(path).removeprefix("/") + ("index.html" if path.endswith("/") else "")
        if f"{name}/index.html" in preview:
            return self.answer(HTTPStatus.FOUND, "", b"", Location=f"/{quote(name)}/")
        site = preview.news.site  # before the file, so that an old page never passes for new
        status, body = HTTPStatus.OK, preview.read(name)
        if body is None:
            status, name = HTTPStatus.NOT_FOUND, "404.html"
            body = preview.read(name) or NO_SITE_YET
        if name.endswith(".html") and not name.startswith("offline/"):
            body += additions(site, missing=status != HTTPStatus.OK)
        return self.answer(status, name, body)

    do_HEAD = do_GET

    def answer(self, status: HTTPStatus, name: str, body: bytes, **headers: str) -> None:
        self.send_response(status)
        lasting = ASSET_NAME.fullmatch(name)  # an author's own assets/ may change under one name
        headers["Cache-Control"] = "max-age=600" if lasting else "no-cache"
        headers["Content-Type"] = media_type(name)
        headers["Content-Length"] = str(len(body))
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def additions(site: str, missing: bool) -> bytes:
    """For the end of each page as it is sent. None of it reaches the output folder."""
    data = f'data-site="{site}" data-news="{NEWS}" data-missing="{missing or ""}"'
    script = '"use strict"; {' + STATUS + RELOAD + "}"  # a block, to keep its names to itself
    return f"<style>{STYLE}</style><script {data}>{script}</script>".encode()


def open_server(preview: Preview, port: int | None) -> Server:
    for candidate in (USUAL_PORT, 0) if port is None else (port,):
        try:
            server = Server(("127.0.0.1", candidate), Handler)
        except OSError as error:
            cause = error.strerror
        else:
            server.preview = preview
            return server
    raise UsageError(f"port {port} cannot be used: {cause}; choose another with --port")
