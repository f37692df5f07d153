"""The moves of Othello, for scripts that walk more positions than a pipe to the engine allows."""

from operator import itemgetter

# The 64 squares from a1 on, with X to move. Of its eight symmetries it is the first in sort order.
Position = str

SQUARES = [(row, column) for row in range(8) for column in range(8)]
NAMES = [f"{'abcdefgh'[column]}{row + 1}" for row, column in SQUARES]
SYMMETRIES = [
    itemgetter(*((row ^ down) * step + (column ^ across) * (9 - step) for row, column in SQUARES))
    for down in (0, 7)
    for across in (0, 7)
    for step in (1, 8)
]
SWAPPED = str.maketrans("XO", "OX")


def ray(row: int, column: int, down: int, across: int) -> list[int]:
    steps = ((row + step * down, column + step * across) for step in range(1, 8))
    return [8 * row + column for row, column in steps if 0 <= row < 8 and 0 <= column < 8]


DIRECTIONS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
RAYS = [[it for way in DIRECTIONS if len(it := ray(*square, *way)) > 1] for square in SQUARES]


def to_canonical(board: str) -> Position:
    return min("".join(symmetry(board)) for symmetry in SYMMETRIES)


START = to_canonical("-" * 27 + "OX------XO" + "-" * 27)


def empties(position: Position) -> int:
    return position.count("-")


def flips(board: str, square: int) -> list[int]:
    found: list[int] = []
    for line in RAYS[square]:
        if board[line[0]] == "O":
            end = next((place for place, it in enumerate(line) if board[it] != "O"), 0)
            found += line[:end] if board[line[end]] == "X" else []
    return found


def successors(position: Position) -> dict[str, Position]:
    """What each legal move leads to, a pass included."""
    after, swapped = {}, position.translate(SWAPPED)
    for square in range(64):
        if position[square] == "-" and (flipped := flips(position, square)):
            board = list(swapped)
            for it in square, *flipped:
                board[it] = "O"
            after[NAMES[square]] = to_canonical("".join(board))
    if not after and any(swapped[it] == "-" and flips(swapped, it) for it in range(64)):
        after["pass"] = to_canonical(swapped)
    return after
