"""The one matplotlib renderer. It turns each call to draw into a Mark."""

import copy
import html
import math
import re
from collections import Counter
from typing import Any, Literal, cast

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import ArrayLike, NDArray

from lessonkit.figures.draw import svg_parts
from lessonkit.figures.draw.colours import AREA, LINE, as_hex
from lessonkit.figures.draw.drawing import OWN_ID, Box, Mark, grown, shared, union
from lessonkit.figures.draw.paint import Painter, opacity
from lessonkit.figures.draw.svg_parts import path_data

IMAGE_DPI = 200
ANCHORS = {"center": ("middle", 0.5), "right": ("end", 1.0)}
NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
CIRCLE = np.asarray(Path.unit_circle().vertices)


class Renderer(RendererBase):
    """matplotlib draws in pixels from the bottom left. Marks are in points from the top left."""

    def __init__(
        self, width: float, height: float, dpi: float, whole_markers: bool = False
    ) -> None:
        """With `whole_markers`, a marker on the edge of its axes is not cut in half."""
        super().__init__()
        self.size, self.dpi, self.unit = (width, height), dpi, 72 / dpi
        self.to_points = np.array(
            [[self.unit, 0, 0], [0, -self.unit, height * self.unit], [0, 0, 1]]
        )
        # What lies further off the figure than its own size is left out.
        self.reach = grown(
            (0, 0, width * self.unit, height * self.unit), max(self.size) * self.unit
        )
        self.whole_markers = whole_markers
        self.marks: list[Mark] = []
        self.ground: Mark | None = None
        self.text_sizes: Counter[float] = Counter()
        self.painter = Painter()

    def on_top(self) -> "Renderer":
        """A renderer for further marks, which knows what they will lie on."""
        other = copy.copy(self)
        other.marks, other.painter = [], self.painter.copy()
        return other

    def lay_ground(self, colour: str) -> None:
        """A background with no edge. All that is drawn on it keeps its colours in both themes."""
        everywhere = '<rect x="-9999" y="-9999" width="99999" height="99999"/>'
        self.ground = Mark(everywhere, f"fill:{colour}", self.reach)
        self.marks.append(self.ground)
        self.painter.exact_grounds.append(self.reach)

    def extent(self) -> Box | None:
        boxes = [mark.box for mark in self.marks if mark is not self.ground]
        return union(boxes) if boxes else None

    def placed(self, transform: Transform) -> Transform:
        if transform.is_affine:
            return Affine2D(self.to_points @ transform.get_matrix())
        return transform + Affine2D(self.to_points)

    def clip_of(self, gc: GraphicsContextBase) -> tuple[str, Box]:
        path, transform = cast(tuple[Path | None, Transform | None], gc.get_clip_path())
        if path is not None and transform is not None:
            data, points = path_data(path.cleaned(self.placed(transform), curves=True))
            return (data, box_of(points)) if len(points) else ("", self.reach)
        if (rectangle := gc.get_clip_rectangle()) is None:
            return "", self.reach
        (x0, y0), (x1, y1) = (rectangle.get_points() * self.unit).tolist()
        top, bottom = sorted(self.size[1] * self.unit - y for y in (y0, y1))
        left, right = sorted((x0, x1))
        data = f"M{left:.2f} {top:.2f}H{right:.2f}V{bottom:.2f}H{left:.2f}z"
        return data, (left, top, right, bottom)

    def add(
        self, markup: str, style: str, box: Box, clip: tuple[str, Box], define: str = ""
    ) -> None:
        seen = shared(box, clip[1])
        if seen[0] <= seen[2] and seen[1] <= seen[3]:
            # A clip that cuts nothing is left out, unless it is not a rectangle.
            needed = seen != box or "H" not in clip[0]
            self.marks.append(Mark(markup, style, seen, clip[0] if needed else "", define))

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        face = None if rgbFace is None or not opacity(gc, rgbFace) else rgbFace
        hatch = None if gc.get_hatch_color() is None else gc.get_hatch_path()
        is_line = face is None and hatch is None
        if is_line and not (gc.get_linewidth() and opacity(gc, gc.get_rgb())):
            return
        clip, transform = self.clip_of(gc), self.placed(transform)
        cleaned = path.cleaned(
            transform,
            remove_nans=True,
            clip=grown(clip[1], 10) if is_line else None,
            simplify=path.should_simplify and is_line,
            curves=True,
            sketch=gc.get_sketch_params(),
        )
        data, points = path_data(cleaned)
        if not len(points):
            return
        box = box_of(points)
        markup = circle(path, transform) or f'<path d="{data}"/>'
        padded, seen = grown(box, gc.get_linewidth() / 2), shared(box, clip[1])
        self.add(markup, self.painter.style_of(gc, face, seen, AREA), padded, clip)
        if hatch is not None:
            hatched = f'<path d="{data}" fill="url(#{OWN_ID})"/>'
            self.add(hatched, "", box, clip, self.painter.pattern(gc, hatch, seen))
        if face is not None:
            self.painter.note_area(gc, face, seen, points)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        """All the points share one marker."""
        shape = Affine2D(np.diag([self.unit, -self.unit, 1]) @ marker_trans.get_matrix())
        data, corners = path_data(marker_path.cleaned(shape, curves=True))
        clip = self.clip_of(gc)
        margin = 0.5 if self.whole_markers else float(np.abs(corners).max(initial=0)) + 1
        left, top, right, bottom = grown(clip[1], margin)
        points = self.placed(trans).transform(path.vertices).tolist()
        points = [(x, y) for x, y in points if left <= x <= right and top <= y <= bottom]
        if not points or not len(corners):
            return
        own = box_of(corners)
        xs, ys = zip(*points, strict=True)
        box = min(xs) + own[0], min(ys) + own[1], max(xs) + own[2], max(ys) + own[3]
        style = self.painter.style_of(gc, rgbFace, box, LINE)
        markup = circle(marker_path, shape) or f'<path d="{data}"/>'
        box = grown(box, gc.get_linewidth() / 2)
        clip = ("", self.reach) if self.whole_markers else clip
        if len(points) == 1:
            moved = f' transform="translate({xs[0]:.2f} {ys[0]:.2f})"/>'
            return self.add(markup.replace("/>", moved), style, box, clip)
        listed = " ".join([f"{x:.1f},{y:.1f}" for x, y in points])
        marker = (
            f'<marker id="{OWN_ID}" overflow="visible" markerUnits="userSpaceOnUse" '
            f'style="{style}">{markup}</marker>'
        )
        markup = f'<polyline points="{listed}" style="fill:none;marker:url(#{OWN_ID})"/>'
        return self.add(markup, "", box, clip, marker)

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: ArrayLike, transform: Any = None
    ) -> None:
        """With a transform, `im` is the author's own array, which the transform sees as 1 × 1."""
        pixels = np.asarray(im)
        if not pixels.size:
            return
        height, width = pixels.shape[:2]
        alpha = 1 if transform is None else gc.get_alpha()
        scale = 1 / self.get_image_magnification()
        placing = (
            Affine2D().scale(width * scale, height * scale) if transform is None else transform
        )
        placing = self.placed(placing + Affine2D().translate(x, y))
        matrix = " ".join(f"{value:.6g}" for value in placing.get_matrix()[:2].T.ravel())
        address = svg_parts.image_address(pixels.tobytes(), width, height, transform is not None)
        markup = (
            f'<image width="1" height="1" preserveAspectRatio="none" transform="matrix({matrix})" '
            f'href="{address}"/>'
        )
        box, clip = box_of(placing.transform([(0, 0), (0, 1), (1, 0), (1, 1)])), self.clip_of(gc)
        self.add(markup, f"opacity:{alpha:.3g}" * (alpha != 1), box, clip)
        if alpha == 1 and pixels[..., 3].min() == 255:
            self.painter.exact_grounds.append(shared(box, clip[1]))

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: bool | Literal["TeX"] = False,
        mtext: Text | None = None,
    ) -> None:
        """The browser sets plain text, so it can be in any script. Maths is drawn as outlines."""
        if not s.strip():
            return
        font = prop.copy()  # the caches must not hold one that can change
        width, height, descent = svg_parts.text_extent(s, font, bool(ismath))
        x, y = x * self.unit, (self.size[1] - y) * self.unit
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        corners = [(a, b) for a in (0, width) for b in (-descent, height - descent)]
        xs = [x + a * cos - b * sin for a, b in corners]
        ys = [y - a * sin - b * cos for a, b in corners]
        box = min(xs), min(ys), max(xs), max(ys)
        style = f"fill:{self.painter.text_colour(as_hex(tuple(gc.get_rgb())), box)}"
        if (alpha := opacity(gc, gc.get_rgb())) != 1:
            style += f";fill-opacity:{alpha:.3g}"
        size, words = font.get_size_in_points(), html.escape(NOT_IN_XML.sub("", s), bool(ismath))
        self.text_sizes[size] += 1
        turn = f" rotate({-angle:.4g})" * bool(angle)
        if ismath:
            outline = svg_parts.maths_outline(s, font)
            markup = (
                f'<path aria-label="{words}" transform="translate({x:.2f} {y:.2f}){turn} '
                f'scale({size / 100:.4g} {-size / 100:.4g})" d="{outline}"/>'
            )
        else:
            # Held by the side that it is aligned to, text keeps its place in a narrower font.
            anchor, share = ANCHORS.get(mtext.get_horizontalalignment() if mtext else "", ("", 0))
            x, y = x + share * width * cos, y - share * width * sin
            shape, family = svg_parts.font_style(font)
            style += f";{shape}" + f";text-anchor:{anchor}" * bool(anchor)
            place = f'x="{x:.2f}" y="{y:.2f}"'
            place = f'transform="translate({x:.2f} {y:.2f}){turn}"' if turn else place
            place += f' style="font-family:{family}"' * bool(family)
            markup = f"<text {place}>{words}</text>"
        self.add(markup, style, grown(box, 1), self.clip_of(gc))

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: bool | Literal["TeX"]
    ) -> tuple[float, float, float]:
        if ismath == "TeX":
            return super().get_text_width_height_descent(s, prop, ismath)
        width, height, descent = svg_parts.text_extent(s, prop.copy(), ismath)
        return width / self.unit, height / self.unit, descent / self.unit

    def open_group(self, s: str, gid: str | None = None) -> None:
        self.painter.gids.append(gid)

    def close_group(self, s: str) -> None:
        del self.painter.gids[-1:]

    def points_to_pixels(self, points: Any) -> Any:
        return points / self.unit

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.size

    def get_image_magnification(self) -> float:
        return IMAGE_DPI * self.unit / 72

    def option_scale_image(self) -> bool:
        return True

    def option_image_nocomposite(self) -> bool:
        return True  # so that a picture which every frame shows stays apart from one that changes

    def flipy(self) -> bool:
        return False


def box_of(points: NDArray[np.float64]) -> Box:
    return (*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def circle(path: Path, transform: Transform) -> str:
    """The commonest shape has an element of its own, a tenth of the size of its path."""
    if len(path) != len(CIRCLE) or not transform.is_affine:
        return ""
    (a, b, x), (c, d, y), _ = transform.get_matrix().tolist()
    radius = float(np.asarray(path.vertices)[0, 1] / CIRCLE[0, 1])
    is_distorted = b or c or abs(abs(a) - abs(d)) > 1e-9
    if is_distorted or np.abs(path.vertices - radius * CIRCLE).max() > 1e-9:
        return ""
    return f'<circle cx="{x:.2f}" cy="{y:.2f}" r="{abs(a * radius):.2f}"/>'
