"""Opening a picture, known by its content, and saying why when that fails."""

import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import IO

from PIL import ExifTags, Image, TiffImagePlugin

from lessonkit.pictures import BadPicture

Image.MAX_IMAGE_PIXELS = None  # callers have their own limit, and a message that says what to do

# As Pillow's plugins are named. Importing only these takes a fraction of the time.
PLUGINS = ("Png", "Jpeg", "Gif", "Tiff", "WebP", "Bmp", "Avif", "Ico", "Psd", "Jpeg2K")
UNKNOWN_TO_PILLOW = {
    "HEIC": rb"....ftyp(he[iv].|m[is]f1(?!.{0,32}avi[fs]))",
    "JPEG XL": rb"....JXL ",
    "camera raw": rb"....ftypcrx |IIR[OS]\x08|IIU\0|FUJIFILMCCD",
    "PDF": rb"%PDF",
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

DAMAGE = (OSError, SyntaxError, ValueError, EOFError, TypeError, LookupError, struct.error)
VIDEO_POSITION = rb"(?s)\xa9xyz....[+-][0-9]{2}|quicktime\.location\.ISO6709"  # Android's, Apple's
RARE_TIFF = "would be misread; save it without that setting, or export it as PNG"


def format_of(start: bytes) -> str | None:
    """What a file that begins with these bytes is, by Pillow's name for it if it has one."""
    for kind, sign in UNKNOWN_TO_PILLOW.items():
        if re.match(sign, start, re.DOTALL):
            return kind
    for plugin in PLUGINS:
        import_module(f"PIL.{plugin}ImagePlugin")
        kind = plugin.upper().replace("2K", "2000")
        _, accepts = Image.OPEN[kind]
        if accepts and accepts(start):
            return kind
    return None


@contextmanager
def opened(stream: IO[bytes], kind: str) -> Iterator[Image.Image]:
    """The picture, not yet decoded. Damage that decoding finds later is a BadPicture too."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")  # about metadata that viewers pass over
        try:
            with Image.open(stream, formats=[kind]) as image:
                check_page(image)
                yield image
        except DAMAGE as error:
            raise BadPicture(
                f"this {kind} file is cut short or damaged, or of a rare sort; "
                "copy it again, or export it afresh as PNG or JPEG"
            ) from error


def check_page(image: Image.Image) -> None:
    """Refuse the sorts of TIFF for which Pillow gives other pixels than the picture's."""
    if not isinstance(image, TiffImagePlugin.TiffImageFile):
        return
    tags, tag = image.tag_v2, ExifTags.Base
    if tag.DNGVersion in tags or (tag.SubIFDs in tags and tags.get(tag.NewSubfileType, 0) & 1):
        raise BadPicture("this is a camera raw file; export it as PNG or JPEG")
    compressed = tags.get(tag.Compression, 1) != 1
    if tags.get(tag.PlanarConfiguration) == 2 and bits_of(image) != 8 and not compressed:
        raise BadPicture(f"this TIFF stores its channels as separate planes, and {RARE_TIFF}")
    if tags.prefix == b"MM" and image.mode in ("I", "F") and compressed:
        raise BadPicture(f"this TIFF is compressed in big-endian byte order, and {RARE_TIFF}")


def bits_of(image: TiffImagePlugin.TiffImageFile) -> int:
    """In one channel of one pixel, as stored."""
    return int(image.tag_v2.get(ExifTags.Base.BitsPerSample, (1,))[0])


def holds_a_position(data: bytes) -> bool:
    """For a file that is no picture: a phone's video, or a PDF or slides with a whole photo."""
    if data[4:8] == b"ftyp" and re.search(VIDEO_POSITION, data):
        return True
    for found in re.finditer(rb"Exif\0\0(II|MM)", data):
        exif = Image.Exif()
        with suppress(*DAMAGE), warnings.catch_warnings(action="ignore"):
            exif.load(data[found.start() : found.start() + 2**16])
            if ExifTags.GPS.GPSLatitude in exif.get_ifd(ExifTags.IFD.GPSInfo):
                return True
    return False


def orientation(image: Image.Image) -> int:
    """The EXIF orientation of a loaded picture; 1 is upright."""
    try:
        value = image.getexif().get(ExifTags.Base.Orientation)
    except DAMAGE:
        return 1
    return int(value) if value in TURNS else 1
