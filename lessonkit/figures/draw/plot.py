"""Draw any matplotlib figure."""

import logging
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import matplotlib.figure
from matplotlib.axes import Axes

from lessonkit.figures.draw.contents import all_axes, description_of, has_data, plotted_on
from lessonkit.figures.draw.drawing import MEASURED_FONT, Drawing, Point, grown
from lessonkit.figures.draw.grounds import ground_changes, whole_ground
from lessonkit.figures.draw.pixels import Change, pixel_changes
from lessonkit.figures.draw.renderer import IMAGE_DPI, Renderer

MARGIN, GROUND_MARGIN = 3, 7  # points
Handle = Any  # as in Frame.handles, or None

# The browser sets the text, in its own fonts.
warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not")
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


def draw_plot(figure: matplotlib.figure.Figure, handle: Handle = None) -> Drawing:
    """Cropped to what it shows, as in a notebook."""
    renderer = draw_figure(figure)
    if not (box := renderer.extent()):
        raise ValueError("the matplotlib figure is empty; draw something on it")
    return Drawing(
        renderer.marks,
        grown(box, GROUND_MARGIN if renderer.ground else MARGIN),
        MEASURED_FONT,
        text_size=next(iter(renderer.text_sizes.most_common(1)), (0, 0))[0],
        handle=None if handle is None else handle_point(handle, figure.axes[0], renderer),
        description=description_of(figure),
        has_data=has_data(figure),
    )


def draw_figure(figure: matplotlib.figure.Figure, whole_markers: bool = False) -> Renderer:
    renderer = Renderer(
        float(figure.bbox.width), float(figure.bbox.height), figure.dpi, whole_markers
    )
    everywhere = all_axes(figure)
    with changed(pixel_changes(everywhere)):
        if colour := whole_ground(figure):
            renderer.lay_ground(colour)
        with changed([*ground_changes(figure), (figure.patch, "visible", False)]):
            artists = (artist for axes in everywhere for artist in (axes, *plotted_on(axes)))
            has_pixels = any(artist.get_rasterized() for artist in artists)
            figure.draw(with_pixels(renderer, figure) if has_pixels else renderer)
    return renderer


def with_pixels(renderer: Renderer, figure: matplotlib.figure.Figure) -> Any:
    """A renderer that hands each rasterised artist to ours as a picture."""
    from matplotlib.backends.backend_mixed import MixedModeRenderer

    width, height = figure.get_size_inches()
    return MixedModeRenderer(figure, width, height, IMAGE_DPI, renderer)


@contextmanager
def changed(changes: Iterable[Change]) -> Iterator[None]:
    """Only for the `with` block, since the next frame may show the same figure."""
    with ExitStack() as undo:
        for artist, name, value in changes:
            setter = getattr(artist, f"set_{name}")
            undo.callback(setter, getattr(artist, f"get_{name}")())
            setter(value)
        yield


def handle_point(handle: Sequence[Any], usual: Axes, renderer: Renderer) -> Point:
    x, y, axes = (*handle, usual)[:3]
    middle = axes.transData.inverted().transform(axes.transAxes.transform((0.5, 0.5)))
    x = middle[0] if x is None else axes.convert_xunits(x)
    y = middle[1] if y is None else axes.convert_yunits(y)
    across, down = renderer.placed(axes.transData).transform((x, y)).tolist()
    return across, down
