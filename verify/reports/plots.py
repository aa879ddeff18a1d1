"""Draw a stored plot with matplotlib."""

import io
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from numeric.errors import InputError
from verify.outcomes import Plot

# Okabe and Ito's colours, each paired with a marker so that a picture survives greyscale.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = ("o", "s", "^", "D", "v", "P", "X")
_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "banditproof",
}
FORMATS = ("png", "svg", "pdf")


def render_plot(plot: Plot, format: str) -> bytes:
    with mpl.rc_context(_STYLE):
        buffer = io.BytesIO()
        metadata = {"Date": None, "Creator": None} if format == "svg" else None
        _draw(plot).savefig(buffer, format=format, dpi=150, metadata=metadata)
        return buffer.getvalue()


def save_plot(plot: Plot, path: Path) -> None:
    format = path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise InputError(f"the name of a plot must end in .png, .svg or .pdf, not {path.name}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(render_plot(plot, format))


def _draw(plot: Plot) -> Figure:
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for series, colour, marker in zip(plot.series, cycle(_COLOURS), cycle(_MARKERS)):
        x, y = list(map(float, series.x)), list(map(float, series.y))
        if series.style == "area":
            axes.fill_between(x, y, color=colour, alpha=0.2, label=series.label)
            continue
        axes.plot(
            x,
            y,
            label=series.label,
            color=colour,
            linestyle={"dashed": "--", "points": ""}.get(series.style, "-"),
            drawstyle="steps-mid" if series.style == "steps" else "default",
            marker="" if series.style == "dashed" else marker,
            markersize=4,
            markevery=1 if series.style == "points" else max(1, len(x) // 10),
        )
    axes.set(title=plot.title, xlabel=plot.x_label, ylabel=plot.y_label)
    for axis, logarithmic in ((axes.xaxis, plot.log_x), (axes.yaxis, plot.log_y)):
        if logarithmic:
            axes.set(**{f"{axis.axis_name}scale": "log"})
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter("")
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, fontsize=9)
    return figure
