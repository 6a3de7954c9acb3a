"""Stage 3: fill each chapter's slots, and lay out the Site with Jinja2."""

from collections import ChainMap
from pathlib import Path

from lessonkit import limits
from lessonkit.computed import Figures
from lessonkit.faults import ContentError, Fault, Place
from lessonkit.model import Asset, Lesson, Site
from lessonkit.project import Project
from lessonkit.render.addresses import Embedded
from lessonkit.render.links import Links
from lessonkit.render.pages import Pages
from lessonkit.render.theme import Theme
from lessonkit.store import Store

OFFLINE_IS_TAKEN = "--single-file needs this folder's name; rename it"


def render_site(
    lesson: Lesson, figures: Figures, theme: Theme, project: Project, store: Store
) -> Site:
    """Raises ContentError with the faults of this stage and of those before it."""
    files: dict[str, bytes | Asset] = {".nojekyll": b""}
    faults = [*lesson.faults, *figures.faults]
    remarks = []
    for spec in lesson.figures:
        if computed := figures.by_id.get(spec.id):
            files |= computed.assets
            remarks += [
                Fault(Place(Path(f), line), text) for f, line, text in computed.data["notes"]
            ]
            if remark := computed.data["remark"]:
                remarks.append(Fault(spec.place, f"note: {remark}"))

    links = Links(lesson, figures, project.content, store)
    pages = Pages(lesson, figures, theme, links, faults, project.single_file)
    for chapter in pages.chapters:
        files[chapter.page] = pages.render_page(chapter)
    linked = links.linked
    if faults := [*faults, *links.faults, *linked.faults]:
        raise ContentError(*faults)
    remarks += [*links.remarks, *linked.remarks()]
    files |= pages.files | linked.files
    files["404.html"] = pages.render_missing()
    files |= theme.files
    if project.single_file:
        whole = {name: linked.whole(name) for name in linked.documents}
        held = ChainMap[str, bytes | Asset](dict(whole), files, theme.files)
        for chapter in pages.chapters:
            if (name := f"offline/{chapter.page}") in files:
                raise ContentError(Fault(Place(project.content / "offline"), OFFLINE_IS_TAKEN))
            addresses = Embedded(chapter.page, held, lesson.settings.url)
            files[name] = addresses.without_dead_links(pages.render(chapter, addresses))

    site = Site(files, len(pages.chapters), tuple(dict.fromkeys(remarks)))
    if site.size > limits.SITE_BYTES:
        raise ContentError(Fault(Place(project.content), limits.site_too_large(site.size)))
    return site
