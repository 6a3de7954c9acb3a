"""A table's principal axes, and the blend from its rank-one projection to the whole cloud."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from lessonkit import limits
from lessonkit.api import Between, Figure, Frame, OptionError, linalg, make_cloud, number, percent
from lessonkit.figures.hints import if_file
from lessonkit.figures.read.table import Table, check_table, read_table
from lessonkit.kinds.scatter import SAMPLE, Scatter, loadings_chart, strongest_columns

COMPONENTS, LISTED = 6, 30  # the most that the page shows; the JSON has them all


def figure(
    source: Annotated[Literal["cloud"] | Path, if_file(check_table)] = "cloud",
    columns: Sequence[str] | None = None,
    standardize: bool = False,
    color_by: str | None = None,
    steps: Annotated[int, Between(2, limits.FRAMES)] = 41,
    header: bool | None = None,
    decimal: Literal[".", ","] | None = None,
) -> Figure:
    if isinstance(source, Path):
        table = read_table(source, columns, color_by, header, decimal)
    elif columns or color_by:
        option = "columns" if columns else "color_by"
        raise OptionError(option, f"{option} needs a table; give a CSV file as the source")
    else:
        table = Table(["x", "y"], make_cloud(), None, 0)
    require_spread(table, standardize)
    points = (linalg.standardize if standardize else linalg.centre)(table.values)
    axes = linalg.pca(points)
    scatter = Scatter(points, axes, table, standardize)
    panels = {"cloud": scatter.chart}
    if len(table.columns) > 2:
        panels["loadings"] = loadings_chart(axes, table.columns)

    def frame(blend: float) -> Frame:
        scatter.draw(blend)
        # The blend restores the second component only; any later ones stay dropped.
        error = np.sqrt((1 - blend) ** 2 * axes.shares[1] + axes.shares[2:].sum())
        return Frame(
            panels=panels,
            readouts={
                "Blend": f"{100 * blend:.4g}%",
                "Variance, axis 1": percent(axes.shares[0]),
                "Axis 2": percent(axes.shares[1]),
                "Error": percent(error),
            },
            alt=f"The points with {blend:.1%} of their spread along the second principal axis.",
            values={"blend": blend, "error": error},
        )

    omitted = [f"{count(table.dropped, 'row')} with a gap"] if table.dropped else []
    omitted += [f"the summary row '{label}'" for label in table.summaries]
    left_out = f"{' and '.join(omitted)} left out" if omitted else ""
    return Figure(
        np.linspace(0, 1, steps).round(12),
        frame,
        start=1,
        values={"rows": len(points), "dropped": table.dropped, "columns": table.columns}
        | axes._asdict(),
        note=describe(table, standardize, left_out),
        table=summary(axes, table.columns),
        remark=left_out and f"{Path(source).name}: {left_out}",
    )


def require_spread(table: Table, standardize: bool) -> None:
    rows, columns = table.values.shape
    if rows < 2 or columns < 2:
        found = f"{count(rows, 'complete row')} and {count(columns, 'numeric column')}"
        raise OptionError("columns", f"there are {found}; PCA needs two or more of each")
    if np.abs(table.values).max() > 1e150:
        raise OptionError("source", "a number is too large to square; rescale its column")
    # Differences in the last digits are a spreadsheet's rounding, not spread.
    constant = np.ptp(table.values, axis=0) <= 4 * linalg.EPSILON * np.abs(table.values[0])
    if constant.all():
        raise OptionError("source", "all rows are the same; PCA needs rows that differ")
    if standardize and constant.any():
        names = ", ".join(f"'{table.columns[i]}'" for i in np.flatnonzero(constant))
        message = f"a constant column cannot be standardised; leave {names} out with columns"
        raise OptionError("standardize", message)


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def describe(table: Table, standardize: bool, left_out: str) -> str:
    rows, columns = table.values.shape
    names = ", ".join(table.columns[:LISTED])
    if columns > LISTED:
        names += f" and {columns - LISTED:,} more; the table has the {LISTED} that weigh most"
    sentences = [
        f"{count(rows, 'row')} used" + (f", {left_out}" if left_out else ""),
        f"Columns: {names}",
        "Centred and standardised" if standardize else "Centred, not standardised",
    ]
    if rows > SAMPLE:
        sentences.append(f"PCA uses every row; the chart shows a sample of {SAMPLE:,}")
    return ". ".join(sentences) + "."


def summary(axes: linalg.PCA, columns: list[str]) -> list[list[str]]:
    variances, shares, components = (part[:COMPONENTS] for part in axes)
    listed = strongest_columns(axes, LISTED)
    return [
        ["", *(f"PC{i}" for i in range(1, len(variances) + 1))],
        ["Variance", *(f"{v:,.0f}" if 1e3 <= v < 1e12 else f"{v:.4g}" for v in variances)],
        ["Share", *map(percent, shares)],
        *([columns[j], *(number(weight, 3) for weight in components[:, j])] for j in listed),
    ]
