"""A few round ticks in plain text, on any axis that its author left to matplotlib's defaults."""

import math
from collections.abc import Sequence

from matplotlib import ticker
from matplotlib.axis import Axis

ROUND_STEPS = [1, 2, 5, 10]
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class PlainNumbers(ticker.Formatter):
    """matplotlib's own formatter would load its formula parser for a power of ten."""

    def __init__(self, percent: bool, log: bool) -> None:
        self.percent, self.log = percent, log

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        values = [100 * value if self.percent else value for value in values]
        largest = max(map(abs, values), default=0)
        grouped = largest >= 1e4  # years get no comma
        labels = [spell(value, abs(value) if self.log else largest, grouped) for value in values]
        return [f"{label}%" for label in labels] if self.percent else labels


def spell(value: float, largest: float, grouped: bool) -> str:
    """Ticks that share `largest` share a notation."""
    if abs(value) <= 1e-13 * largest:
        return "0"
    if 1e-3 <= largest < 1e6:
        return f"{value:{',' if grouped else ''}.12g}".replace("-", "−")
    power = math.floor(math.log10(largest) + 1e-9)
    factor = f"{value / 10.0**power:.12g}·".replace("-", "−")
    return f"{'' if factor == '1·' else factor}10{str(power).translate(SUPERSCRIPTS)}"


def simplify_ticks(axis: Axis, most: int, whole: bool = False, percent: bool = False) -> None:
    locator, log = axis.get_major_locator(), axis.get_scale() == "log"
    if type(locator) is ticker.AutoLocator:
        axis.set_major_locator(
            ticker.MaxNLocator(most, steps=ROUND_STEPS, integer=whole, min_n_ticks=2 - whole)
        )
    elif isinstance(locator, ticker.LogLocator):
        # A short range has too few powers of ten to read a value from.
        low, high = sorted(axis.get_view_interval())
        between = range(1, 10) if high < 5 * low else (1, 2, 5) if high < 50 * low else (1, 3)
        locator.set_params(numticks=7, subs=list(between) if high < 200 * low else [1])
    if isinstance(axis.get_minor_locator(), ticker.LogLocator):
        axis.set_minor_locator(ticker.NullLocator())
    if isinstance(axis.get_major_formatter(), ticker.ScalarFormatter | ticker.LogFormatter):
        axis.set_major_formatter(PlainNumbers(percent, log))


def tick_labels(axis: Axis) -> list[str]:
    low, high = sorted(axis.get_view_interval())
    values = list(axis.get_majorticklocs())
    labels = axis.get_major_formatter().format_ticks(values)
    return [label for value, label in zip(values, labels, strict=True) if low <= value <= high]
