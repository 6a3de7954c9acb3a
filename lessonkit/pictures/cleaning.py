"""Keep a phone's record of place and camera out of the photos that a chapter shows."""

from pathlib import Path

from lessonkit.faults import ContentError, Fault, OptionError, Place
from lessonkit.model import Asset, asset_name
from lessonkit.store import EntryWriter, Store, read_entry

PHOTO_SUFFIXES = (".gif", ".jfif", ".jpe", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp")
UNCLEANABLE = (".avif", ".heic", ".heif", ".jxl")
# How JPEG, PNG and WebP announce EXIF or XMP. A chance match only costs a harmless cleaning.
METADATA = (b"Exif\0", b"eXIf", b"EXIF", b"Raw profile type", b"<x:xmpmeta", b"com.adobe.xmp")
TIFF = (b"II*\0", b"MM\0*")  # whose metadata has no mark


def publishable(file: Path, place: Place, store: Store) -> Asset:
    """The file itself, or a cached copy without its metadata."""
    if file.suffix.lower() in PHOTO_SUFFIXES and has_metadata(data := file.read_bytes()):
        if not read_entry(stored := store.file_for("cleaned", asset_name(data, ""))):
            from lessonkit.pictures.metadata import without_metadata

            try:
                cleaned = without_metadata(file)
            except OptionError as error:
                raise ContentError(Fault(place, str(error))) from None
            writer = EntryWriter(stored)
            writer.add(cleaned, file.suffix)
            writer.finish(None)
        entry = read_entry(stored)
        assert entry
        (asset,) = entry.assets.values()
        return asset._replace(named_by_content=False)
    if file.suffix.lower() in UNCLEANABLE and has_metadata(file.read_bytes()):
        cause = f"{file.name} may say where it was taken, and cannot be cleaned; save it as JPEG"
        raise ContentError(Fault(place, cause))
    return Asset(file, 0, file.stat().st_size, named_by_content=False)


def has_metadata(data: bytes) -> bool:
    has_comment = data.startswith(b"\xff\xd8") and b"\xff\xfe" in data  # in a JPEG
    return has_comment or data.startswith(TIFF) or any(mark in data for mark in METADATA)
