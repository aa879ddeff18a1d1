"""A sequence of states from a table: one column, one row, or the column headed 'state'."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import numpy as np

from numeric.compound.arithmetic import Array
from numeric.errors import InputError
from numeric.tables import Cells, Table, is_number

_HEADING = re.compile(r"(.*[ _])?(states?|theta|θ)([ _](of \D*|names?|sequence|id))?")
_WORDS = re.compile(r"(?!(nan?|inf|none|null)$)[^\W\d]+( [^\W\d]+)*")


def name_key(name: str) -> str:
    """Names match whatever their letter case, their spacing and the encoding of their accents."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def numbers(count: int, first: int = 1) -> Cells:
    return tuple(map(str, range(first, first + count)))


def is_counting(cells: Cells) -> bool:
    return cells in (numbers(len(cells)), numbers(len(cells), first=0))


def read_states(table: Table, names: Cells) -> Array:
    """The states, counted from 1. A cell holds a name or, unless names are numbers, a position."""
    known = {name_key(name): state for state, name in enumerate(names, 1)}
    if not any(map(is_number, names)):
        known |= {number: int(number) for number in numbers(len(names))}

    @cache
    def state_of(cell: str) -> int:
        key = name_key(cell)
        if key not in known and is_number(cell):
            with suppress(InputError):
                key = str(table.number(cell, 0))
        return known.get(key, 0)

    cells, lines = _locate(table, state_of)
    if not cells:
        raise InputError(f"{table.name} holds no states")
    states = np.array([*map(state_of, cells)])
    if states.all():
        return states
    index = int(states.argmin())
    place = f" (cell {index + 1})" * (len(lines) > 1 and lines[0] == lines[-1])
    cause = f"{cells[index]!r}{place} is an unknown state: the states are {', '.join(names)}"
    if not is_number(cells[index]) and not states.any() and names == numbers(len(names)):
        cause += ". To use names, put them in a header above the losses"
    elif not is_number(cells[index]) and lines[index] == table.lines[0]:
        cause += ". If this is a heading, make it 'state'"
    raise table.error(lines[index], cause)


def _locate(table: Table, state_of: Callable[[str], int]) -> tuple[list[str], list[int]]:
    """The cells that should hold states, and their lines."""
    rows = table.rows
    is_data = (any(is_number(cell) or state_of(cell) for cell in cells) for cells in rows)
    start = next((index for index, found in enumerate(is_data) if found), len(rows))
    first = rows[min(start, len(rows) - 1)]
    for index in reversed(range(start)):
        columns = [i for i, cell in enumerate(rows[index]) if _HEADING.fullmatch(name_key(cell))]
        spare = len(rows[index]) - len(first)
        if len(columns) == 1 and (spare == 0 or (spare > 0 and start < len(rows) - 1)):
            return _column(table.from_row(index + 1), columns[0], len(rows[index]))
    while start and not _is_title(table, start - 1, above_numbers=any(map(is_number, first))):
        start -= 1
    body = table.from_row(start)
    if len(body.rows) == 1:
        cells = first[1:] if _HEADING.fullmatch(name_key(first[0])) else first
        return [*cells], body.lines * len(cells)
    if len(first) == 1 or not body.rows:
        return _column(body, 0, 1)
    if len(first) == 2 and len(body.rows) > 2 and is_counting(tuple(row[0] for row in body.rows)):
        return _column(body, 1, 2)
    raise body.error(body.lines[0], "there are several columns: head the right one 'state'")


def _is_title(table: Table, index: int, *, above_numbers: bool) -> bool:
    """Whether a row cannot be a misspelt or missing state, which must not be dropped unseen."""
    text = name_key(" ".join(table.rows[index]))
    set_apart = table.lines[index + 1 : index + 2] > [table.lines[index] + 1]
    is_heading = _HEADING.fullmatch(text) or (above_numbers and _WORDS.fullmatch(text))
    return set_apart or len(text.split()) > 2 or bool(is_heading)


def _column(body: Table, column: int, width: int) -> tuple[list[str], list[int]]:
    for line, cells in body:
        if len(cells) > width:
            raise body.error(line, f"it has {len(cells)} cells, which is more than {width}")
        if len(cells) <= column:
            raise body.error(line, "its state is missing")
    return [cells[column] for cells in body.rows], body.lines
