"""Draw a stored plot with matplotlib."""

import io
import math
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from numeric.errors import InputError
from numeric.files import replacing
from verify.outcomes import Plot

# Okabe and Ito's colours, each with a marker and a hatching so that a picture survives greyscale.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = ("o", "s", "^", "D", "v", "P", "X")
_HATCHES = ("", "///", "\\\\\\", "...", "xxx", "|||", "---")
_DASHES = ("--", ":", "-.")
_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans"],
    "xtick.bottom": False,
    "ytick.left": False,
    "axes.titley": 1,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#666666",
    "axes.formatter.limits": (-3, 5),
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "hatch.linewidth": 0.5,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "banditproof",
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def plot_format(path: Path, what: str = "the name of a plot") -> str:
    """The format that a file's name asks for. `what` is how a refusal refers to that name."""
    format = path.suffix.lower().removeprefix(".")
    if format not in ("png", "svg", "pdf"):
        raise InputError(f"{what} must end in .png, .svg or .pdf, not {path.name}")
    return format


def save_plot(plot: Plot, path: Path) -> None:
    """Write a PNG, SVG or PDF file, as the name says."""
    format = plot_format(path)
    with _style():
        figure = Figure(figsize=(6.4, 4.4), layout="constrained")
        axes = figure.subplots()
        axes.set_title(textwrap.fill(_label(plot.title), 66), fontsize=11)
        _draw(plot, axes)
        _add_legend(plot, figure, 80, "outside lower center")
        picture = _encode(figure, format)
    with replacing(path) as draft:
        draft.write_bytes(picture)


def page_svg(plot: Plot) -> bytes:
    """The picture for a page, which supplies the title, in a size that a phone can show.

    The margins are fixed, since finding them would double the time.
    """
    with _style():
        figure = Figure()
        axes = figure.add_subplot()
        _draw(plot, axes)
        axes.xaxis.set_label_coords(0.5, -0.12)
        axes.yaxis.set_label_coords(-0.155, 0.5)
        below = 0.58 + 0.2 * _add_legend(plot, figure, 58, "lower center")
        height = 2.7 + below
        figure.set_size_inches(4.8, height)
        figure.subplots_adjust(left=0.17, right=0.97, bottom=below / height, top=1 - 0.2 / height)
        return _encode(figure, "svg")


@contextmanager
def _style() -> Iterator[None]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about a glyph that the font lacks, or an empty range
        yield


def _encode(figure: Figure, format: str) -> bytes:
    buffer = io.BytesIO()
    metadata = dict.fromkeys(("Date", "Creator", "Format", "Type")) if format == "svg" else None
    figure.savefig(buffer, format=format, dpi=150, metadata=metadata)
    return buffer.getvalue()


def _draw(plot: Plot, axes: Axes) -> None:
    markers, hatches, dashes = cycle(_MARKERS), cycle(_HATCHES), cycle(_DASHES)
    for series, colour in zip(plot.series, cycle(_COLOURS)):
        x, y = _drawable(series.x, plot.log_x), _drawable(series.y, plot.log_y)
        if series.style == "area":
            axes.fill_between(x, y, facecolor=(colour, 0.2), edgecolor=colour, hatch=next(hatches))
        elif series.style == "dashed":
            axes.plot(x, y, color=colour, linestyle=next(dashes), linewidth=1.3)
        else:
            axes.plot(
                x,
                y,
                color=colour,
                linestyle="" if series.style == "points" else "-",
                linewidth=1.3,
                drawstyle="steps-mid" if series.style == "steps" else "default",
                marker=next(markers),
                markersize=3.5,
                markevery=1 if series.style == "points" else max(1, len(x) // 10),
            )
    axes.set(xlabel=_label(plot.x_label), ylabel=_label(plot.y_label))
    for name, axis, logarithmic in (("x", axes.xaxis, plot.log_x), ("y", axes.yaxis, plot.log_y)):
        if logarithmic and axis.get_data_interval()[1] > 0:
            axes.set(**{f"{name}scale": "log"})
            low, high = axis.get_view_interval()
            # Too few powers of ten would leave nothing to read a value from.
            multiples = (1, 2, 5) if high < 100 * low else (1,)
            axis.set_major_locator(LogLocator(subs=multiples, numticks=6))
            axis.set_major_formatter(_tick)
            axis.set_minor_locator(NullLocator())
        else:
            axis.set_major_locator(MaxNLocator(7, steps=(1, 2, 5, 10)))


def _drawable(values: tuple[str, ...], logarithmic: bool) -> list[float]:
    """A point that no axis can hold leaves a gap."""
    least = 1e-200 if logarithmic else -1e200
    return [value if least < value < 1e200 else math.nan for value in map(float, values)]


def _tick(value: float, _position: float) -> str:
    """
    >>> _tick(0.02, 0), _tick(1e-6, 0), _tick(2e5, 0)
    ('0.02', '10⁻⁶', '2·10⁵')
    """
    if 1e-3 <= value <= 1e4:
        return f"{value:g}"
    digits, exponent = f"{value:.2e}".split("e")
    power = f"10{str(int(exponent)).translate(_SUPERSCRIPTS)}"
    return f"{float(digits):g}·{power}".removeprefix("1·")


def _add_legend(plot: Plot, figure: Figure, width: int, place: Any) -> int:
    """Put it below the axes, in as many columns as `width` characters hold, and count its lines."""
    if [series.label for series in plot.series] in ([], [plot.y_label]):
        return 0
    labels = [textwrap.fill(_label(series.label), width) for series in plot.series]
    columns = max(1, width // (max(map(len, labels)) + 8))
    handles = figure.axes[0].get_children()[: len(labels)]
    figure.legend(handles, labels, ncols=columns, loc=place, borderaxespad=0)
    return math.ceil(len(labels) / columns) + "".join(labels).count("\n")


def _label(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
