"""A problem and its states, from CSV files with or without titles, headers and row labels."""

import re
from dataclasses import dataclass
from fractions import Fraction
from os import PathLike
from statistics import mode
from typing import TypeAlias

from numeric.compound.arithmetic import Array
from numeric.compound.problem import Problem, RowError
from numeric.compound.state_files import is_counting, name_key, numbers, read_states
from numeric.tables import Cells, Table, is_number, read_table

File: TypeAlias = str | PathLike[str]

# What people write above a column of row labels.
_CORNER = re.compile(
    r"|#|no\.?|id|index|names?|labels?|rows?|loss(es)?|(action|decision|option|choice|state)s?"
    r"|.*[a-z] *[\\/] *[a-z].*|unnamed: 0"
)
_TOTAL = re.compile(r"(grand )?totals?|sum")


@dataclass(frozen=True, eq=False)
class NamedProblem:
    problem: Problem
    states: Array
    state_names: Cells
    action_names: Cells
    observation_names: Cells


@dataclass(frozen=True)
class _Matrix:
    body: Table
    rows: list[list[Fraction]]
    row_names: Cells | None
    column_names: Cells | None


def read_problem(losses: File, states: File, observations: File | None = None) -> NamedProblem:
    """Read losses (a row for each action), states, and observation laws (a row for each state)."""
    sequence = read_table(states)
    matrices = {"losses": _read_matrix(read_table(losses), sequence)}
    loss, law = matrices["losses"], None
    if observations is not None:
        law = matrices["observations"] = _in_order(_read_matrix(read_table(observations)), loss)
    try:
        problem = Problem(loss.rows, law.rows if law else None)
    except RowError as error:
        table = matrices[error.matrix].body
        raise table.error(table.lines[error.index], error.cause) from None
    names = loss.column_names or (law and law.row_names) or numbers(problem.m)
    if law and names is law.row_names:
        _require_distinct(names, law.body, law.body.lines)
    shown = (law.column_names or numbers(problem.signals)) if law else names
    actions = tuple(
        name or str(i) for i, name in enumerate(loss.row_names or [""] * len(loss.rows), 1)
    )
    return NamedProblem(problem, read_states(sequence, names), names, actions, shown)


def _read_matrix(table: Table, sequence: Table | None = None) -> _Matrix:
    """With the `sequence` of states, the columns stand for those states."""
    header, body = _split_header(table)
    leading = tuple(cells[0] for cells in body.rows)
    width, labelled = len(body.rows[0]), not any(map(is_number, leading))
    if header and len(header) == width > 2 and not labelled:
        labelled = _CORNER.fullmatch(name_key(header[0])) is not None
        if not labelled and sequence and _may_number_the_rows(header[0], leading, sequence):
            cause = f"the column {header[0]!r} may hold losses or may number the actions"
            raise body.error(body.lines[0], f"{cause}: head it 'action', or name each action")
    header_line = table.lines[-len(body.rows) - 1] if header else 0
    if header and len(header) not in (width, width - labelled):
        if len(header) > width or not any(" " in cell for cell in header):
            cause = f"the header has {len(header)} cells, and row {body.lines[0]} has {width}"
            raise table.error(header_line, cause)
        header = None  # a title with a separator in it
    for line, name in ((header_line, header[-1] if header else ""), (body.lines[-1], leading[-1])):
        if _TOTAL.fullmatch(name_key(name)):
            raise table.error(line, f"{name!r} looks like a total: remove it, or rename it")
    for column, cells in enumerate(zip(*body.rows, strict=True)):
        if column and len(cells) > 1 and all(cells) and not any(map(is_number, cells)):
            cause = f"column {column + 1} holds text, such as {cells[0]!r}, and only the first may"
            raise body.error(body.lines[0], cause)
    rows = [[body.number(cell, line) for cell in cells[labelled:]] for line, cells in body]
    names = header and header[-len(rows[0]) :]
    if names and sequence:
        _require_distinct(names, table, [header_line] * len(names))
    return _Matrix(body, rows, leading if labelled else None, names)


def _require_distinct(names: Cells, table: Table, lines: list[int]) -> None:
    keys = [*map(name_key, names)]
    for index, key in enumerate(keys):
        if key in keys[:index]:
            raise table.error(lines[index], f"two states have the name {names[index]!r}")


def _split_header(table: Table) -> tuple[Cells | None, Table]:
    """Also finds a header that numbers the columns, if it has a corner above the row labels."""
    header, body = table.split_header()
    corner, *rest = first = body.rows[0]
    if len(body.rows) > 1 and _CORNER.fullmatch(name_key(corner)) and is_counting((*rest,)):
        header, body = first, body.from_row(1)
    if header is None:
        # A row that has lost all its numbers is not a title, if a header stands above it.
        above = table.rows[: -len(body.rows)]
        if len(above) > 1 and len(above[-2]) == len(first) and len(above[-1][0].split()) == 1:
            body = table.from_row(len(above) - 1)
    body.require_width(mode(map(len, body.rows)) if len(body.rows) > 2 else len(first))
    return header, body


def _may_number_the_rows(heading: str, column: Cells, sequence: Table) -> bool:
    if len(column) < 2 or column != numbers(len(column)) or re.search(r"\d", heading):
        return False
    return name_key(heading) not in {
        name_key(cell) for cells in set(sequence.rows) for cell in cells
    }


def _in_order(law: _Matrix, loss: _Matrix) -> _Matrix:
    """Match the laws to the losses' states by name, if both files use those names."""
    wanted, given = ([*map(name_key, names or ())] for names in (loss.column_names, law.row_names))
    if not {*wanted} & {*given} or len(wanted) != len(given):
        return law
    for index, (line, cells) in enumerate(law.body):
        if given[index] not in wanted or given[index] in given[:index]:
            fault = "is repeated" if given[index] in wanted else f"is not in {loss.body.name}"
            raise law.body.error(line, f"the state {cells[0]!r} {fault}")
    order, body = [*map(given.index, wanted)], law.body
    lines, rows = [body.lines[i] for i in order], [body.rows[i] for i in order]
    body = Table(body.name, body.separator, rows, lines)
    return _Matrix(body, [law.rows[i] for i in order], loss.column_names, law.column_names)
