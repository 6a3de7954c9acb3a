"""What the builder tells the server: the files to serve, and news for the open pages."""

import threading
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lessonkit.model import Asset, bytes_of
from lessonkit.pipeline import Report
from lessonkit.publish import read_manifest

# A short wait frees the connection: a browser allows only six to one host, over all its tabs.
SECONDS_TO_WAIT = 2


class News(NamedTuple):
    version: str = ""  # changes with any of the rest
    site: str = ""  # changes with each good build
    building: bool = True
    faults: str = ""
    remarks: Sequence[str] = ()
    drafts: Sequence[str] = ()
    renamed: Sequence[str] = ()  # a page's old name and its new one


class Preview:
    def __init__(self, output: Path) -> None:
        self.output = output
        self.published: Collection[str] = read_manifest(output)
        self.private: Mapping[str, bytes | Asset] = {}  # the site with drafts and solutions
        self.pages: set[str] = set()
        self.news = News()
        self.changed = threading.Condition()

    def __contains__(self, name: str) -> bool:
        return name in self.private or name in self.published

    def read(self, name: str) -> bytes | None:
        with suppress(OSError):
            if (content := self.private.get(name)) is not None:
                return bytes_of(content)
            if name in self.published:
                return (self.output / name).read_bytes()
        return None

    def show_building(self) -> None:
        self.announce(self.news._replace(building=True))

    def show_faults(self, faults: str) -> None:
        self.announce(self.news._replace(building=False, faults=faults))

    def show_site(self, report: Report) -> None:
        self.published = report.site.files.keys()
        drafts = [draft.page for draft in report.lesson.drafts]
        pages = {*drafts, *(chapter.page for chapter in report.lesson.chapters)}
        gone, new = self.pages - pages, pages - self.pages
        self.pages = pages
        if report.private:
            self.private = report.private.files
        else:  # if a draft has a fault, drafts stay as they last were, and other pages move on
            kept = self.private.keys() - self.published - gone if drafts else ()
            self.private = {name: self.private[name] for name in kept}
        renamed = [*gone, *new] if len(gone) == len(new) == 1 else []
        news = News(
            site=str(time.time_ns()),
            building=False,
            remarks=list(map(str, report.remarks)),
            drafts=drafts,
            renamed=renamed if gone or new else self.news.renamed,
        )
        self.announce(news)

    def announce(self, news: News) -> None:
        with self.changed:
            self.news = news._replace(version=str(time.perf_counter_ns()))
            self.changed.notify_all()

    def news_after(self, version: str) -> News:
        with self.changed:
            self.changed.wait_for(lambda: self.news.version != version, SECONDS_TO_WAIT)
            return self.news
