"""The look of every chart."""

from functools import cache
from typing import Any

import matplotlib
from matplotlib.rcsetup import cycler

from lessonkit.palette import DROPPED, FIRST, INK, KEPT, MUTED, PAPER, RULE, SECOND

FURTHER_COLOURS = ["#7a5cc6", "#9a7b00", "#d6407a", MUTED, "#5f8a00", "#1490a8"]
# For plain matplotlib, little changes but colour, so an author's layout stays as it was.
SITE_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.facecolor": PAPER,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=[KEPT, DROPPED, SECOND, FIRST, *FURTHER_COLOURS]),
    "figure.facecolor": PAPER,
    "figure.max_open_warning": 0,
    "font.size": 11,
    "grid.color": RULE,
    "legend.edgecolor": RULE,
    "text.color": INK,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}

# A Chart's unit is one CSS pixel when it is shown at its own size.
TEXT_SIZE = 13.5
CHARACTER_WIDTH = 0.56 * TEXT_SIZE
LINE_HEIGHT = 1.25 * TEXT_SIZE
CHART_STYLE: dict[Any, Any] = {
    "axes.titlesize": TEXT_SIZE,
    "axes.titley": 1,  # fixed, which spares matplotlib a measuring pass
    "axes.prop_cycle": cycler(color=[KEPT, DROPPED, FIRST, SECOND, INK, MUTED]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "date.converter": "concise",
    "font.size": TEXT_SIZE,
    "legend.borderaxespad": 0.35,
    "legend.columnspacing": 0.9,
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.4,
    "legend.labelspacing": 0.25,
    "lines.linewidth": 2,
    "lines.markersize": 7,
}


@cache
def apply_site_style() -> dict[Any, Any]:
    """Start from matplotlib's defaults, so that nobody's own matplotlibrc changes the site."""
    defaults = matplotlib.rcParamsDefault
    settings = {name: defaults[name] for name in defaults if name != "backend"}
    matplotlib.rcParams.update(settings | SITE_STYLE)
    return settings | SITE_STYLE


@cache
def apply_chart_style() -> None:
    """From a figure's first Chart on, since `chart.axes` reads these at every call.

    A setting that the author has changed stays.
    """
    site, now = apply_site_style(), matplotlib.rcParams
    now.update({name: value for name, value in CHART_STYLE.items() if now[name] == site[name]})
