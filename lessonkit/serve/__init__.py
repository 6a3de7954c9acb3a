"""Preview: build, serve on loopback, and build again at every save."""

import threading

from lessonkit.project import Project
from lessonkit.serve.builder import Builder
from lessonkit.serve.server import Preview, open_server
from lessonkit.serve.watcher import Watcher


def serve(project: Project, port: int | None) -> None:
    preview = Preview(project.output)
    with open_server(preview, port) as server:
        builder = Builder(project, preview, f"http://127.0.0.1:{server.server_address[1]}/")
        for target in (server.serve_forever, builder.run):
            threading.Thread(target=target, daemon=True).start()
        for saved in Watcher(project).saves():
            builder.notice(saved)
