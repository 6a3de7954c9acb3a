"""Without centring, the first axis turns towards the mean."""

from _shared import bare_plane, draw_axis, first_axis

from lessonkit.api import FIRST, INK, MUTED, Control, Figure, Frame, linalg, make_cloud

# Not square to the long axis, where the uncentred axis would jump instead of turning.
HEADING = linalg.direction(105)


def figure() -> Figure:
    original = make_cloud()
    chart = bare_plane("", (7, 6.4), (-0.7, 2.9), height=260, cross=True)
    chart.dots(0, 0, INK, marker="+", ms=14, mew=1.5, zorder=5)

    def frame(shift: float) -> Frame:
        mean = shift * HEADING
        cloud = original + mean
        centred, raw = first_axis(linalg.centre(cloud)), first_axis(cloud)
        chart.points(cloud, MUTED, ms=3.5)
        draw_axis(chart, centred, FIRST, through=mean)
        draw_axis(chart, raw, INK, dashed=True)
        x, y = mean + 5 * linalg.direction(centred)
        chart.label(x, y, "centred", FIRST, (6, -10))
        x, y = (6 + raw / 40) * linalg.direction(raw)
        chart.label(x, y, "not centred", INK, (-8, 6), ha="right")
        return Frame(
            panels={"cloud": chart},
            readouts={"Axis, centred": f"{centred:.0f}°", "Not centred": f"{raw:.0f}°"},
            alt=f"Moved by {shift:.1f}, the cloud has its uncentred axis at {raw:.0f}°.",
            values={"shift": shift, "centred": centred, "uncentred": raw},
            handles={"cloud": mean},
        )

    return Figure(Control([step / 4 for step in range(25)], "Distance", "{:g}"), frame, start=1.5)
