"""Save a GIF's frames again, each with the very colours that it had.

A frame may draw 256 colours of its own over the frame before it. Pillow reads the two as one
picture, and left to itself would squeeze that into 256 colours.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, ImageSequence

KEEP, CLEAR = 1, 2  # what happens to a frame before the next is drawn


def saved_gif(image: Image.Image) -> bytes | None:
    """None if some frame needs more colours than a GIF has."""
    about = {"loop": image.info.get("loop"), "duration": 1}  # a duration asks for GIF89a
    pieces, _ = GifImagePlugin.getheader(Image.new("P", image.size), info=about)
    has_holes = any((pixels >> 24 == 0).any() for pixels in _frames(image))
    before = None
    for pixels in _frames(image):
        wanted = pixels >> 24 > 0 if before is None else pixels != before
        changed = None if before is None else Image.fromarray(wanted).getbbox() or (0, 0, 1, 1)
        left, top, right, bottom = changed or (0, 0, *image.size)
        box = np.s_[top:bottom, left:right]
        patch = _indexed(pixels[box], wanted[box]) or _indexed(pixels[box], pixels[box] >> 24 > 0)
        if not patch:
            return None
        options = {str(key): value for key, value in patch.info.items()}
        options |= {"duration": image.info.get("duration", 0), "include_color_table": True}
        disposal = CLEAR if has_holes else KEEP
        pieces += GifImagePlugin.getdata(patch, (left, top), disposal=disposal, **options)
        before = None if has_holes else pixels
    return b"".join(pieces) + b";"


def _frames(image: Image.Image) -> Iterator[NDArray[np.uint32]]:
    """As they show, with one number to a pixel. Its top byte is the opacity."""
    for frame in ImageSequence.Iterator(image):
        yield np.asarray(frame.convert("RGBA")).view("<u4")[..., 0]


def _indexed(pixels: NDArray[np.uint32], drawn: NDArray[np.bool]) -> Image.Image | None:
    colours = np.unique(pixels[drawn])
    if len(colours) + (not drawn.all()) > 256:
        return None
    indices = np.where(drawn, np.searchsorted(colours, pixels), len(colours))
    patch = Image.fromarray(indices.astype(np.uint8))
    patch.putpalette(np.append(colours, np.uint32(0))[:256].astype("<u4").tobytes(), "RGBX")
    if len(colours) < 256:
        patch.info["transparency"] = len(colours)
    return patch
