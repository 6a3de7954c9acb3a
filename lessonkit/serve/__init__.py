"""Preview: build, serve on loopback, and build again at every save."""

import sys
import threading
import traceback

from lessonkit.compute.cache import Cache
from lessonkit.faults import ContentError, error_text
from lessonkit.pipeline import build
from lessonkit.project import Project
from lessonkit.serve.server import Preview, open_server
from lessonkit.serve.watcher import Watcher


def serve(project: Project, port: int | None) -> None:
    preview, watcher = Preview(project.output), Watcher(project)
    with open_server(preview, port) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for earlier_builds, _ in enumerate(watcher.saves()):
            cache = Cache(project)
            rebuild(cache, preview)
            watcher.overlook(cache.written_by_figures)
            if not earlier_builds:
                port = server.server_address[1]
                print(f"Serving http://127.0.0.1:{port}/ until Ctrl-C", flush=True)


def rebuild(cache: Cache, preview: Preview) -> None:
    try:
        report = build(cache.project, cache=cache)
    except (ContentError, OSError) as error:
        faults = error_text(error)
    except Exception:  # even a bug of ours may pass with the next save
        faults = traceback.format_exc()
    else:
        preview.announce(report.site.files)
        report.show()
        return
    preview.announce(preview.names, faults)
    print(faults, file=sys.stderr, flush=True)
