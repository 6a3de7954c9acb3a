"""Draw matplotlib artists as a small SVG that follows the page's light or dark theme."""

import io
import re
import warnings
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from lessonkit.palette import THEME, css_variables

NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
# Black is the default of many marks, and would vanish in the dark theme.
NAMES = {light: name for name, (light, _) in THEME.items()} | {"#000000": "ink"}
TAG = re.compile(r"\s*<(?!/text>|/?tspan)[^>]*>|<[^>]*>")
COLOUR = re.compile("(?<=: )(?:" + "|".join(NAMES) + ")")
COORDINATES = re.compile(r' (?:d|x|y)="[^"]*"')
FINE_DIGITS = re.compile(r"(?<=\.\d\d)\d+| \n|\n")
NOISE = re.compile(r"""font-family: [^;"]*;? ?| transform="rotate\(-?0 [^"]*\"""")
BASE_STYLE = (
    "svg{fill:var(--ink)}*{stroke-linejoin:round}"
    "text{font-family:-apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif;white-space:pre}"
)
MANY_MARKERS = 6

# The browser sets the text, in its own fonts.
warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not")


class CompactRenderer(RendererSVG):
    """Leaves out the named groups, and lists a crowd of markers as points: a tenth of the size."""

    crowds = 0

    def open_group(self, s: str, gid: str | None = None) -> None:
        pass

    def close_group(self, s: str) -> None:
        pass

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        points = trans.transform(path.vertices)
        points = points[np.isfinite(points).all(axis=1)]
        if box := gc.get_clip_rectangle():
            points = points[((points + 0.5 >= box.min) & (points - 0.5 <= box.max)).all(axis=1)]
        whole = self.new_gc()  # a marker on the edge of the axes is not cut in half
        whole.copy_properties(gc)
        whole.set_clip_rectangle(None)
        whole.set_clip_path(None)
        if len(points) < MANY_MARKERS:
            for x, y in points:
                self.draw_path(
                    whole, marker_path, marker_trans + Affine2D().translate(x, y), rgbFace
                )
            return
        self.crowds += 1
        name = f"m{self.crowds}"
        self.writer.start("marker", id=name, overflow="visible", markerUnits="userSpaceOnUse")
        self.draw_path(
            whole, marker_path, marker_trans + Affine2D().translate(0, self.height), rgbFace
        )
        self.writer.end("marker")
        listed = " ".join(f"{x:.1f},{self.height - y:.1f}" for x, y in points.tolist())
        self.writer.element("polyline", points=listed, style=f"fill:none;marker:url(#{name})")


def to_svg(artists: Iterable[Artist], width: int, height: int) -> bytes:
    stream = io.StringIO()
    renderer = CompactRenderer(width, height, stream, metadata=NO_METADATA)
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    # What comes before is matplotlib's prologue and its style rule. Only tags are tidied: text
    # that an author typed stays as it is.
    body = TAG.sub(lambda tag: tidy(tag[0]), stream.getvalue().partition("</defs>")[2]).rstrip()
    used = [name for name in THEME if f"var(--{name})" in BASE_STYLE + body]
    light, dark = css_variables(used)
    links = ' xmlns:xlink="http://www.w3.org/1999/xlink"' if "xlink:" in body else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg"{links} width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}"><style>svg{{{light}}}'
        f"@media(prefers-color-scheme:dark){{svg{{{dark}}}}}{BASE_STYLE}</style>{body}"
    ).encode()


@lru_cache(maxsize=256)  # most tags come again in every frame
def tidy(tag: str) -> str:
    tag = COLOUR.sub(lambda colour: f"var(--{NAMES[colour[0]]})", tag.lstrip())
    tag = COORDINATES.sub(lambda numbers: FINE_DIGITS.sub("", numbers[0]), tag)
    return NOISE.sub("", tag) if tag.startswith(("<text", "<tspan")) else tag
