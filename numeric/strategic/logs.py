"""Logs of which arm was pulled and what it paid, and whether they followed a strategy."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from os import PathLike
from typing import TypeAlias

from numeric.errors import InputError
from numeric.rationals import Exact, decimal_text
from numeric.strategic.rewards import Discrete, Rewards, moderate
from numeric.strategic.strategies import Arm, Steering, Tally
from numeric.tables import Cells, Table, is_number, read_table

Pull: TypeAlias = tuple[str, Exact]

_ARMS = dict.fromkeys(("l", "left", "1"), Arm.LEFT) | dict.fromkeys(("r", "right", "2"), Arm.RIGHT)


def parse_arm(name: object) -> Arm:
    """L, left or 1, and R, right or 2, in any letter case."""
    if arm := _ARMS.get(str(name).strip().lower()):
        return arm
    raise InputError(f"the arm must be L or R (or left or right, or 1 or 2), not {name!r}")


def replay(strategy: Steering, pulls: Iterable[Pull], laws: tuple[Rewards, ...] = ()) -> Tally:
    """Follow a log, and refuse its first round that the strategy or the reward laws rule out.

    >>> replay(Steering(3, "0.2", "-0.2", "0.96"), [("L", 1), ("L", -1)])
    Traceback (most recent call last):
    numeric.errors.InputError: round 2: the log takes arm L, but the strategy for n = 3 takes R
    """
    finite = [law for law in laws if isinstance(law, Discrete)]
    payable = {value for law in finite for value in law.values} if len(finite) == len(laws) else ()
    tally = Tally()
    for name, paid in pulls:
        try:
            arm, reward, due = parse_arm(name), moderate(paid, "the reward"), strategy.arm(tally)
            if arm is not due:
                raise InputError(
                    f"the log takes arm {arm}, but the strategy for n = {strategy.n} takes {due}"
                )
            if payable and reward not in payable:
                values = ", ".join(decimal_text(value, 12) for value in sorted(payable)[:10])
                raise InputError(
                    f"the reward is {decimal_text(reward, 12)}, but the given laws pay only "
                    f"{values}{', ...' * (len(payable) > 10)}"
                )
        except InputError as error:
            raise InputError(f"round {tally.rounds + 1}: {error}") from None
        tally = tally.after(arm, reward)
    return tally


def read_log(path: str | PathLike[str]) -> list[tuple[Arm, Fraction]]:
    """Read a CSV file with a row for each round, in order.

    A header that names the columns `arm` and `reward` may have others too. Without one, the
    columns are the arm and the reward, in that order.
    """
    body, arm_column, reward_column = _columns(read_table(path))
    line, pulls = 0, []
    number = cache(lambda text: body.number(text, line, "the reward"))
    for line, cells in body:
        if len(cells) <= max(arm_column, reward_column):
            raise body.error(line, "it needs both an arm and a reward")
        try:
            arm = parse_arm(cells[arm_column])
        except InputError as error:
            raise body.error(line, str(error)) from None
        pulls.append((arm, number(cells[reward_column])))
    return pulls


def _columns(table: Table) -> tuple[Table, int, int]:
    """The rows of data, and the places of the arm and the reward in them."""
    for index, cells in enumerate(table.rows):
        names = [cell.lower().removesuffix("s") for cell in cells]
        if names.count("arm") == names.count("reward") == 1:
            body = table.from_row(index + 1)
            for line, row in body:
                if len(row) > len(cells):
                    raise body.error(line, f"it has {len(row)} cells, and the header {len(cells)}")
            return body, names.index("arm"), names.index("reward")
    for index, cells in enumerate(table.rows):
        if _is_data(cells):
            above = table.rows[index - 1] if index else ("",)
            if len(cells) > 2 or (len(above) > 1 and above[0].lower().startswith("reward")):
                raise table.error(
                    table.lines[index], "a header must name the columns arm and reward"
                )
            table.from_row(index).require_width(2)
            return table.from_row(index), 0, 1
    raise InputError(f"{table.name} needs the columns arm and reward")


def _is_data(cells: Cells) -> bool:
    """Whether a row is meant as a round. A damaged first round must not pass for a title."""
    return cells[0].lower() in _ARMS or (len(cells) > 1 and any(map(is_number, cells)))
