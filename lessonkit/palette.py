"""One colour per concept, shared by the stylesheet, the formulas and the charts.

The four concept colours are darkened or lightened from Okabe and Ito's colour-blind-safe set
until each reaches a 4.5:1 contrast with its paper. The two axes differ in lightness too, since a
reader who confuses red with green sees little else between them.
"""

from collections.abc import Collection

KEPT = "#0b64b8"
DROPPED = "#b94a00"
FIRST = "#7e1663"
SECOND = "#007e5a"
INK = "#1f2328"
MUTED = "#626a73"
RULE = "#e2dfd8"
PAPER = "#fffefb"

# name: (light theme, dark theme)
THEME = {
    "kept": (KEPT, "#6cb6ff"),
    "dropped": (DROPPED, "#ffa657"),
    "first": (FIRST, "#de6fbd"),
    "second": (SECOND, "#7fefc6"),
    "ink": (INK, "#e6e4df"),
    "muted": (MUTED, "#a0a7b0"),
    "rule": (RULE, "#343a42"),
    "paper": (PAPER, "#15181c"),
}
CONCEPTS = ("kept", "dropped", "first", "second")

# The two ends of a signed picture, such as a residual. Zero is transparent.
NEGATIVE = "#7b61d9"
POSITIVE = "#c99000"
# For groups of samples, such as species. None of them is a concept's colour.
GROUPS = (INK, "#0096b8", "#7d9300", "#7a5cc6", MUTED)


def css_variables(names: Collection[str]) -> tuple[str, str]:
    """Their declarations for the light theme, and for the dark."""
    light, dark = (";".join(f"--{name}:{THEME[name][i]}" for name in names) for i in (0, 1))
    return light, dark
