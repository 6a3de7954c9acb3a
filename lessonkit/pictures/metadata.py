"""A picture file without what it says about where, when, by whom and with what it was made.

Only what draws the picture is kept, since cameras and editors keep inventing kinds of metadata.
"""

import io
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageSequence
from PIL.IcoImagePlugin import IcoImageFile
from PIL.JpegImagePlugin import JpegImageFile, get_sampling
from PIL.PngImagePlugin import ChunkStream, putchunk
from PIL.TiffImagePlugin import TiffImageFile

from lessonkit import limits
from lessonkit.pictures import BadPicture
from lessonkit.pictures.gif import saved_gif
from lessonkit.pictures.opening import TURNS, bits_of, check_page, opened, orientation

PNG_KEPT = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT pHYs acTL fcTL fdAT".split()
# A segment's name and body. A longer JFIF holds a preview; Adobe's says how colour is stored.
JPEG_KEPT = re.compile(rb"(?s)APP0JFIF\0.{9}|APP2ICC_PROFILE\0.*|APP14Adobe.*")
EXPORT = "export it as PNG or JPEG, or link to a zip file of it to publish it as it is"


def without_metadata(data: bytes, kind: str) -> bytes:
    """The same picture in the same format, upright. `kind` is what `format_of` says."""
    if kind not in ("PNG", "JPEG", "GIF", "WEBP", "TIFF", "ICO", "AVIF"):
        raise BadPicture(f"this {kind} file may say where it was taken; {EXPORT}")
    with opened(io.BytesIO(data), kind) as image:
        if image.width * image.height > limits.IMAGE_PIXELS:
            megapixels = f"{limits.IMAGE_PIXELS / 1e6:g} megapixels"
            raise BadPicture(f"this picture is past the limit of {megapixels}; use a smaller copy")
        image.load()  # finds a file that is cut short
        upright = orientation(image) == 1
        match image:
            case JpegImageFile():
                return (upright and _copied_jpeg(data)) or _jpeg_saved_again(image)
            case IcoImageFile():
                sizes = sorted(image.info["sizes"], reverse=True)
                return _saved((_bare(image.ico.getimage(s)) for s in sizes), kind, sizes=sizes)
        if kind == "PNG" and upright:
            return _copied_png(data)
        if kind == "WEBP" and data[12:16] != b"VP8X":  # the simple form: one chunk, of pixels
            size = int.from_bytes(data[16:20], "little")
            if len(data) == 20 + size + size % 2:
                return data
        if kind == "AVIF":  # Pillow would write it at a loss, and in 8 bits
            if "xmp" in image.info or set(image.getexif()) - {ExifTags.Base.Orientation}:
                raise BadPicture(f"this AVIF file may say where it was taken; {EXPORT}")
            return data
    with opened(io.BytesIO(data), kind) as image:
        if saved := saved_gif(image) if kind == "GIF" else _saved_without_loss(image, kind):
            return saved
    raise BadPicture(f"this {kind} file would lose detail along with its metadata; {EXPORT}")


def _copied_png(data: bytes) -> bytes:
    source, copy = io.BytesIO(data), io.BytesIO()
    copy.write(source.read(8))
    chunks, name = ChunkStream(source), b""
    while name != b"IEND":
        name, _, length = chunks.read()
        body = source.read(length + 4)[:length]  # and its checksum
        if name in PNG_KEPT:
            putchunk(copy, name, body)
    return copy.getvalue()


def _copied_jpeg(data: bytes) -> bytes | None:
    """None unless all of the metadata is in the header, where Pillow lists it."""
    with opened(stream := io.BytesIO(data), "JPEG") as image:
        assert isinstance(image, JpegImageFile)
        header, segments = data[: stream.tell()], image.applist
    scans, end, _ = data[len(header) :].partition(b"\xff\xd9")  # phones append previews and video
    for name, body in segments:
        marker = 0xFFFE if name == "COM" else 0xFFE0 + int(name.removeprefix("APP"))
        if not JPEG_KEPT.fullmatch(name.encode() + body):
            header = header.replace(marker.to_bytes(2) + (len(body) + 2).to_bytes(2) + body, b"", 1)
    return None if re.search(rb"\xff[\xe0-\xfe]", scans) else header + scans + end


def _jpeg_saved_again(image: JpegImageFile) -> bytes:
    """With the camera's own tables, turned as the picture is, most blocks come out as they were."""
    tables = [np.reshape(table, (8, 8)) for table in image.quantization.values()]
    sideways = orientation(image) >= 5
    return _saved(
        [_bare(image)],
        "JPEG",
        icc_profile=image.info.get("icc_profile"),
        qtables=[(table.T if sideways else table).ravel().tolist() for table in tables],
        subsampling=2 if get_sampling(image) == 2 else 0,  # 4:2:2 has no sideways form
    )


def _saved_without_loss(image: Image.Image, kind: str) -> bytes | None:
    """Every frame or page, or None if Pillow cannot write one."""
    options: dict[str, Any] = {"lossless": True, "exact": True, "compression": "tiff_adobe_deflate"}
    options |= {key: image.info[key] for key in ("loop", "dpi", "icc_profile") if key in image.info}
    frames, durations = [], []
    for frame in ImageSequence.Iterator(image):
        check_page(frame)
        if not _can_be_written(frame):
            return None
        frames.append(_bare(frame))
        durations.append(frame.info.get("duration", 0))
    if len(frames) > 1:
        options |= {"save_all": True, "duration": durations}
    return _saved(frames, kind, **options)


def _can_be_written(image: Image.Image) -> bool:
    """Whether Pillow holds, and would write, the very numbers that the file has."""
    if not isinstance(image, TiffImageFile):
        tiles = getattr(image, "tile", ())
        return image.mode == "I;16" or not any(";16" in str(tile.args) for tile in tiles)
    tags, tag = image.tag_v2, ExifTags.Base
    signed = tags.get(tag.SampleFormat, (1,))[0] == 2
    if tag.SubIFDs in tags or signed != (image.mode == "I") or 0 in tags.get(tag.ExtraSamples, ()):
        return False
    if image.mode[0] in "IF":
        return bits_of(image) != 12 and tags.get(tag.PhotometricInterpretation) != 0
    return bits_of(image) <= 8


def _bare(image: Image.Image) -> Image.Image:
    """An upright copy that knows nothing of its file."""
    image.load()
    turn = orientation(image)
    copy = image.transpose(TURNS[turn]) if turn > 1 else image.copy()
    copy.info = {key: value for key, value in image.info.items() if key == "transparency"}
    return copy


def _saved(frames: Iterable[Image.Image], kind: str, **options: Any) -> bytes:
    first, *others = frames
    first.save(stream := io.BytesIO(), kind, append_images=others, **options)
    return stream.getvalue()
