"""A mark's style. Whether its colours follow the page's theme depends on what lies under it."""

from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from lessonkit.figures.draw.colours import LINE, NAMES, as_hex, themed, themed_text
from lessonkit.figures.draw.drawing import OWN_ID, Box
from lessonkit.figures.draw.svg_parts import path_data
from lessonkit.palette import CONCEPTS, INK, PAPER

# The gid of an artist whose colours are the same in both themes, and of a patch that also keeps
# the colours of all that is drawn on it.
EXACT, EXACT_GROUND = "lessonkit-exact", "lessonkit-exact-ground"
CAPS = {"round": ";stroke-linecap:round", "projecting": ";stroke-linecap:square"}
SMALLEST_GROUND = 6  # points. No text stands on a smaller area


class Painter:
    def __init__(self) -> None:
        self.gids: list[str | None] = []  # of the artists that are being drawn, outermost first
        self.exact_grounds: list[Box] = []
        self.areas: list[tuple[Box, NDArray[np.float64], str]] = []  # opaque, with their colours

    def copy(self) -> "Painter":
        other = Painter()
        other.exact_grounds, other.areas = [*self.exact_grounds], [*self.areas]
        return other

    def note_area(
        self, gc: GraphicsContextBase, face: Any, box: Box, outline: NDArray[np.float64]
    ) -> None:
        if EXACT_GROUND in self.gids:
            self.exact_grounds.append(box)
        elif opacity(gc, face) > 0.6 and min(box[2] - box[0], box[3] - box[1]) > SMALLEST_GROUND:
            self.areas.append((box, outline, as_hex(tuple(face))))

    def is_exact(self, box: Box) -> bool:
        if EXACT in self.gids or EXACT_GROUND in self.gids:
            return True
        x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        return any(g[0] + 1 < x < g[2] - 1 and g[1] + 1 < y < g[3] - 1 for g in self.exact_grounds)

    def style_of(self, gc: GraphicsContextBase, face: Any, box: Box, use: str) -> str:
        exact = self.is_exact(box)

        def paint(name: str, rgba: Any, use: str) -> str:
            colour = as_hex(tuple(rgba))
            alpha = opacity(gc, rgba)
            css = f"{name}:{colour if exact else themed(colour, use)}"
            return css if alpha == 1 else f"{css};{name}-opacity:{alpha:.3g}"

        style = "fill:none" if face is None else paint("fill", face, use)
        if width := gc.get_linewidth():
            style += f";{paint('stroke', gc.get_rgb(), LINE)};stroke-width:{width:.3g}"
            style += CAPS.get(gc.get_capstyle(), "")
            if (join := gc.get_joinstyle()) != "round":
                style += f";stroke-linejoin:{join}"
            offset, dashes = gc.get_dashes()
            if dashes is not None:
                style += f";stroke-dasharray:{','.join(f'{d:.3g}' for d in np.ravel(dashes))}"
                style += f";stroke-dashoffset:{offset:.3g}" * bool(offset)
        elif not gc.get_antialiased():
            style += ";shape-rendering:crispEdges"  # or neighbouring areas would show seams
        return style

    def pattern(self, gc: GraphicsContextBase, hatch: Path, box: Box) -> str:
        data, _ = path_data(hatch.cleaned(Affine2D().scale(72, -72).translate(0, 72), curves=True))
        rgba = tuple(np.ravel(gc.get_hatch_color()))
        colour, faint = as_hex(rgba), f";opacity:{rgba[3]:.3g}" * bool(rgba[3] < 1)
        colour = colour if self.is_exact(box) else themed(colour, LINE)
        return (
            f'<pattern id="{OWN_ID}" patternUnits="userSpaceOnUse" width="72" height="72">'
            f'<path d="{data}" style="fill:{colour};stroke:{colour}{faint};'
            f'stroke-width:{gc.get_hatch_linewidth():g}"/></pattern>'
        )

    def text_colour(self, colour: str, box: Box) -> str:
        if self.is_exact(box):
            return colour
        x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        for (left, top, right, bottom), outline, area in reversed(self.areas):
            if left < x < right and top < y < bottom and Path(outline).contains_point((x, y)):
                fits = left < box[0] and top < box[1] and box[2] < right and box[3] < bottom
                if fits and colour == INK and NAMES.get(area) in CONCEPTS:
                    return themed(PAPER, LINE)  # those colours were chosen to contrast with it
                return themed_text(colour, area)
        return themed(colour, LINE)


def opacity(gc: GraphicsContextBase, rgba: Any) -> float:
    return float(gc.get_alpha() if gc.get_forced_alpha() or len(rgba) < 4 else rgba[3])
