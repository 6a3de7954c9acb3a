"""A change of units turns the first axis, unless the columns are standardised."""

from _shared import angle_ticks, draw_axis, first_axis

from lessonkit.api import FIRST, INK, Chart, Figure, Frame, linalg, make_cloud


def figure() -> Figure:
    factors = [10 ** (step / 12) for step in range(-12, 13)]
    original = make_cloud()
    clouds = {c: original * [1, c] for c in factors}
    raw = {c: first_axis(cloud) for c, cloud in clouds.items()}
    standard = {c: first_axis(linalg.standardize(cloud)) for c, cloud in clouds.items()}

    # Equal scales, or the angle would be a lie. At the far end the cloud outgrows the chart.
    plane = Chart("The same data, in new units", "x", "c × y", reach=(7, 7), height=280)
    curve = Chart("Angle of the first axis", "factor c (log scale)", "angle")
    curve.line(factors, list(raw.values()), FIRST, label="as measured")
    curve.line(factors, list(standard.values()), INK, lw=1.2, ls="--", label="standardised")
    curve.axes.set_xscale("log")
    angle_ticks(curve, 90)
    curve.legend()

    def frame(c: float) -> Frame:
        plane.dots(*clouds[c].T, ms=3.5)
        draw_axis(plane, raw[c], FIRST)
        curve.dots(c, raw[c], FIRST)
        curve.dots(c, standard[c], INK, ms=6)
        return Frame(
            panels={"cloud": plane, "angles": curve},
            readouts={
                "Factor c": f"{c:.3g}",
                "Axis, as measured": f"{raw[c]:.1f}°",
                "Axis, standardised": f"{standard[c]:.1f}°",
            },
            alt=f"With y multiplied by {c:.3g}, the first axis lies at {raw[c]:.0f}°.",
            values={"factor": c, "raw": raw[c], "standardized": standard[c]},
        )

    return Figure(factors, frame, start=1)
