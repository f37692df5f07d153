#!/usr/bin/env python3
"""Measures analyze, solve --wld and games for docs/performance.md.

Whatever is compared runs in turns within one run. Run it on an otherwise idle Linux machine.
"""

import argparse
import random
import shlex
import subprocess
import tempfile
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from measure import build, medians, running

POSITIONS = 10_000
GAMES = 1_000_000


def seconds(*command: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def peak_mebibytes(*command: str | Path) -> float:
    """The last reading before the program ends."""
    peak = 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            _, found, rest = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")
            peak = int(rest.split()[0]) / 1024 if found else peak
            time.sleep(0.05)
    return peak


def transcripts(arguments: argparse.Namespace, folder: Path) -> list[str]:
    text = folder / "source.txt"
    seconds(arguments.binary, "convert", arguments.games, text)
    return text.read_text().split()


def analyze(arguments: argparse.Namespace, folder: Path) -> None:
    """With 20 to 50 empty squares, so that no program solves a position instead."""
    games, generator = transcripts(arguments, folder), random.Random(1)
    with running(arguments.binary) as engine:
        boards = []
        for game in islice(cycle(game for game in games if len(game) > 100), POSITIONS):
            engine.ask("newgame")
            engine.ask(f"play {game[: 2 * generator.randint(10, 40)]}")
            boards.append(engine.ask("getboard") + ";\n")
    few, many = folder / "few.obf", folder / "many.obf"
    few.write_text("".join(boards))
    many.write_text("".join(boards) * 10)
    ours = [arguments.binary, "analyze", "--level", "8", "--json"]
    commands = {
        "one core": ["taskset", "-c", "0", *ours, few],
        "two cores": ["taskset", "-c", "0,1", *ours, few],
    }
    for peer in arguments.peer:
        commands[peer] = ["sh", "-c", peer.replace("{}", shlex.quote(str(few)))]
    times = medians(arguments.rounds, [partial(seconds, *it) for it in commands.values()])
    for name, spent in zip(commands, times, strict=True):
        print(f"analyze, {name}: {spent:.2f} s")
    print(f"two cores are {times[0] / times[1]:.2f} times as fast")
    for file, count in (few, POSITIONS), (many, 10 * POSITIONS):
        print(f"analyze of {count:,}: {peak_mebibytes(*ours, file):.1f} MiB")


def wld(arguments: argparse.Namespace, _: Path) -> None:
    solve = partial(seconds, arguments.binary, "solve", arguments.problems)
    exact, quick = medians(arguments.rounds, [solve, partial(solve, "--wld")])
    print(f"solve: {exact:.1f} s, with --wld {quick:.1f} s, which is {quick / exact:.2f} of it")


def games(arguments: argparse.Namespace, folder: Path) -> None:
    """Transcripts are the cheapest format for convert to write."""
    file, copy = folder / "million.txt", folder / "copy.txt"
    file.write_text("\n".join(islice(cycle(transcripts(arguments, folder)), GAMES)))

    def convert() -> float:
        copy.unlink(missing_ok=True)
        return seconds(arguments.binary, "convert", file, copy)

    search = partial(seconds, arguments.binary, "games", file, "--moves", "f5d6c3")
    converting, searching = medians(arguments.rounds, [convert, search])
    print(f"{GAMES:,} games: convert {converting:.1f} s, games {searching:.1f} s")


def main() -> None:
    parts = {part.__name__: part for part in (analyze, wld, games)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help="a collection of Othello games")
    parser.add_argument("problems", type=Path, help="the Othello positions for solve")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--binary", type=Path, help="the program [default: a new release build]")
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        metavar="COMMAND",
        help="a shell command to time beside analyze, with {} for the file of positions",
    )
    arguments = parser.parse_args()
    arguments.binary = arguments.binary or build("target", "")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.only:
            parts[name](arguments, Path(folder))


if __name__ == "__main__":
    main()
