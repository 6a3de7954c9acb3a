"""Noise swallows the elbow, and sends the 90% rule the wrong way."""

import numpy as np
from _shared import (
    PLANTED,
    errors_against,
    layers_above_noise,
    noise_threshold,
    planted_matrix,
    spectrum_chart,
)

from lessonkit.api import DROPPED, INK, MUTED, Chart, Figure, Frame, linalg

SHOWN = 30


def figure() -> Figure:
    clean, unit_noise = planted_matrix()
    noises, planted = [step / 20 for step in range(1, 21)], len(PLANTED)
    factors = {noise: linalg.svd(clean + noise * unit_noise) for noise in noises}
    k90 = {noise: linalg.rank_for(f.s, 0.9) for noise, f in factors.items()}
    above = {noise: layers_above_noise(f.s, noise) for noise, f in factors.items()}
    best = {noise: errors_against(clean, f, SHOWN).argmin() + 1 for noise, f in factors.items()}

    index = np.arange(1, SHOWN + 1)
    spectrum = spectrum_chart(SHOWN)
    spectrum.line([], [], INK, lw=1.2, ls=":", label="noise threshold")
    spectrum.dots(index[:planted], PLANTED, MUTED, ms=11, mfc="none", mew=1, label="clean σᵢ")
    spectrum.legend()
    rules = Chart("The rank that each rule picks", "noise η", "rank (log scale)", log=True)

    def draw_rules(so_far: list[float]) -> None:
        rules.line(so_far, [k90[n] for n in so_far], DROPPED, ls="--", label="90% rule")
        rules.line(so_far, [above[n] for n in so_far], label="threshold")
        rules.dots(so_far, [best[n] for n in so_far], INK, ms=4, label="best")

    draw_rules([])
    rules.legend()

    def frame(noise: float) -> Frame:
        s, k = factors[noise].s, above[noise]
        gap = s[planted - 1] / s[planted]
        spectrum.dots(index[k:], s[k:SHOWN], DROPPED, ms=4.5)
        spectrum.dots(index[:k], s[:k], ms=7)
        spectrum.level(noise_threshold(noise), color=INK)
        draw_rules([n for n in noises if n <= noise])
        rules.dots(noise, k90[noise], DROPPED)
        return Frame(
            panels={"spectrum": spectrum, "rules": rules},
            readouts={
                "Noise η": f"{noise:.2f}",
                "Gap σ₅ / σ₆": f"{gap:.2f}",
                "90% rule": f"k = {k90[noise]}",
                "Threshold": f"k = {k}",
                "Best": f"k = {best[noise]}",
            },
            alt=f"At noise {noise:.2f}, k90 is {k90[noise]} and the best rank is {best[noise]}.",
            values={
                "noise": noise,
                "gap": gap,
                "k90": k90[noise],
                "threshold_k": k,
                "best_k": best[noise],
            },
        )

    return Figure(noises, frame, start=0.1)
