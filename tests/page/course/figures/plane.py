from lessonkit.api import Chart, Figure, Frame


def figure():
    chart = Chart("A point on a plane")
    chart.axes.set(xlim=(-1, 7), ylim=(-1, 7))

    def frame(x, y, shape, large):
        chart.dots(x, y, marker={"round": "o", "square & flat": "s"}[shape], ms=8 + 6 * large)
        table = [["", "x", "y"], ["here", f"{x}", f"{y * 1000}"], *[["large", "", "<i>"]] * large]
        alt = f"A {shape} point at {x}, {y}."
        return Frame(
            {"plane": chart}, {"Sum": f"{x + y}"}, alt, handles={"plane": (x, y)}, table=table
        )

    controls = {"x": range(7), "y": range(7), "shape": ["round", "square & flat"]}
    return Figure(controls | {"large": [False, True]}, frame, start={"x": 1, "y": 2})
