"""Choose what looks on the dark page just as it does on the light one.

Pixels cannot follow the theme, and a colour map must agree with its colour bar. Axes that hold
them keep their background, and so does all that is drawn on it.
"""

from collections.abc import Iterator

import matplotlib.figure
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.colorbar import Colorbar
from matplotlib.image import AxesImage
from matplotlib.patches import Patch

from lessonkit.figures.draw.colours import as_hex
from lessonkit.figures.draw.contents import all_axes, plotted_on
from lessonkit.figures.draw.paint import EXACT, EXACT_GROUND
from lessonkit.figures.draw.pixels import Change
from lessonkit.palette import PAPER

DARK = 0.5  # of the strongest of red, green and blue


def ground_changes(figure: matplotlib.figure.Figure) -> Iterator[Change]:
    """The painter knows an artist by its gid."""
    for axes in filter(keeps_ground, all_axes(figure)):
        yield axes.patch, "gid", EXACT_GROUND
        for artist in plotted_on(axes):
            if needs_light_ground(artist) or is_colour_bar(axes):  # whose tips stand out of it
                yield artist, "gid", EXACT
    for part in figure.subfigs:
        if is_coloured(part.patch):
            yield part.patch, "gid", EXACT_GROUND


def whole_ground(figure: matplotlib.figure.Figure) -> str | None:
    """The colour to lay under the whole figure, where the backgrounds of its axes will not do."""
    if is_coloured(figure.patch):
        return colour_of(figure.patch)
    everywhere = all_axes(figure)
    kept = list(filter(keeps_ground, everywhere))
    if not all(map(has_plain_background, kept)):
        return PAPER
    # A legend must show a black line as black, even where it stands beside the axes.
    for axes in everywhere:
        if (axes in kept or axes.images) and (figure.legends or has_placed_legend(axes)):
            return PAPER
    # A colour bar that belongs to no artist explains colours that the author has picked from it.
    bars = {bar.ax for axes in everywhere for artist in plotted_on(axes) if (bar := bar_of(artist))}
    return PAPER if set(filter(is_colour_bar, everywhere)) - bars else None


def keeps_ground(axes: Axes) -> bool:
    has_colour = is_coloured(axes.patch)
    return has_colour or any(map(needs_light_ground, plotted_on(axes)))


def needs_light_ground(artist: Artist) -> bool:
    if isinstance(artist, AxesImage):
        shows_ground = artist.get_alpha() is not None or np.ma.is_masked(artist.get_array())
        return shows_ground or is_cut_out_and_dark(artist)
    is_colour_mapped = isinstance(artist, Collection) and artist.get_array() is not None
    return is_colour_mapped or artist.get_rasterized()


def is_cut_out_and_dark(image: AxesImage) -> bool:
    """Such as black strokes on a transparent ground, which the dark page would hide."""
    pixels = np.asarray(image.get_array())
    if pixels.shape[2:] != (4,):
        return False
    full = 255 if pixels.dtype == np.uint8 else 1
    alpha, brightness = pixels[..., 3], pixels[..., :3].max(axis=2)
    return bool(alpha.min() < full and (brightness[alpha > 0] < DARK * full).any())


def has_plain_background(axes: Axes) -> bool:
    """Twin axes have none, and the labels of round or 3-D ones lie half on it."""
    is_drawn = axes.axison and axes.get_frame_on() and is_opaque(axes.patch)
    return is_drawn and axes.name == "rectilinear"


def has_placed_legend(axes: Axes) -> bool:
    legend = axes.get_legend()
    return legend is not None and legend.get_bbox_to_anchor() is not axes.bbox


def is_colour_bar(axes: Axes) -> bool:
    return "outline" in axes.spines


def bar_of(artist: Artist) -> Colorbar | None:
    return getattr(artist, "colorbar", None)


def is_opaque(patch: Patch) -> bool:
    return bool(patch.get_visible() and np.ravel(patch.get_facecolor())[3] > 0.5)


def is_coloured(patch: Patch) -> bool:
    return is_opaque(patch) and colour_of(patch) not in ("#ffffff", PAPER)


def colour_of(patch: Patch) -> str:
    return as_hex(tuple(np.ravel(patch.get_facecolor())))
