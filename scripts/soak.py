#!/usr/bin/env python3
"""Plays many fast games in every dialect, and fails on a crash, a hang, an illegal move or growth
in memory. It needs Linux."""

import argparse
import json
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measure import Engine, running

HANG_SECONDS = 60
# An engine may grow by so much between the first fifth of its games and the last game.
GROWTH_MEBIBYTES = 2.0
PLAIN = "nodes=300 set.hash=1"
BUSY = "time=0.0005 set.hash=1 set.threads=2 set.ponder=on"


@dataclass
class Game:
    ending: str
    processes: list[int]


Series = Callable[[Path, int], Iterator[Game]]


def children(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def mebibytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("RssAnon:")[1].split()[0]) / 1024


def match(flags: str, first: str, second: str, binary: Path, games: int) -> Iterator[Game]:
    """The match's own referee checks the moves, and restarts an engine that fails."""
    # The match must outlast the last look at its processes. It ends when its stdout is closed.
    arguments = [*flags.split(), "--games", str(games + 1000), "--seed", "1", "--margin", "5"]
    for spec in first, second:
        arguments += ["--engine", spec.replace("PROGRAM", str(binary))]
    with running(binary, "match", "--json", *arguments) as runner:
        pid = runner.process.pid
        for _ in range(games):
            yield Game(json.loads(runner.until("{"))["reason"], [pid, *children(pid)])


def xboard_move(engine: Engine, reply: str) -> str:
    engine.send(f"usermove {reply}" if reply else "new\ngo")
    return engine.until("move").split()[1].removeprefix("P@").replace("@@@@", "pass")


def edax_move(engine: Engine, reply: str) -> str:
    engine.send(f"{reply or 'init'}\ngo")
    return engine.until("Edax plays").split()[2]


def against_chance(
    dialect: str, move: Callable[[Engine, str], str], binary: Path, games: int
) -> Iterator[Game]:
    """For the dialects that no match speaks. The opponent is also the referee."""
    flags = [dialect, "--level", "3", "--hash", "1", "--threads", "2", "--set", "ponder=on"]
    with running(binary, *flags) as engine, running(binary, "--level", "random") as referee:
        for _ in range(games):
            referee.ask("newgame")
            reply = ""
            while "to move" in referee.ask("status"):
                referee.ask(f"play black {move(engine, reply)}")
                reply = referee.ask("genmove white")
            yield Game("rules", [engine.process.pid, referee.process.pid])


def foreign(protocol: str, flags: str) -> str:
    return f'protocol={protocol} cmd="PROGRAM {flags} --level 3 --hash 1"'


# The share of the games, in hundredths, and how they are played.
SERIES: dict[str, tuple[int, Series]] = {
    "othello": (20, partial(match, "--game othello", PLAIN, PLAIN)),
    "checkers": (12, partial(match, "--game checkers", PLAIN, PLAIN)),
    "international": (10, partial(match, "--game international", PLAIN, PLAIN)),
    "othello losing": (5, partial(match, "--game othello --losing", PLAIN, PLAIN)),
    "checkers losing": (3, partial(match, "--game checkers --losing", PLAIN, PLAIN)),
    "international losing": (2, partial(match, "--game international --losing", PLAIN, PLAIN)),
    "othello, busy": (5, partial(match, "--game othello", BUSY, PLAIN)),
    "checkers, busy": (3, partial(match, "--game checkers", BUSY, PLAIN)),
    "international, busy": (3, partial(match, "--game international", BUSY, PLAIN)),
    "gtp, nboard": (
        12,
        partial(match, "--game othello", foreign("gtp", ""), foreign("nboard", "--threads 2")),
    ),
    "hub checkers": (6, partial(match, "--game checkers", foreign("hub", ""), PLAIN)),
    "hub international": (
        6,
        partial(match, "--game international", foreign("hub", "--threads 2"), PLAIN),
    ),
    "dxp": (
        3,
        partial(
            match,
            "--game international",
            foreign("dxp", "dxp --connect 27539") + " listen=27539",
            PLAIN,
        ),
    ),
    "xboard": (5, partial(against_chance, "-xboard", xboard_move)),
    "edax": (5, partial(against_chance, "-q", edax_move)),
}


def soak(name: str, games: Iterator[Game], count: int) -> bool:
    endings: Counter[str] = Counter()
    sizes: defaultdict[int, list[float]] = defaultdict(list)
    for number in range(count):
        signal.alarm(HANG_SECONDS)
        game = next(games)
        endings[game.ending] += 1
        for pid in game.processes if number >= count // 5 else []:
            sizes[pid].append(mebibytes(pid))
    next(games, None)
    growth = max((each[-1] - each[0] for each in sizes.values()), default=0.0)
    print(f"{name}: {dict(endings)}; the most that a process grew is {growth:.2f} MiB", flush=True)
    return set(endings) <= {"rules", "resignation"} and growth <= GROWTH_MEBIBYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--games", type=int, default=10_000)
    arguments = parser.parse_args()
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("a game hangs"))
    passed = []
    for name, (share, series) in SERIES.items():
        count = max(2, arguments.games * share // 100)
        passed.append(soak(name, series(arguments.binary.resolve(), count), count))
    sys.exit(0 if all(passed) else "the soak failed")


if __name__ == "__main__":
    main()
