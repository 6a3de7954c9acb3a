"""Preview: build, serve on loopback, and build again at every save."""

import sys
import threading
from pathlib import Path

import watchfiles

from lessonkit.faults import ContentError, describe
from lessonkit.pipeline import build
from lessonkit.project import SHIPPED, Project
from lessonkit.serve.server import Preview, open_server

QUIET_MS = 10  # a save is over once the files have been still for this long


def serve(project: Project, port: int | None) -> None:
    preview = Preview(project.output)
    with open_server(preview, port) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        while True:  # once for each set of folders to watch
            folders = watched(project)
            saves = watchfiles.watch(
                *folders,
                watch_filter=lambda _, path: matters(Path(path), project),
                step=QUIET_MS,
                debounce=500,
                rust_timeout=200,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            # The first answer shows that the watcher is running, so no save is missed after it.
            next(saves)
            rebuild(project, preview)
            if address:
                print(f"Serving {address} until Ctrl-C", flush=True)
                address = ""
            for changes in saves:
                if watched(project) != folders:
                    break
                if changes:
                    rebuild(project, preview)


def watched(project: Project) -> dict[Path, int]:
    """With each folder's inode: a folder that is made or replaced needs a new watcher."""
    folders = (project.content, project.templates, SHIPPED / "templates")
    return {folder: folder.stat().st_ino for folder in folders if folder.is_dir()}


def matters(path: Path, project: Project) -> bool:
    scratch = path.name.endswith(("~", ".swp", ".swx", ".pyc")) or path.name.startswith(".#")
    return not (scratch or project.is_generated(path) or {".git", "__pycache__"} & set(path.parts))


def rebuild(project: Project, preview: Preview) -> None:
    try:
        report = build(project)
    except (ContentError, OSError) as error:
        preview.announce(faults=describe(error))
        print(describe(error), file=sys.stderr, flush=True)
    else:
        preview.announce()
        report.show()
