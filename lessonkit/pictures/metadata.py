"""A picture file without what it says about where, when and with what it was taken.

Wherever the picture is already upright its compressed data is copied, so nothing is lost.
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageSequence, JpegImagePlugin

from lessonkit.pictures.opening import TURNS, opened, orientation

# Only what draws the picture is kept: cameras and editors invent new kinds of metadata.
PNG_KEPT = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT pHYs acTL fcTL fdAT".split()
WEBP_KEPT = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
JPEG_KEPT = (b"\xff\xe0\0\x10JFIF", b"ICC_PROFILE", b"Adobe")  # a longer JFIF has a thumbnail
JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
JPEG_END = b"\xff\xd9"


def without_metadata(file: Path) -> bytes:
    """The same picture in the same format, upright, with no EXIF, XMP or comments."""
    with opened(file) as image:
        image.draft(None, (1, 1))
        image.load()  # finds a file that is cut short
        turn = orientation(image)
        kind = "JPEG" if image.format == "MPO" else str(image.format)
    with opened(file) as image:
        data = _saved_again(image, kind, turn) if turn > 1 or kind == "TIFF" else file.read_bytes()
        strip = {"JPEG": _jpeg, "PNG": _png, "WEBP": _webp, "GIF": _gif}.get(kind)
        return b"".join(strip(data)) if strip else data


def _saved_again(image: Image.Image, kind: str, turn: int) -> bytes:
    options: dict[str, Any] = {"icc_profile": image.info.get("icc_profile")}
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        options |= _same_quality(image, sideways=turn >= 5)
    elif kind == "WEBP":
        options["lossless"] = True
    elif kind == "TIFF":
        options["compression"] = "tiff_adobe_deflate"
    moves = kind in ("PNG", "WEBP") and getattr(image, "is_animated", False)
    frames = [
        frame.transpose(TURNS[turn]) if turn > 1 else frame.copy()
        for frame in (ImageSequence.Iterator(image) if moves else [image])
    ]
    if moves:
        options["duration"] = [frame.info.get("duration", 0) for frame in frames]
        options |= {"save_all": True, "append_images": frames[1:], "loop": image.info["loop"]}
    frames[0].info = {key: value for key, value in image.info.items() if key == "transparency"}
    frames[0].save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def _same_quality(image: JpegImagePlugin.JpegImageFile, sideways: bool) -> dict[str, Any]:
    """With the camera's own tables, turned as the picture is, most blocks come out as they were."""
    tables = [np.reshape(table, (8, 8)) for table in image.quantization.values()]
    sampling = JpegImagePlugin.get_sampling(image)
    return {
        "qtables": [(table.T if sideways else table).ravel().tolist() for table in tables],
        "subsampling": 2 if sampling == 2 else 0,  # 4:2:2 has no sideways form
    }


def _jpeg(data: bytes) -> Iterator[bytes]:
    at = 0
    while (marker := JPEG_MARKER.search(data, at)) and marker[0] != JPEG_END:
        start = marker.start()
        yield data[at:start]  # the compressed picture lies between segments
        at = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        segment = data[start:at]
        if segment[1] < 0xE0 or any(sign in segment[:16] for sign in JPEG_KEPT):
            yield segment
    yield data[at : marker.end() if marker else None]  # phones append previews and video


def _png(data: bytes) -> Iterator[bytes]:
    yield data[: (at := 8)]
    name = b""
    while at < len(data) and name != b"IEND":
        end = at + 12 + int.from_bytes(data[at : at + 4])
        if (name := data[at + 4 : at + 8]) in PNG_KEPT:
            yield data[at:end]
        at = end


def _webp(data: bytes) -> Iterator[bytes]:
    body, at = bytearray(b"WEBP"), 12
    while at < len(data):
        size = int.from_bytes(data[at + 4 : at + 8], "little")
        end = at + 8 + size + size % 2
        if data[at : at + 4] in WEBP_KEPT:
            body += data[at:end]
        at = end
    if body[4:8] == b"VP8X":
        body[12] &= ~0b1100  # the flags that promise EXIF and XMP
    yield b"RIFF" + len(body).to_bytes(4, "little") + body


def _gif(data: bytes) -> Iterator[bytes]:
    def palette(flags: int) -> int:
        return 6 << (flags & 7) if flags & 0x80 else 0

    yield data[: (at := 13 + palette(data[10]))]
    while data[at : at + 1] in (b",", b"!"):  # a frame or an extension
        start = at
        at += 11 + palette(data[at + 9]) if data[at : at + 1] == b"," else 2
        while data[at]:
            at += data[at] + 1
        block = data[start : (at := at + 1)]
        if block.startswith((b",", b"!\xf9", b"!\xff\x0bNETSCAPE", b"!\xff\x0bICCRGBG1")):
            yield block
    yield b";"
