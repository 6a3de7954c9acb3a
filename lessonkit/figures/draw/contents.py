"""What a matplotlib figure holds."""

import re
import sys
from collections.abc import Iterable
from typing import Any

import matplotlib.figure
from matplotlib.artist import Artist
from matplotlib.axes import Axes


def open_figures() -> list[matplotlib.figure.Figure]:
    """Those of pyplot, which this does not import. The current one stays current."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if not (pyplot and pyplot.get_fignums()):
        return []
    current = pyplot.gcf()
    figures = [pyplot.figure(number) for number in pyplot.get_fignums()]
    pyplot.figure(current)
    return figures


def figures_in(things: Iterable[Any]) -> list[matplotlib.figure.Figure]:
    """Those among `things`, or in a tuple or list among them, such as `figure, axes`."""
    items = (
        item for thing in things for item in (thing if isinstance(thing, tuple | list) else [thing])
    )
    return list(dict.fromkeys(item for item in items if isinstance(item, matplotlib.figure.Figure)))


def all_axes(figure: Any) -> list[Axes]:
    """With insets."""
    found = list(figure.axes)
    for axes in found:
        found += axes.child_axes
    return found


def plotted_on(axes: Axes) -> list[Artist]:
    return [*axes.lines, *axes.collections, *axes.patches, *axes.images]


def added_to(figure: matplotlib.figure.Figure) -> set[Artist]:
    """All that is plotted or written on its axes."""
    return {artist for axes in all_axes(figure) for artist in (*plotted_on(axes), *axes.texts)}


def has_content(figure: matplotlib.figure.Figure) -> bool:
    return len(figure.get_children()) > 1  # besides its background


def has_data(figure: matplotlib.figure.Figure) -> bool:
    """Whether it shows more than bare axes."""
    drawn = (a.has_data() or a.texts or a.tables or a.artists for a in all_axes(figure))
    return bool(any(drawn) or figure.images or figure.artists or figure.patches or figure.texts)


def description_of(figure: matplotlib.figure.Figure) -> str:
    """Its titles and the names of its axes, for a frame that has no alt text."""
    sentences = [figure.get_suptitle()]
    for axes in figure.axes[:6]:
        x, y = axes.get_xlabel(), axes.get_ylabel()
        sentences += [axes.get_title("left"), axes.get_title(), axes.get_title("right")]
        sentences.append(f"{y} against {x}" if x and y else x or y)
    words = ". ".join(dict.fromkeys(filter(None, sentences))) or "A chart"
    return " ".join(re.sub(r"[$\\{}]", "", words).split()) + "."
