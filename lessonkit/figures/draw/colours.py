"""A mark's colour as CSS that can be read on the light page and on the dark one.

The light page shows the colour that was asked for. On the dark page the site's colours
take their dark forms, greys swap ends, and any other colour keeps its hue.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from lessonkit.palette import THEME

Rgb = tuple[float, ...]
NAMES = {light: name for name, (light, _) in THEME.items()} | {"#000000": "ink", "#ffffff": "paper"}
# On the dark page, a luminance of 0.15 gives a contrast of 3.4 with the paper. A filled area is
# also kept dim enough for the page's pale ink to show on it.
DARKEST, PALEST_AREA = 0.15, 0.36
LINE, AREA = "l", "a"  # starts the name of a colour's variable
VARIABLE = re.compile(f"([{LINE}{AREA}])([0-9a-f]{{6}})")


def as_hex(rgb: Rgb) -> str:
    return "#" + bytes(round(255 * part) for part in rgb[:3]).hex()


def as_rgb(colour: str) -> Rgb:
    return tuple(part / 255 for part in bytes.fromhex(colour[1:]))


def luminance(colour: str) -> float:
    red, green, blue = (part**2.2 for part in as_rgb(colour))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def mix(start: str, end: str, share: float) -> str:
    pairs = zip(as_rgb(start), as_rgb(end), strict=True)
    return as_hex(tuple(a + share * (b - a) for a, b in pairs))


def is_grey(colour: str) -> bool:
    return max(as_rgb(colour)) - min(as_rgb(colour)) < 0.05


@lru_cache(maxsize=4096)
def on_dark_page(colour: str, use: str) -> str:
    if colour in NAMES:
        return THEME[NAMES[colour]][1]
    ink, paper = THEME["ink"][1], THEME["paper"][1]
    if is_grey(colour):
        return mix(ink, paper, as_rgb(colour)[1] ** 1.5)
    while luminance(colour) < DARKEST:
        colour = mix(colour, "#ffffff", 0.06)
    while use == AREA and luminance(colour) > PALEST_AREA:
        colour = mix(colour, paper, 0.06)
    return colour


def themed(colour: str, use: str) -> str:
    if colour in NAMES:
        return f"var(--{NAMES[colour]})"
    return colour if on_dark_page(colour, use) == colour else f"var(--{use}{colour[1:]})"


def themed_text(colour: str, area: str) -> str:
    """For text that stands on a filled area, where the page's own ink might not show."""
    ground = luminance(on_dark_page(area, AREA))

    def contrast(text: str) -> float:
        return max(ratio := (luminance(text) + 0.05) / (ground + 0.05), 1 / ratio)

    return (
        colour if contrast(colour) > contrast(on_dark_page(colour, LINE)) else themed(colour, LINE)
    )


def declarations(names: Iterable[str]) -> tuple[str, str]:
    """The variables' values for the light page, and for the dark."""
    values = {name: THEME[name] for name in names if name in THEME}
    for found in filter(None, map(VARIABLE.fullmatch, names)):
        values[found[0]] = f"#{found[2]}", on_dark_page(f"#{found[2]}", found[1])
    light, dark = (";".join(f"--{name}:{v[i]}" for name, v in values.items()) for i in (0, 1))
    return light, dark
