"""Keep a phone's record of place and camera out of the photos that a chapter shows."""

from contextlib import suppress
from pathlib import Path

from lessonkit.compute.cache import Cache, read_entry
from lessonkit.faults import ContentError, Fault, Place
from lessonkit.model import Asset, Computed

PHOTO_SUFFIXES = (".gif", ".jfif", ".jpe", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp")
UNCLEANABLE = (".avif", ".heic", ".heif", ".jxl")
# How JPEG, PNG and WebP announce EXIF or XMP. A chance match only costs a harmless cleaning.
METADATA = (b"Exif\0", b"eXIf", b"EXIF", b"Raw profile type", b"<x:xmpmeta", b"com.adobe.xmp")
TIFF = (b"II*\0", b"MM\0*")  # whose metadata has no mark


def publishable(file: Path, place: Place, cache: Cache) -> Asset:
    """The file itself, or a cached copy without its metadata."""
    if file.suffix.lower() in PHOTO_SUFFIXES:
        entry = cache.entry_for(file)
        if cleaned := cache.load(entry):
            return only_asset(cleaned)
        data = file.read_bytes()
        if has_metadata(data):
            return only_asset(clean(file, place, entry))
    elif file.suffix.lower() in UNCLEANABLE and has_metadata(file.read_bytes()):
        cause = f"{file.name} may say where it was taken, and cannot be cleaned; save it as JPEG"
        raise ContentError(Fault(place, cause))
    return Asset(file, 0, file.stat().st_size, named_by_content=False)


def has_metadata(data: bytes) -> bool:
    has_comment = data.startswith(b"\xff\xd8") and b"\xff\xfe" in data  # in a JPEG
    return has_comment or data.startswith(TIFF) or any(mark in data for mark in METADATA)


def clean(file: Path, place: Place, entry: Path) -> Computed:
    from lessonkit.compute import processes

    _, pipe = processes.start("clean_photo", file, place, entry)
    with pipe, suppress(EOFError):
        while isinstance(message := pipe.recv(), str):
            pass
        if message:
            raise message
        if cleaned := read_entry(entry)[1]:
            return cleaned
    cause = f"the metadata of {file.name} cannot be removed; save a smaller copy"
    raise ContentError(Fault(place, cause))


def only_asset(entry: Computed) -> Asset:
    (asset,) = entry.assets.values()
    return asset._replace(named_by_content=False)
