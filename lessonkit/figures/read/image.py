"""A picture file as a matrix of the grey levels that a viewer shows."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile

from lessonkit import limits
from lessonkit.documents import is_svg
from lessonkit.faults import ContentError, Fault, OptionError, Place
from lessonkit.figures.read.image_colors import as_shown
from lessonkit.notes import note
from lessonkit.pictures import BadPicture
from lessonkit.pictures.opening import TURNS, format_of, opened, orientation

FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP")

# A JPEG can be decoded at 1/2, 1/4 or 1/8 scale. That is done only above this many pixels, and
# leaves this many pixels a side for each one of the result, so the averages barely change.
DRAFT_PIXELS = 4_000_000
DRAFT_MARGIN = 3

Box = tuple[float, float, float, float]


def check_image(file: Path) -> None:
    """Refuse a format that is not read, or too many pixels, from the header alone."""
    with _source(file):
        pass


def read_image(file: Path, size: int = 256, color: bool = False) -> NDArray[np.float64]:
    """Whole levels from 0 to 255, m × n or m × n × 3, with no side longer than `size`."""
    if not 1 <= size <= limits.IMAGE_SIZE:
        raise OptionError("size", f"'size' is {size}; choose from 1 to {limits.IMAGE_SIZE}")
    with _source(file) as image:
        extent = _draft(image, size)
        alpha = _color_key(file, image)
        image.load()
        turn = orientation(image)
        shown = as_shown(image, "RGB" if color else "L", Place(file), alpha)
        if getattr(image, "is_animated", False) and image.format != "MPO":  # a phone's previews
            note(Place(file), "only the first of this file's frames or pages is read")
    if turn in TURNS:
        shown = shown.transpose(TURNS[turn])
    left, top, right, bottom = box = _upright_box(shown, extent, turn)
    scale = min(1, size / max(right - left, bottom - top))
    shape = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    return np.asarray(shown.resize(shape, Image.Resampling.BOX, box), dtype=np.float64)


@contextmanager
def _source(file: Path) -> Iterator[Image.Image]:
    try:
        with file.open("rb") as stream:
            kind = format_of(start := stream.read(2048))
            if kind is None or kind not in FORMATS:
                raise BadPicture(_why_not_read(start, kind))
            with opened(stream, kind) as image:
                _check_pixels(file, image)
                yield image
    except BadPicture as error:
        raise ContentError(Fault(Place(file), str(error))) from None


def _why_not_read(start: bytes, kind: str | None) -> str:
    if not start:
        return "this file is empty; copy the picture again"
    if start.startswith(b"version https://git-lfs"):
        return "this is a Git LFS pointer, not an image; fetch the picture with 'git lfs pull'"
    if kind or is_svg(start.decode(errors="replace")):
        return f"{kind or 'SVG'} pictures are not read; export it as PNG or JPEG"
    return f"this is not an image in a format that is read; use one of {', '.join(FORMATS)}"


def _check_pixels(file: Path, image: Image.Image) -> None:
    if image.width * image.height > limits.IMAGE_PIXELS:
        raise OptionError(
            "source",
            f"'{file.name}' is {image.width:,} × {image.height:,} pixels, and the limit is "
            f"{limits.IMAGE_PIXELS / 1e6:g} megapixels; point 'source' at a smaller copy",
        )


def _draft(image: Image.Image, size: int) -> tuple[float, float]:
    """Ask for a reduced decoding. The true width and height then may end within a pixel."""
    shrink = max(image.size) // (size * DRAFT_MARGIN)
    if shrink > 1 and image.width * image.height > DRAFT_PIXELS:
        wanted = max(1, image.width // shrink), max(1, image.height // shrink)
        if drafted := image.draft(None, wanted):
            return drafted[1][2:]
    return image.size


def _upright_box(upright: Image.Image, extent: tuple[float, float], turn: int) -> Box:
    """Where the true picture lies: turning moves a draft's part-filled edges."""
    width, height = extent[::-1] if turn >= 5 else extent
    left = upright.width - width if turn in (2, 3, 6, 7) else 0
    top = upright.height - height if turn in (3, 4, 7, 8) else 0
    return left, top, left + width, top + height


def _color_key(file: Path, image: Image.Image) -> Image.Image | None:
    """The opacity of a PNG whose colour key is not 8 bits deep, which Pillow does not match."""
    key = image.info.get("transparency")
    if key is None or image.format != "PNG":
        return None
    assert isinstance(image, ImageFile.ImageFile)
    match image.tile[0].args:
        case "I;16B":
            opaque = np.asarray(image) != key
        case "L;2":
            opaque = np.asarray(image) != key % 4 * 85
        case "L;4":
            opaque = np.asarray(image) != key % 16 * 17
        case "RGB;16B":
            # Pillow keeps the high bytes. Read in the other byte order, it keeps the low ones.
            with _source(file) as low:
                assert isinstance(low, ImageFile.ImageFile)
                low.tile = [tile._replace(args="RGB;16L") for tile in low.tile]
                high_key, low_key = np.divmod(key, 256)
                opaque = ((np.asarray(image) != high_key) | (np.asarray(low) != low_key)).any(2)
        case _:
            return None
    return Image.fromarray(opaque)
