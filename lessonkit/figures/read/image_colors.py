"""Any stored pixels, as the 8-bit sRGB that a viewer shows on a white page."""

import io
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PIL import ExifTags, Image

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

BAND_PIXELS = 1 << 20


def as_shown(image: Image.Image, mode: str, alpha: Image.Image | None = None) -> Image.Image:
    """The picture in `mode`, "L" or "RGB". `alpha` overrides its own transparency."""
    to_bytes = _scaler(image) if image.mode[0] in "IF" else None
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


def _scaler(image: Image.Image) -> Callable[[Image.Image], Image.Image]:
    """Pillow clips deep grey levels to 255; they must be scaled."""
    black, white = _ends(image)

    def scale(band: Image.Image) -> Image.Image:
        levels = (np.asarray(band, dtype=float) - black) * (255 / (white - black))
        return Image.fromarray(np.nan_to_num(levels).clip(0, 255).round().astype(np.uint8))

    return scale


def _ends(image: Image.Image) -> tuple[float, float]:
    """The stored values of black and white."""
    if image.mode.startswith("I;16"):
        tags = getattr(image, "tag_v2", {})
        top = 2 ** tags.get(ExifTags.Base.BitsPerSample, (16,))[0] - 1
        return (top, 0) if tags.get(ExifTags.Base.PhotometricInterpretation) == 0 else (0, top)
    # Floats and signed integers declare no range: take the usual one that holds them.
    levels = np.asarray(image)
    finite = np.isfinite(levels)
    low = float(levels.min(where=finite, initial=0))
    high = float(levels.max(where=finite, initial=0))
    if image.mode == "F" and low > -0.5 and high < 1.5:  # filters overshoot a little
        return 0, 1
    return (0, 255) if low == 0 and high <= 255 else (low, high)


def _to_srgb(profile: bytes | None, mode: str) -> "ImageCmsTransform | None":
    if not profile:
        return None
    from PIL import ImageCms

    srgb = ImageCms.createProfile("sRGB")
    try:
        return ImageCms.buildTransform(io.BytesIO(profile), srgb, mode, "RGB")
    except ImageCms.PyCMSError:
        return None  # viewers also pass over a profile that is broken or for other channels
