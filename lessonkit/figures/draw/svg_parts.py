"""matplotlib's paths, pixels and fonts as pieces of SVG."""

import base64
import io
from functools import lru_cache
from pathlib import PurePath

import numpy as np
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray
from PIL import Image

LETTERS = {1: "M", 2: "L", 3: "Q", 4: "C"}  # by matplotlib's codes
LONG_LINE = 30  # vertices. One decimal is enough for a longer path, and saves a fifth of its size
LARGE_PNG = 60_000  # bytes. A picture that needs more is a photograph, which WebP keeps as well
SHARP_FROM = 400  # pixels. A smaller picture is enlarged by repeating, so no browser blurs it


def path_data(path: Path, decimals: int | None = None) -> tuple[str, NDArray[np.float64]]:
    """For a path that `Path.cleaned` made. Also gives the points that it passes."""
    codes = np.asarray(path.codes)
    points = np.asarray(path.vertices)[(codes != Path.STOP) & (codes != Path.CLOSEPOLY)]
    if decimals is None:
        decimals = 1 if len(points) > LONG_LINE else 2
    return path_format(codes.tobytes()) % tuple(points.round(decimals).ravel().tolist()), points


@lru_cache(maxsize=1024)
def path_format(codes: bytes) -> str:
    """SVG repeats the last command, and takes a line to follow a move."""
    parts, last = [], ""
    for code in codes:
        if letter := LETTERS.get(code):
            repeats = letter == last != "M" or (last, letter) == ("M", "L")
            parts.append(" %.7g %.7g" if repeats else f"{letter}%.7g %.7g")
            last = letter
        elif code == Path.CLOSEPOLY:
            parts.append(last := "z")
    return "".join(parts)


@lru_cache(maxsize=8)  # a picture may be in every frame
def image_address(pixels: bytes, width: int, height: int, repeat: bool) -> str:
    image = Image.frombytes("RGBA", (width, height), pixels)
    if image.getchannel("A").getextrema() == (255, 255):
        image = image.convert("RGB")
    if image.mode == "RGB" and image.getcolors(256):
        image = with_palette(np.frombuffer(pixels, np.uint32).reshape(height, width))
    if repeat:
        size = (side * max(1, SHARP_FROM // side) for side in image.size)
        image = image.resize((next(size), next(size)), Image.Resampling.NEAREST)
    image.save(stream := io.BytesIO(), kind := "png", compress_level=4)
    if stream.tell() > LARGE_PNG:
        image.save(smaller := io.BytesIO(), "webp", quality=90, method=1)
        if 2 * smaller.tell() < stream.tell():
            stream, kind = smaller, "webp"
    return f"data:image/{kind};base64,{base64.b64encode(stream.getvalue()).decode()}"


def with_palette(pixels: NDArray[np.uint32]) -> Image.Image:
    """Pillow's `quantize` merges near colours, even when there is room for all."""
    colours = np.unique(pixels)
    image = Image.fromarray(colours.searchsorted(pixels).astype(np.uint8))
    image.putpalette(colours.tobytes(), "RGBX")
    return image


@lru_cache(maxsize=4096)
def text_extent(text: str, font: FontProperties, is_maths: bool) -> tuple[float, float, float]:
    """Width, height and descent, in points."""
    return text_to_path.get_text_width_height_descent(text, font, is_maths)


@lru_cache(maxsize=1024)
def maths_outline(text: str, font: FontProperties) -> str:
    """Path data for a font size of 100, with y upwards."""
    points, codes = text_to_path.get_text_path(font, text, ismath=True)
    return path_data(Path(points, codes).cleaned(curves=True), 0)[0] if len(points) else ""


@lru_cache(maxsize=256)
def font_style(font: FontProperties) -> tuple[str, str]:
    """The CSS of a font's size and shape, and the families to ask for unless it is the default."""
    style = f"font-size:{font.get_size_in_points():.4g}px"
    if font.get_style() != "normal":
        style += f";font-style:{font.get_style()}"
    if (weight := font_manager.weight_dict.get(str(font.get_weight()), font.get_weight())) != 400:
        style += f";font-weight:{weight}"
    file = font_manager.findfont(font)
    if PurePath(file).stem.partition("-")[0] == "DejaVuSans":
        return style, ""
    name = "".join(c for c in font_manager.get_font(file).family_name if c.isalnum() or c in " -")
    generic = next((f for f in font.get_family() if f in ("serif", "monospace")), "sans-serif")
    return style, f"'{name}',{generic}"
