"""Choose what matplotlib draws as pixels, and which pictures keep their own."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, QuadMesh, TriMesh
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from lessonkit.figures.draw.contents import plotted_on

Change = tuple[Artist, str, Any]  # a property's name, and its value while the figure is drawn

# Of shapes in one axes, and in a whole figure. More are drawn as pixels.
AXES_BYTES, FIGURE_BYTES = 200_000, 800_000
POINT_BYTES, SHAPE_BYTES = 12, 70
BLOCKS = ("auto", "antialiased", "nearest", "none")  # ways to enlarge that show each pixel


def pixel_changes(everywhere: list[Axes]) -> Iterator[Change]:
    sizes = [sum(map(bytes_for, plotted_on(axes))) for axes in everywhere]
    most = AXES_BYTES if sum(sizes) <= FIGURE_BYTES else min(AXES_BYTES, FIGURE_BYTES / len(sizes))
    for axes, size in zip(everywhere, sizes, strict=True):
        for artist in plotted_on(axes):
            if not isinstance(artist, AxesImage):
                if size > most or isinstance(artist, QuadMesh | TriMesh):
                    yield artist, "rasterized", True
            elif type(artist) is AxesImage and artist.get_interpolation() in BLOCKS:
                yield artist, "interpolation", interpolation_for(artist)


def interpolation_for(image: AxesImage) -> str:
    """With "none", matplotlib hands over the picture's own pixels, but drops an array of alphas."""
    if is_enlarged(image) and not isinstance(image.get_alpha(), np.ndarray):
        return "none"
    return "nearest" if image.get_interpolation() == "none" else image.get_interpolation()


def is_enlarged(image: AxesImage) -> bool:
    """Otherwise it needs matplotlib's averaging, since a browser would drop rows or columns."""
    assert image.axes
    rows, columns = image.get_size()
    box, pixels_in_a_point = image.axes.bbox, image.axes.figure.dpi / 72
    return bool(rows <= box.height / pixels_in_a_point and columns <= box.width / pixels_in_a_point)


def is_crowded(artists: Iterable[Artist]) -> bool:
    return sum(map(bytes_for, artists)) > AXES_BYTES


def bytes_for(artist: Artist) -> int:
    """About how much SVG it would take."""
    if isinstance(artist, Line2D):
        points = np.size(artist.get_xdata())
        if points > 2_000 and artist.get_marker() in ("", " ", "None", "none"):
            points = len(artist.get_path().cleaned(artist.get_transform(), True, simplify=True))
        return SHAPE_BYTES + POINT_BYTES * points
    if isinstance(artist, Collection) and not isinstance(artist, QuadMesh | TriMesh):
        shapes = sum(SHAPE_BYTES + POINT_BYTES * len(path) for path in artist.get_paths()[:10_000])
        copies = len(np.asarray(artist.get_offsets()))
        return shapes + copies * (POINT_BYTES if are_alike(artist) else 2 * SHAPE_BYTES)
    return SHAPE_BYTES + POINT_BYTES * len(artist.get_path()) if isinstance(artist, Patch) else 0


def are_alike(shapes: Collection) -> bool:
    """Of one colour and one size, so that they share a marker."""
    sizes: Any = getattr(shapes, "get_sizes", list)()
    return len(shapes.get_facecolor()) <= 1 and shapes.get_array() is None and np.size(sizes) <= 1
