"""Opening a picture, and saying why when that fails."""

import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import ExifTags, Image

from lessonkit import limits
from lessonkit.faults import ContentError, Fault, OptionError, Place

Image.MAX_IMAGE_PIXELS = None  # `opened` has its own limit, and a message that says what to do

# How files begin.
READ = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "WebP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "GIF": rb"GIF8",
    "BMP": rb"BM....\0\0",
}
NOT_READ = {
    "AVIF": rb"....ftypavi[fs]",
    "HEIC": rb"....ftyp(he[iv].|m[is]f1)",
    "SVG": rb"(?!.*<html).*<svg",
    "PDF": rb"%PDF",
    "Photoshop": rb"8BPS",
    "JPEG XL": rb"\xff\x0a|....JXL ",
}

# For each EXIF orientation, what sets the picture upright.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, IndexError, struct.error)


@contextmanager
def opened(file: Path) -> Iterator[Image.Image]:
    """The picture, not yet decoded. Damage that decoding finds later is a fault too."""
    with file.open("rb") as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")  # about metadata that viewers pass over
        start = stream.read(2048)
        # Naming the one format saves importing all of Pillow's plugins.
        if not (kind := _format_of(start, READ)):
            raise ContentError(Fault(Place(file), _why_not_read(start)))
        try:
            with Image.open(stream, formats=[kind.upper()]) as image:
                _check_pixels(file, image)
                yield image
        except DAMAGE as error:
            message = (
                f"this {kind} file is cut short or damaged, or of a rare sort; "
                "copy it again, or export it afresh as PNG or JPEG"
            )
            raise ContentError(Fault(Place(file), message)) from error


def orientation(image: Image.Image) -> int:
    """The EXIF orientation of a loaded picture; 1 is upright."""
    try:
        value = image.getexif().get(ExifTags.Base.Orientation)
    except DAMAGE:
        return 1
    return int(value) if value in TURNS else 1


def _check_pixels(file: Path, image: Image.Image) -> None:
    if image.width * image.height > limits.IMAGE_PIXELS:
        raise OptionError(
            "source",
            f"'{file.name}' is {image.width:,} × {image.height:,} pixels, and the limit is "
            f"{limits.IMAGE_PIXELS / 1e6:g} megapixels; point 'source' at a smaller copy",
        )


def _format_of(start: bytes, formats: dict[str, bytes]) -> str | None:
    return next((name for name, sign in formats.items() if re.match(sign, start, re.DOTALL)), None)


def _why_not_read(start: bytes) -> str:
    if not start:
        return "this file is empty; copy the picture again"
    if start.startswith(b"version https://git-lfs"):
        return "this is a Git LFS pointer, not an image; fetch the picture with 'git lfs pull'"
    if kind := _format_of(start, NOT_READ):
        return f"{kind} pictures are not read; export it as PNG or JPEG"
    return f"this is not an image in a format that is read; use one of {', '.join(READ)}"
