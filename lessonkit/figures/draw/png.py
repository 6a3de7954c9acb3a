"""A frame's levels as a PNG file.

Most of a large build is this. Pillow tries every filter on every row; the Paeth filter alone, over
the whole array at once, takes less than half the time and gives files as small.
"""

import struct
import zlib
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

GREY, COLOUR, INDEXED = 0, 2, 3  # PNG's colour types
PAETH = 4


def to_png(levels: NDArray[np.uint8], palette: Mapping[bytes, bytes]) -> bytes:
    """`palette` holds the PLTE and tRNS chunks, if the levels are indices."""
    rows, columns = levels.shape[:2]
    colour_type = INDEXED if palette else COLOUR if levels.ndim == 3 else GREY
    lines = np.full((rows, 1 + levels[0].size), PAETH, np.uint8)
    lines[:, 1:] = (levels - predicted(levels)).reshape(rows, -1)
    compressor = zlib.compressobj(memLevel=9, strategy=zlib.Z_RLE)  # fast, and as small on pictures
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", columns, rows, 8, colour_type, 0, 0, 0),
        **palette,
        b"IDAT": compressor.compress(lines.data) + compressor.flush(),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4)
        for name, data in chunks.items()
    )


def predicted(levels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Of each pixel's left, upper and corner neighbours, the nearest to left + upper − corner."""
    padded = np.zeros((levels.shape[0] + 1, levels.shape[1] + 1, *levels.shape[2:]), np.uint8)
    padded[1:, 1:] = levels
    left, upper, corner = padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]
    low, high = np.minimum(left, upper), np.maximum(left, upper)
    turn = 3 * corner.astype(np.int16) - left - upper
    takes_high = turn <= low
    takes_low = (high <= turn) & ~takes_high
    # Bytes wrap round, so these differences are exact. np.where would take several times as long.
    chosen: NDArray[np.uint8] = corner + takes_high * (high - corner) + takes_low * (low - corner)
    return chosen
