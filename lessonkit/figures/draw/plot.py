"""Draw any matplotlib figure."""

import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import matplotlib.figure
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, QuadMesh, TriMesh
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from lessonkit.figures.draw.colours import as_hex
from lessonkit.figures.draw.drawing import MEASURED_FONT, Drawing, Mark, Point, grown, union
from lessonkit.figures.draw.paint import EXACT, EXACT_GROUND
from lessonkit.figures.draw.renderer import IMAGE_DPI, Renderer
from lessonkit.palette import PAPER

MOST_BYTES = 200_000  # of shapes in one axes. More are drawn as pixels
POINT_BYTES, SHAPE_BYTES = 12, 70
BLOCKS = ("auto", "antialiased", "nearest")  # ways to enlarge a picture that show its pixels
MARGIN = 3
Handle = Any  # as in Frame.handles, or None

# The browser sets the text, in its own fonts.
warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not")


def draw_plot(figure: matplotlib.figure.Figure, handle: Handle = None) -> Drawing:
    """Cropped to what it shows, as in a notebook."""
    renderer = draw_figure(figure)
    if not renderer.marks:
        raise ValueError("the matplotlib figure is empty; draw something on it")
    box = grown(union(mark.box for mark in renderer.marks), MARGIN)
    usual_size = next(iter(renderer.text_sizes.most_common(1)), (0, 0))[0]
    point = None if handle is None else handle_point(handle, figure.axes[0], renderer)
    return Drawing(
        renderer.marks,
        box,
        MEASURED_FONT,
        usual_size,
        point,
        description_of(figure),
        has_data(figure),
    )


def draw_figure(figure: matplotlib.figure.Figure, whole_markers: bool = False) -> Renderer:
    renderer = Renderer(
        float(figure.bbox.width), float(figure.bbox.height), figure.dpi, whole_markers
    )
    shown = figure.patch.get_visible()
    if is_coloured(figure.patch):
        renderer.painter.exact_grounds.append(renderer.reach)
        everything = '<rect x="-9999" y="-9999" width="99999" height="99999"/>'
        fill = f"fill:{as_hex(tuple(np.ravel(figure.get_facecolor())))}"
        width, height = (side * renderer.unit for side in renderer.size)
        renderer.marks.append(Mark(everything, fill, (0, 0, width, height)))
    everywhere = all_axes(figure)
    for axes in everywhere:
        prepare(axes)
    grounds = [ground_for(axes) for axes in everywhere if lacks_ground(axes)]
    for ground in grounds:
        figure.add_artist(ground)
    figure.patch.set_visible(False)
    if any(mark.get_rasterized() for axes in everywhere for mark in (axes, *marks_of(axes))):
        from matplotlib.backends.backend_mixed import MixedModeRenderer

        figure.draw(MixedModeRenderer(figure, *figure.get_size_inches(), IMAGE_DPI, renderer))  # type: ignore[arg-type,call-arg]
    else:
        figure.draw(renderer)
    figure.patch.set_visible(shown)
    for ground in grounds:
        ground.remove()
    return renderer


def has_content(figure: matplotlib.figure.Figure) -> bool:
    return len(figure.get_children()) > 1  # besides its background


def has_data(figure: matplotlib.figure.Figure) -> bool:
    """Whether it shows more than bare axes."""
    drawn = (a.has_data() or a.texts or a.tables or a.artists for a in all_axes(figure))
    return bool(any(drawn) or figure.images or figure.artists or figure.patches or figure.texts)


def description_of(figure: matplotlib.figure.Figure) -> str:
    sentences = [figure.get_suptitle()]
    for axes in figure.axes[:6]:
        x, y = axes.get_xlabel(), axes.get_ylabel()
        sentences += [axes.get_title(), f"{y} against {x}" if x and y else x or y]
    words = ". ".join(dict.fromkeys(filter(None, sentences))) or "A chart"
    return " ".join(re.sub(r"[$\\{}]", "", words).split()) + "."


def all_axes(figure: Any) -> list[Axes]:
    """With insets."""
    found = list(figure.axes)
    for axes in found:
        found += axes.child_axes
    return found


