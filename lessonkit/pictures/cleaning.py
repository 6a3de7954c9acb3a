"""The one way in which an author's file reaches the site: without what is private in it.

A picture is known by its content, and may lie inside a page, a stylesheet or another picture.
"""

import base64
import hashlib
import re
from bisect import bisect
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from lessonkit.documents import (
    Readdress,
    is_svg,
    quoted_file_names,
    rewrite_css,
    rewrite_markup,
    rewrite_script,
    without_svg_metadata,
)
from lessonkit.faults import ContentError, Fault, Place
from lessonkit.model import Asset, bytes_of
from lessonkit.pictures import BadPicture
from lessonkit.store import EntryWriter, Store, read_entry

# A browser goes by the name of these, or by the type in a data address.
DOCUMENTS = {
    "HTML": r"[./+](x?html?|xhtml\+xml)$",
    "SVG": r"[./]svg(\+xml)?$",
    "CSS": r"[./]css$",
    "script": r"\.m?js$|/javascript$",
}
REWRITERS: dict[str, Callable[[str, Readdress], str]] = {
    "HTML": rewrite_markup,
    "SVG": rewrite_markup,
    "CSS": rewrite_css,
    "script": rewrite_script,
}
PLACEHOLDER_BYTES = 64  # scripts embed one-pixel pictures that are cut short on purpose


class Cleaned(NamedTuple):
    content: bytes | Asset
    kind: str | None  # a picture's format, or one of DOCUMENTS
    version: str  # changes with the content
    addresses: dict[str, int]  # those in a document, with the first line of each
    mentions: dict[str, int]  # likewise, what looks like a file's name in a page or a script


def clean_file(file: Path, place: Place, store: Store) -> Cleaned:
    """A picture that cannot be cleaned is a fault at `place`."""
    data = file.read_bytes()
    try:
        cleaned = clean(data, file.name, store)
    except BadPicture as error:
        if error.line:
            raise ContentError(Fault(Place(file, error.line), str(error))) from None
        raise ContentError(Fault(place, f"{file.name}: {error}")) from None
    content = cleaned.content  # it stays on disk until it is published
    asset = content if isinstance(content, Asset) else Asset(file, 0, len(data))
    return cleaned._replace(content=asset._replace(named_by_content=False))


def clean(data: bytes, name: str, store: Store) -> Cleaned:
    """`name` is a file's name or a media type."""
    stored = store.file_for("cleaned", hashlib.sha256(data).hexdigest(), _named(name))
    if not (entry := read_entry(stored)):
        content, *record = _cleaned(data, name)
        writer = EntryWriter(stored)
        if content != data:
            writer.add(bytes_of(content), "")
        writer.finish(record)
        entry = read_entry(stored)
        assert entry
    return Cleaned(next(iter(entry.assets.values()), data), *entry.record)


def clean_address(address: str, store: Store | None = None) -> str:
    """A data address with its file cleaned; any other as it is.

    One inside a document needs no store, since the document is cached whole.
    """
    if not (parts := re.fullmatch(r"(?is)\s*data:(([^;,]*)[^,]*?)(;\s*base64)?\s*,(.*)", address)):
        return address
    data = unquote_to_bytes(parts[4].encode(errors="surrogateescape"))
    try:
        data = base64.b64decode(data + b"==") if parts[3] else data
    except ValueError:
        raise BadPicture("this data address is cut short or damaged; embed it again") from None
    if len(data) < PLACEHOLDER_BYTES:
        return address
    new = bytes_of((clean(data, parts[2], store) if store else _cleaned(data, parts[2])).content)
    return address if new == data else f"data:{parts[1]};base64,{base64.b64encode(new).decode()}"


def version_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]


def rewritten(data: bytes, kind: str, readdress: Readdress) -> bytes:
    text = REWRITERS[kind](_text(data), readdress)
    return text.encode(_encoding(data), "surrogateescape")


def _named(name: str) -> str | None:
    return next((kind for kind, end in DOCUMENTS.items() if re.search(end, name.lower())), None)


def _cleaned(data: bytes, name: str) -> Cleaned:
    from lessonkit.pictures.opening import format_of, holds_a_position

    kind = format_of(data[:64])
    if kind and kind not in ("BMP", "PDF"):  # a BMP has no metadata, and a PDF is no picture
        from lessonkit.pictures.metadata import without_metadata

        data = without_metadata(data, kind)
    elif svg := _unzipped_svg(data):
        import gzip

        data = gzip.compress(bytes_of(_cleaned_document(svg, "SVG").content), mtime=0)
    elif document := _named(name) or (is_svg(_text(data[:100_000])) and "SVG"):
        return _cleaned_document(data, document)
    elif holds_a_position(data):
        raise BadPicture(
            "this is or holds a photo or a video that says where it was taken; "
            "export that without its location, and make this file again"
        )
    return Cleaned(data, kind, version_of(data), {}, {})


def _cleaned_document(data: bytes, kind: str) -> Cleaned:
    text = without_svg_metadata(_text(data)) if kind in ("HTML", "SVG") else _text(data)
    line_starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]
    addresses: dict[str, int] = {}

    def readdress(address: str, element: str, offset: int) -> str:
        line = bisect(line_starts, offset)
        if not re.match(r"(?i)\s*(#|data:|$)", address):
            addresses.setdefault(address, line)
        try:
            return clean_address(address)
        except BadPicture as error:
            raise BadPicture(str(error), line) from None

    new = REWRITERS[kind](text, readdress)
    data = new.encode(_encoding(data), "surrogateescape")
    kept = dict(quoted_file_names(new)) if kind in ("HTML", "script") else {}
    mentions = {
        name: bisect(line_starts, offset)
        for name, offset in reversed(quoted_file_names(text) if kept else [])
        if name in kept and name not in addresses
    }
    return Cleaned(data, kind, version_of(data), addresses, mentions)


def _unzipped_svg(data: bytes) -> bytes | None:
    import zlib

    try:
        start = zlib.decompressobj(wbits=31).decompress(data, 100_000)
        return zlib.decompress(data, wbits=31) if is_svg(_text(start)) else None
    except zlib.error:
        return None


def _encoding(data: bytes) -> str:
    """Any other encoding spells markup as ASCII does, and its other bytes pass through."""
    return {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(data[:2], "utf-8")


def _text(data: bytes) -> str:
    encoding = _encoding(data)
    return data.decode(encoding, "surrogateescape" if encoding == "utf-8" else "replace")
