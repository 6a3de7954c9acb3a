"""How fast the energy of a real fine-tuning update adds up, beside the weights' and noise's."""

from pathlib import Path

import numpy as np

from lessonkit.api import GROUPS, INK, MUTED, Chart, Control, Figure, Frame, linalg

RANK = 8
EXAMPLE_SIDE = 4096
LABELS = {
    "update": f"{RANK} layers of update",
    "weights": "Of weights",
    "noise": "Of noise",
}


def figure(source: Path) -> Figure:
    with np.load(source) as saved:
        weights, update, noise = (saved[n].astype(float) for n in ("weights", "update", "noise"))
    side = len(noise)
    ranks = np.unique(np.geomspace(1, side, 80).round().astype(int))
    chart = Chart("", "layers kept (log scale)", "energy kept", percent=True)
    chart.axes.set(xscale="log", xlim=(1, side), ylim=(0, 1.02))
    chart.axes.set_xticks([1, RANK, 64, side], ["1", str(RANK), "64", str(side)])
    chart.area([1, *ranks, side], [0, *linalg.energies(noise)[ranks], 0], MUTED, alpha=0.15)
    chart.label(250, 0.2, "noise", MUTED, ha="center")
    chart.cut(RANK)

    def frame(block: int) -> Frame:
        changed, original = (linalg.energies(each[block - 1]) for each in (update, weights))
        chart.line(ranks, original[ranks], INK, lw=1.5)
        chart.line(ranks, changed[ranks], GROUPS[1], lw=3)
        chart.label(64, changed[64], "update", GROUPS[1], (-4, 10), ha="right", weight="bold")
        below = min(original[32], changed[32])
        chart.label(32, below, "weights", INK, (7, -10), ha="center", rotation=40)
        kept = {"update": changed[RANK], "weights": original[RANK]}
        kept["noise"] = linalg.energies(noise)[RANK]
        return Frame(
            panels={"energy": chart},
            readouts={label: f"{kept[name]:.0%}" for name, label in LABELS.items()},
            alt=f"In block {block}, {RANK} layers hold {changed[RANK]:.0%} of the update's energy.",
            values=kept,
        )

    values = {"side": side, "rank": RANK, "example_side": EXAMPLE_SIDE}
    values |= {"trained": 2 * RANK * EXAMPLE_SIDE, "frozen": EXAMPLE_SIDE**2}
    return Figure(Control(range(1, len(update) + 1), "Block"), frame, len(update), values)
