"""Two ways to publish a pyplot function with controls, without lessonkit.

    python interact_peers.py loop|panel WORK.py OUTPUT

WORK.py defines CONTROLS, a list of values for each name, and `draw`, which takes those names and
returns a matplotlib figure. Both peers draw every combination as a 144 dpi PNG.
"""

import itertools
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

Draw = Callable[..., Figure]
Controls = dict[str, list[Any]]


def loop(draw: Draw, controls: Controls, output: Path) -> None:
    for number, state in enumerate(itertools.product(*controls.values())):
        figure = draw(**dict(zip(controls, state, strict=True)))
        figure.savefig(output / f"{number}.png", dpi=144, bbox_inches="tight")
        plt.close(figure)


def panel(draw: Draw, controls: Controls, output: Path) -> None:
    import panel as pn

    def closed(**state: Any) -> Figure:
        figure = draw(**state)
        plt.close(figure)
        return figure

    sliders = {name: pn.widgets.DiscreteSlider(options=values) for name, values in controls.items()}
    view = pn.Column(*sliders.values(), pn.pane.Matplotlib(pn.bind(closed, **sliders)))
    most = {"max_states": 2000, "max_opts": 2000}
    view.save(output / "index.html", embed=True, resources="inline", progress=False, **most)


def main(peer: str, file: str, folder: str) -> None:
    plt.switch_backend("agg")
    work = runpy.run_path(file)
    Path(folder).mkdir(exist_ok=True)
    {"loop": loop, "panel": panel}[peer](work["draw"], work["CONTROLS"], Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