def marks_of(axes: Axes) -> list[Artist]:
    return [*axes.lines, *axes.collections, *axes.patches, *axes.images]


def is_coloured(patch: Patch) -> bool:
    rgba = tuple(np.ravel(patch.get_facecolor()))
    return patch.get_visible() and rgba[3] > 0.5 and as_hex(rgba) not in ("#ffffff", PAPER)


def prepare(axes: Axes) -> None:
    """Choose what is drawn as pixels, and what keeps its colours on the dark page."""
    marks = marks_of(axes)
    crowded = is_crowded(marks)
    for mark in marks:
        if isinstance(mark, AxesImage):
            if type(mark) is AxesImage and mark.get_interpolation() in BLOCKS and is_enlarged(mark):
                mark.set_interpolation("none")  # matplotlib then hands over the pixels as they are
        elif crowded or isinstance(mark, QuadMesh | TriMesh):
            mark.set_rasterized(True)
        if needs_light_ground(mark):
            mark.set_gid(EXACT)
            axes.patch.set_gid(EXACT_GROUND)
    if is_coloured(axes.patch):
        axes.patch.set_gid(EXACT_GROUND)


def lacks_ground(axes: Axes) -> bool:
    """Axes that are turned off draw no background. Those in 3-D are off, and draw their own."""
    return axes.patch.get_gid() == EXACT_GROUND and not axes.axison and axes.name != "3d"


def ground_for(axes: Axes) -> Artist:
    """Under all the axes, so that it hides none of them."""
    look: dict[str, Any] = {"color": PAPER, "lw": 0, "zorder": -np.inf, "in_layout": False}
    return Rectangle((0, 0), 1, 1, transform=axes.transAxes, gid=EXACT_GROUND, **look)


def is_enlarged(image: AxesImage) -> bool:
    """Otherwise it needs matplotlib's averaging, since a browser would drop rows or columns."""
    assert image.axes
    rows, columns = image.get_size()
    box, pixels_in_a_point = image.axes.bbox, image.axes.figure.dpi / 72
    return bool(rows <= box.height / pixels_in_a_point and columns <= box.width / pixels_in_a_point)


def needs_light_ground(mark: Artist) -> bool:
    """Pixels cannot follow the theme, and a colour map must agree with its colour bar."""
    if isinstance(mark, AxesImage):
        return mark.get_alpha() is not None or np.ma.is_masked(mark.get_array())
    return mark.get_rasterized() or (isinstance(mark, Collection) and mark.get_array() is not None)


def is_crowded(marks: Iterable[Artist]) -> bool:
    return sum(map(bytes_for, marks)) > MOST_BYTES


def bytes_for(mark: Artist) -> int:
    """About how much SVG it would take."""
    if isinstance(mark, Line2D):
        points = np.size(mark.get_xdata())
        if points > 2_000 and mark.get_marker() in ("", " ", "None", "none"):
            points = len(mark.get_path().cleaned(mark.get_transform(), True, simplify=True))
        return SHAPE_BYTES + POINT_BYTES * points
    if isinstance(mark, Collection) and not isinstance(mark, QuadMesh | TriMesh):
        colours, copies = len(mark.get_facecolor()), len(np.asarray(mark.get_offsets()))
        alike = (
            colours <= 1
            and mark.get_array() is None
            and np.size(getattr(mark, "get_sizes", list)()) <= 1
        )
        shapes = sum(SHAPE_BYTES + POINT_BYTES * len(path) for path in mark.get_paths()[:10_000])
        return shapes + copies * (POINT_BYTES if alike else 2 * SHAPE_BYTES)
    return SHAPE_BYTES + POINT_BYTES * len(mark.get_path()) if isinstance(mark, Patch) else 0


def handle_point(handle: Sequence[Any], usual: Axes, renderer: Renderer) -> Point:
    x, y, axes = (*handle, usual)[:3]
    middle = axes.transData.inverted().transform(axes.transAxes.transform((0.5, 0.5)))
    x = middle[0] if x is None else axes.convert_xunits(x)
    y = middle[1] if y is None else axes.convert_yunits(y)
    across, down = renderer.placed(axes.transData).transform((x, y)).tolist()
    return across, down
