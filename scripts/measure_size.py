#!/usr/bin/env python3
"""Checks that large files cost a move no time, and that a review grows no faster than its game.

It prints the figures of docs/performance.md, and fails if one is out of bounds. Run it on an
otherwise idle Linux machine.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from measure import build, medians, running

ROWS = 1_000_000
MOVE_SECONDS = 0.05
REVIEW_PLIES = (1_000, 10_000, 100_000)
MAX_GROWTH = 12


def random_board(game: str, generator: random.Random) -> str:
    if game == "othello":
        return "".join(generator.choices("XO-", k=64)) + " X"
    squares = [str(square) for square in generator.sample(range(6, 46), 20)]
    return f"W:W{','.join(squares[:10])}:B{','.join(squares[10:])}"


def checksum_of_weights(binary: Path, game: str, folder: Path) -> str:
    """A row is used only with the weights that made it."""
    book = folder / f"{game}.book"
    search = ["book", "build", str(book), "--game", game, "--level", "1", "--positions", "1"]
    subprocess.run([binary, *search], check=True, capture_output=True)
    return subprocess.check_output([binary, "book", "export", book], text=True).rsplit(";", 1)[1]


def learning(binary: Path, folder: Path) -> bool:
    """The clock is set only after the file, as a GUI does, and no command prepares the search."""
    slowest = 0.0
    for game in "othello", "international":
        generator, text, file = random.Random(1), folder / "rows.txt", folder / f"{game}.learnt"
        weights = checksum_of_weights(binary, game, folder)
        rows = (f"{random_board(game, generator)};;0;8;0;0;{weights}" for _ in range(ROWS))
        text.write_text(f"negaply book 1\ngame {game}\n" + "".join(rows))
        subprocess.run([binary, "book", "import", file, text], check=True, capture_output=True)
        with running(binary, "--book", "off") as engine:
            times = [time.perf_counter()]
            for command in (
                f"set learn {file}",
                f"newgame {game}",
                f"time {MOVE_SECONDS}",
                "genmove",
            ):
                engine.ask(command)
                times.append(time.perf_counter())
            opening, between, move = times[1] - times[0], times[3] - times[1], times[4] - times[3]
            print(
                f"{ROWS:,} rows of {game}: set learn {opening:.1f} s, newgame and time "
                f"{between * 1e3:.0f} ms, first move {move * 1e3:.0f} ms, "
                f"{engine.peak_mebibytes():.0f} MiB"
            )
        slowest = max(slowest, move)
    return slowest <= MOVE_SECONDS


def review(binary: Path, folder: Path) -> bool:
    """Kings go to and fro, since only such a game can be of any length."""

    def seconds(plies: int) -> float:
        game = folder / "long.txt"
        game.write_text("B:WK32,K29:BK1,K4;" + "1-5 32-28 5-1 28-32 " * (plies // 4))
        started = time.perf_counter()
        subprocess.run([binary, "review", game, "--level", "2"], check=True, capture_output=True)
        return time.perf_counter() - started

    times = medians(5, [partial(seconds, plies) for plies in REVIEW_PLIES])
    for plies, spent in zip(REVIEW_PLIES, times, strict=True):
        print(f"review of {plies:,} plies: {spent:.3f} s")
    growth = max(longer / shorter for shorter, longer in pairwise(times))
    print(f"ten times the plies take up to {growth:.1f} times as long")
    return growth <= MAX_GROWTH


def main() -> None:
    parts = {part.__name__: part for part in (learning, review)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--binary", type=Path, help="the program [default: a new release build]")
    arguments = parser.parse_args()
    binary = arguments.binary or build("target", "")
    with tempfile.TemporaryDirectory() as folder:
        failed = [name for name in arguments.only if not parts[name](binary, Path(folder))]
    if failed:
        sys.exit(f"out of bounds: {', '.join(failed)}")


if __name__ == "__main__":
    main()
