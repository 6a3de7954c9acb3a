"""Preview: build, serve on loopback, and build again at every save."""

import threading

from lessonkit.project import Project
from lessonkit.serve.builder import Builder
from lessonkit.serve.preview import Preview
from lessonkit.serve.server import open_server
from lessonkit.serve.watcher import Watcher

SECONDS_TO_GREET = 10  # the address waits this long for the first build, so that it shows a page


def serve(project: Project, port: int | None) -> None:
    preview = Preview(project.output)
    with open_server(preview, port) as server:
        builder = Builder(project, preview)

        def greet() -> None:
            builder.has_built.wait(SECONDS_TO_GREET)
            port = server.server_address[1]
            print(f"Serving http://127.0.0.1:{port}/ until Ctrl-C\n", end="", flush=True)

        for target in (server.serve_forever, builder.run, greet):
            threading.Thread(target=target, daemon=True).start()
        for saved in Watcher(project).saves():
            builder.notice(saved)
