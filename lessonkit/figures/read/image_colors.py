"""Any stored pixels, as the 8-bit sRGB that a viewer shows on a white page."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from lessonkit.faults import Place, count
from lessonkit.notes import note

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

BAND_PIXELS = 1 << 20
OVERSHOOT = 0.05  # how far past black or white a filter may have pushed a level


def as_shown(
    image: Image.Image, mode: str, place: Place, alpha: Image.Image | None = None
) -> Image.Image:
    """The picture in `mode`, "L" or "RGB". `alpha` overrides its own transparency."""
    to_bytes = _scaler(image, place)
    plain = "CMYK" if image.mode == "CMYK" else "L" if image.mode[0] in "1IF" else "RGB"
    plain = "L" if image.mode in ("L", "LA") else plain
    profile = _to_srgb(image.info.get("icc_profile"), plain)

    # A band at a time, so that no step holds a second copy of a large picture.
    shown = Image.new(mode, image.size, "white")
    rows = max(1, BAND_PIXELS // image.width)
    for top in range(0, image.height, rows):
        box = (0, top, image.width, min(top + rows, image.height))
        band = image.crop(box)
        mask = alpha.crop(box) if alpha else None
        if to_bytes:
            band = to_bytes(band)
        elif not mask and band.has_transparency_data:
            band = band.convert("RGBA")
            mask = band.getchannel("A")
        band.info.clear()
        band = band.convert(plain)
        if profile:
            band = profile.apply(band)
        if mask:
            band = Image.composite(band, Image.new(band.mode, band.size, "white"), mask)
        shown.paste(band.convert(mode), box)
    return shown


def _scaler(image: Image.Image, place: Place) -> Callable[[Image.Image], Image.Image] | None:
    """For grey levels that are not unsigned bytes, which Pillow would clip and not scale."""
    tags, tag = getattr(image, "tag_v2", {}), ExifTags.Base
    signed = tags.get(tag.SampleFormat, (1,))[0] == 2
    if image.mode[0] not in "IF" and not signed:
        return None
    # Pillow takes all bytes for unsigned, and all 32-bit integers for signed.
    sort = {"L": np.int8, "I": np.int32 if signed else np.uint32}.get(image.mode)

    def levels_of(band: Image.Image) -> NDArray[Any]:
        return np.asarray(band).view(sort) if sort else np.asarray(band)

    if image.mode.startswith("I;16"):
        black, white = 0, 2 ** tags.get(tag.BitsPerSample, (16,))[0] - 1
    else:
        black, white = _ends(levels_of(image), place)
    if tags.get(tag.PhotometricInterpretation) == 0:
        black, white = white, black

    def scale(band: Image.Image) -> Image.Image:
        levels = (levels_of(band).astype(float) - black) * (255 / (white - black))
        return Image.fromarray(np.nan_to_num(levels).clip(0, 255).round().astype(np.uint8))

    return scale


def _ends(levels: NDArray[Any], place: Place) -> tuple[Any, Any]:
    """The values of black and white, for a sort of number that declares no range."""
    known = np.isfinite(levels)
    if not known.all():
        note(place, f"{count(int((~known).sum()), 'pixel')} without a finite value: NaN is black")
        levels = levels[known]
    low, high = (float(levels.min()), float(levels.max())) if levels.size else (0, 0)
    for white in (1, 255) if levels.dtype.kind == "f" else (255,):
        overshoot = white * OVERSHOOT
        fits = -overshoot <= low and high <= white + overshoot
        fills = high >= white / 4 and high - low >= white / 16
        if fits and (fills or low == high):
            return 0, white
    if low == high:
        low, high = min(low, 0), max(high, 0)
    note(place, f"its values are stretched, so that {low:g} is black and {high:g} is white")
    return low, high


def _to_srgb(profile: bytes | None, mode: str) -> "ImageCmsTransform | None":
    if not profile:
        return None
    from PIL import ImageCms

    srgb = ImageCms.createProfile("sRGB")
    try:
        return ImageCms.buildTransform(io.BytesIO(profile), srgb, mode, "RGB")
    except ImageCms.PyCMSError:
        return None  # viewers also pass over a profile that is broken or for other channels
