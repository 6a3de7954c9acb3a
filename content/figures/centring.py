"""Without centring, the first axis turns towards the mean."""

from _shared import angle_ticks, draw_axis, first_axis

from lessonkit.api import DROPPED, FIRST, INK, Chart, Figure, Frame, linalg, make_cloud

# Not square to the long axis, where the uncentred axis would jump instead of turning.
HEADING = linalg.direction(105)


def figure() -> Figure:
    shifts = [step / 5 for step in range(31)]
    original = make_cloud()
    clouds = {shift: original + shift * HEADING for shift in shifts}
    raw = {shift: first_axis(cloud) for shift, cloud in clouds.items()}
    centred = {shift: first_axis(linalg.centre(cloud)) for shift, cloud in clouds.items()}

    plane = Chart(
        "The cloud, moved off the origin", "x", "y", reach=(7, 6.4), centre=(-0.7, 2.9), height=280
    )
    plane.dots(0, 0, INK, marker="+", ms=14, mew=1.5)
    curve = Chart("Angle of the first axis", "distance moved", "angle")
    curve.line(shifts, list(centred.values()), FIRST, label="centred")
    curve.line(shifts, list(raw.values()), DROPPED, ls="--", label="not centred")
    angle_ticks(curve, 120)
    curve.legend()

    def frame(shift: float) -> Frame:
        plane.dots(*clouds[shift].T)
        draw_axis(plane, centred[shift], FIRST, through=shift * HEADING)
        draw_axis(plane, raw[shift], DROPPED, dashed=True)
        curve.dots(shift, centred[shift], FIRST)
        curve.dots(shift, raw[shift], DROPPED)
        return Frame(
            panels={"cloud": plane, "angles": curve},
            readouts={
                "Distance moved": f"{shift:.1f}",
                "Axis, centred": f"{centred[shift]:.0f}°",
                "Axis, not centred": f"{raw[shift]:.0f}°",
            },
            alt=f"Moved by {shift:.1f}, the cloud has its uncentred axis at {raw[shift]:.0f}°.",
            values={"shift": shift, "centred": centred[shift], "uncentred": raw[shift]},
        )

    return Figure(shifts, frame, start=1)
