"""The look of every chart. One unit is one CSS pixel when a chart is shown at its own size."""

import matplotlib
from matplotlib.rcsetup import cycler

from lessonkit.palette import DROPPED, FIRST, INK, KEPT, MUTED, PAPER, RULE, SECOND

TEXT_SIZE = 13.5
CHARACTER_WIDTH = 0.56 * TEXT_SIZE
LINE_HEIGHT = 1.25 * TEXT_SIZE
STYLE = {
    "axes.axisbelow": True,
    "axes.titlesize": TEXT_SIZE,
    "axes.titley": 1,  # fixed, which spares matplotlib a measuring pass
    "axes.edgecolor": MUTED,
    "axes.facecolor": PAPER,
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=[KEPT, DROPPED, FIRST, SECOND, INK, MUTED]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "date.converter": "concise",
    "figure.facecolor": PAPER,
    "font.size": TEXT_SIZE,
    "grid.color": RULE,
    "legend.borderaxespad": 0.35,
    "legend.columnspacing": 0.9,
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "legend.handletextpad": 0.4,
    "legend.labelspacing": 0.25,
    "lines.linewidth": 2,
    "lines.markersize": 7,
    "svg.fonttype": "none",  # real text: small, sharp, and in any script that the reader has
    "svg.hashsalt": "lessonkit",
    "text.color": INK,
    "text.parse_math": False,  # a column named "cost $ per $" is not a formula
    "xtick.color": MUTED,
    "ytick.color": MUTED,
}


def apply_theme() -> None:
    """Start from matplotlib's defaults, so that nobody's own matplotlibrc changes the site."""
    defaults = {name: value for name, value in matplotlib.rcParamsDefault.items()}  # noqa: C416
    matplotlib.rcParams.update(defaults | STYLE | {"backend": "svg"})  # type: ignore[arg-type]
