"""What the commands share: common options, JSON, tables and progress."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Workers = Annotated[int | None, typer.Option(help="Local processes.  [default: one a core]")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster instead.")
]

RUNS = Path("reports/runs")
_INTERRUPTED = 130


def print_json(document: Mapping[str, object]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def console(*, stderr: bool = False) -> "Console":
    """A console that prints users' text as it is, with no markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def print_table(headings: Sequence[str], rows: Iterable[Sequence["str | Text"]]) -> None:
    from rich import box
    from rich.table import Column, Table

    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    console().print(table)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float, float], None]]:
    """Yield `update(done, total)`, which shows progress and a time estimate on standard error."""
    from rich.progress import Progress, TimeElapsedColumn

    terminal = console(stderr=True)
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(
        *columns,
        console=terminal,
        transient=True,
        disable=not terminal.is_terminal,
        speed_estimate_period=3600,
    ) as progress:
        task = progress.add_task(title, total=None)
        next_line = progress.get_time() + 10

        def update(done: float, total: float) -> None:
            nonlocal next_line
            progress.update(task, completed=done, total=total)
            # A log file cannot redraw a bar, so it gets a line now and then.
            left = progress.tasks[0].time_remaining
            if not terminal.is_terminal and left and progress.get_time() > next_line:
                terminal.print(f"{title}: {done / total:.0%} done, about {left:.0f} s left")
                next_line = progress.get_time() + 10

        yield update


@contextmanager
def resumable(title: str) -> Iterator[Callable[[float, float], None]]:
    """A progress bar for a run that keeps a checkpoint."""
    try:
        with progress_bar(title) as update:
            yield update
    except KeyboardInterrupt:
        console(stderr=True).print("Interrupted. The same command resumes from the checkpoint.")
        raise typer.Exit(_INTERRUPTED) from None
