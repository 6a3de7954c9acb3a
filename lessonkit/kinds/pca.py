"""A table's principal axes, and the blend from its rank-one projection to the whole cloud."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from lessonkit.api import (
    Array,
    Between,
    Control,
    Figure,
    Frame,
    OptionError,
    Table,
    TableSource,
    count,
    limits,
    linalg,
    make_cloud,
    number,
    percent,
    read_table,
)
from lessonkit.kinds.pca_charts import SAMPLE, Scatter, loadings_chart, strongest_columns

COMPONENTS, LISTED = 6, 30  # the most that the page shows; the JSON has them all
SCALINGS = {"raw": False, "standardised": True}
SCALING_NOTES: dict[bool | str, str] = {
    True: "Centred and standardised",
    False: "Centred, not standardised",
    "both": "Centred, and standardised if you choose",
}


def figure(
    source: TableSource = "cloud",
    columns: Sequence[str] | None = None,
    standardize: bool | Literal["both"] = False,
    color_by: str | None = None,
    steps: Annotated[int, Between(1, limits.FRAMES)] = 41,
    header: bool | None = None,
    decimal: Literal[".", ","] | None = None,
    lines: Sequence[str] | None = None,
    names: Sequence[str] = (),
    follow: int | None = None,
    follow_name: str = "",
    summary: bool = True,
) -> Figure:
    if isinstance(source, Path):
        table = read_table(source, columns, color_by, header, decimal, lines=lines)
    elif columns or color_by:
        option = "columns" if columns else "color_by"
        raise OptionError(option, f"{option} needs a table; give a CSV file as the source")
    else:
        table = Table(["x", "y"], make_cloud(), None, 0)
    if names and len(names) != len(table.columns):
        used = ", ".join(table.columns[:LISTED])
        raise OptionError(
            "names", f"there are {count(len(names), 'name')}; give one for each of {used}"
        )
    require_spread(table, bool(standardize))
    if follow is not None and not 1 <= follow <= len(table.values):
        raise OptionError("follow", f"the rows used are 1 to {len(table.values):,}; choose one")
    named = table._replace(columns=list(names or table.columns))
    analyses = {
        name: Analysis(named, scaled, follow, summary)
        for name, scaled in SCALINGS.items()
        if standardize in (scaled, "both")
    }
    first = next(iter(analyses))
    values = {"rows": len(table.values), "dropped": table.dropped, "columns": table.columns}
    values |= analyses[first].values
    controls, start = {}, {}
    if standardize == "both":
        controls["scaling"] = Control(list(analyses), "Columns")
        values |= {name: each.values for name, each in analyses.items()}
    if steps > 1:
        controls["blend"] = Control(np.linspace(0, 1, steps).round(12), "Blend", blend_text)
        start["blend"] = 1

    def frame(scaling: str = first, blend: float = 1) -> Frame:
        return analyses[scaling].frame(blend, follow_name or f"row {follow}", steps > 1)

    return Figure(controls or None, frame, start or None, values, note_on(named, standardize))


def blend_text(blend: float) -> str:
    return f"{100 * blend:.4g}%"


class Analysis:
    """The axes and frames of a table, raw or standardised."""

    def __init__(self, table: Table, standardize: bool, follow: int | None, summary: bool) -> None:
        points = (linalg.standardize if standardize else linalg.centre)(table.values)
        self.axes = linalg.pca(points)
        self.scatter = Scatter(points, self.axes, table, standardize)
        self.panels = {"cloud": self.scatter.chart}
        if len(table.columns) > 2:
            self.panels["loadings"] = loadings_chart(self.axes, table.columns)
        self.table = summary_table(self.axes, table.columns) if summary else []
        self.values, self.follow = self.axes._asdict(), follow
        if follow:
            self.values["row"] = round_trip(table.values, follow - 1, self.axes, standardize)

    def frame(self, blend: float, row_name: str, has_slider: bool) -> Frame:
        self.scatter.draw(blend)
        if self.follow:
            self.scatter.point_at(self.values["row"]["scores"][:2] * [1, blend], row_name)
        shares = self.axes.shares
        # The blend restores the second component only; any later ones stay dropped.
        error = np.sqrt((1 - blend) ** 2 * shares[1] + shares[2:].sum())
        readouts = {}
        if len(self.axes.components[0]) == 2:  # with more columns, the chart's axes give the shares
            readouts = {"Variance on v₁": percent(shares[0]), "On v₂": percent(shares[1])}
        if has_slider:
            readouts["Error"] = percent(error)
        alt = f"The first axis holds {percent(shares[0])} of the variance, "
        alt += f"and the second {percent(shares[1])}."
        if blend < 1:
            alt += f" The points keep {blend:.1%} of their spread along the second."
        return Frame(
            panels=self.panels,
            readouts=readouts,
            alt=alt,
            values={"blend": blend, "error": error},
            table=self.table,
        )


def round_trip(table: Array, row: int, axes: linalg.PCA, standardize: bool) -> dict[str, Array]:
    """One row on its way to its scores, and back from the first two."""
    means = table.mean(axis=0)
    scales = table.std(axis=0) if standardize else np.ones(len(means))
    centred = (table[row] - means) / scales
    scores = axes.components @ centred
    return {
        "measured": table[row],
        "means": means,
        "scales": scales,
        "centred": centred,
        "scores": scores,
        "rebuilt": means + scales * (scores[:2] @ axes.components[:2]),
    }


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


def note_on(table: Table, standardize: bool | str) -> str:
    omitted = [f"{count(table.dropped, 'row')} with a gap"] if table.dropped else []
    omitted += [f"the summary row '{label}'" for label in table.summaries]
    rows, columns = table.values.shape
    names = ", ".join(table.columns[:LISTED])
    if columns > LISTED:
        names += f" and {columns - LISTED:,} more; the table has the {LISTED} that weigh most"
    sentences = [
        f"{count(rows, 'row')} used" + (f", {' and '.join(omitted)} left out" if omitted else ""),
        f"Columns: {names}",
        SCALING_NOTES[standardize],
    ]
    if rows > SAMPLE:
        sentences.append(f"PCA uses every row; the chart shows a sample of {SAMPLE:,}")
    return ". ".join(sentences) + "."


def summary_table(axes: linalg.PCA, columns: list[str]) -> list[list[str]]:
    variances, shares, components = (part[:COMPONENTS] for part in axes)
    listed = strongest_columns(axes, LISTED)
    return [
        ["", *(f"PC{i}" for i in range(1, len(variances) + 1))],
        ["Variance", *(f"{v:,.0f}" if 1e3 <= v < 1e12 else f"{v:.4g}" for v in variances)],
        ["Share", *map(percent, shares)],
        *([columns[j], *(number(weight, 3) for weight in components[:, j])] for j in listed),
    ]
