#!/usr/bin/env python3
"""Measures the figures of docs/performance.md. Run it on an otherwise idle Linux machine.

Whatever is compared runs in turns within one run, and each figure is the median of the rounds.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import takewhile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PERFT_DEPTHS = {"othello": 12, "checkers": 12, "international": 11, "russian": 12, "brazilian": 12}
Timing = Callable[[], float]


class Engine:
    """A running negaply."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process

    def send(self, text: str) -> None:
        assert self.process.stdin
        print(text, file=self.process.stdin, flush=True)

    def until(self, *starts: str) -> str:
        assert self.process.stdout
        for line in self.process.stdout:
            if line.startswith(starts):
                return line
        sys.exit(f"negaply ended before it wrote {starts[0]!r}")

    def ask(self, command: str) -> str:
        self.send(f"1 {command}")
        reply = self.until("=1", "?1")
        if reply.startswith("?"):
            sys.exit(f"negaply refused {command!r}: {reply[2:].strip()}")
        return reply[2:].strip()

    def ask_lines(self, command: str) -> list[str]:
        """For a reply of several lines, which a blank one ends."""
        assert self.process.stdout
        return [self.ask(command), *takewhile(str.strip, self.process.stdout)]

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def running(binary: Path, *arguments: str) -> Iterator[Engine]:
    pipe = subprocess.PIPE
    with subprocess.Popen([binary, *arguments], stdin=pipe, stdout=pipe, text=True) as process:
        try:
            yield Engine(process)
        except BaseException:
            process.kill()
            raise


def build(folder: str, flags: str) -> Path:
    environment = os.environ | {"RUSTFLAGS": flags}
    command = ["cargo", "build", "--release", "--quiet", "--target-dir", folder]
    subprocess.run(command, cwd=ROOT, env=environment, check=True)
    return ROOT / folder / "release" / "negaply"


def medians(rounds: int, timings: list[Timing]) -> list[float]:
    results = [[timing() for timing in timings] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def shell_seconds(command: str) -> float:
    started = time.perf_counter()
    subprocess.run(command, shell=True, check=True, capture_output=True)
    return time.perf_counter() - started


def perft(binary: Path, arguments: argparse.Namespace) -> None:
    """Counts every depth up to the last, as the peers' own perft commands do."""

    def seconds(game: str) -> float:
        started = time.perf_counter()
        with running(binary) as engine:
            engine.ask(f"newgame {game}")
            leaves[game] = sum(int(engine.ask(f"perft {n + 1}")) for n in range(PERFT_DEPTHS[game]))
        return time.perf_counter() - started

    leaves: dict[str, int] = {}
    for game, depth in PERFT_DEPTHS.items():
        peers = [command for name, command in arguments.peer if name == game]
        timings: list[Timing] = [partial(shell_seconds, command) for command in peers]
        own, *others = medians(arguments.rounds, [partial(seconds, game), *timings])
        speed = f"{leaves[game] / own / 1e6:.0f}M leaves/s"
        beside = "".join(f"; peer {other:.2f} s, ratio {own / other:.2f}" for other in others)
        print(f"perft {game} to {depth}: {own:.2f} s, {speed}{beside}")


def solve(binary: Path, arguments: argparse.Namespace) -> None:
    """Counts the whole process, for ours as for the peer's."""
    if not arguments.problems:
        return print("solve: skipped, as there is no --problems")
    own = shlex.join([str(binary), "solve", arguments.problems, "--hash", "128", "--threads"])
    peers = [command for name, command in arguments.peer if name == "solve"]
    commands = [f"{own} 1", f"{own} 2", *peers]
    timings: list[Timing] = [partial(shell_seconds, command) for command in commands]
    one, two, *others = medians(arguments.rounds, timings)
    beside = "".join(f"; peer {other:.2f} s, ratio {one / other:.2f}" for other in others)
    print(f"solve: {one:.2f} s{beside}; two threads {two:.2f} s, {one / two:.2f} times as fast")


def bench_seconds(binary: Path, cpu: str) -> float:
    environment = os.environ | {"NEGAPLY_CPU": cpu}
    output = subprocess.check_output([binary, "bench", "--json"], env=environment, text=True)
    return sum(float(json.loads(line).get("seconds", 0)) for line in output.splitlines())


def dispatch(binary: Path, arguments: argparse.Namespace) -> None:
    native = build("target/native", "-C target-cpu=native")
    builds = [(binary, ""), (native, ""), (binary, "portable")]
    timings: list[Timing] = [partial(bench_seconds, *build) for build in builds]
    plain, tuned, portable = medians(3 * arguments.rounds, timings)
    print(f"bench: {plain:.3f} s; target-cpu=native {tuned:.3f} s, ratio {plain / tuned:.3f}")
    print(f"bench on the portable path: {portable:.3f} s")


def start(binary: Path, _: argparse.Namespace) -> None:
    def seconds(*commands: str) -> float:
        started = time.perf_counter()
        with running(binary) as engine:
            for command in commands:
                engine.ask(command)
            return time.perf_counter() - started

    reply, move = medians(21, [partial(seconds, "name"), partial(seconds, "level 4", "genmove")])
    print(f"start to first reply: {reply * 1e3:.1f} ms; to a move at level 4: {move * 1e3:.1f} ms")


def latency(binary: Path, _: argparse.Namespace) -> None:
    def report(name: str, engine: Engine, search: str, *exchanges: tuple[str, str]) -> None:
        """Times each command up to its answer. The last one must end the search."""
        delays: dict[str, list[float]] = {command: [] for command, _ in exchanges}
        for attempt in range(50):
            engine.send(search)
            for command, answer in exchanges:
                time.sleep(0.02 + attempt / 1000)
                started = time.perf_counter()
                engine.send(command)
                engine.until(answer)
                delays[command].append((time.perf_counter() - started) * 1e3)
        for command, times in delays.items():
            figures = f"median {statistics.median(times):.2f} ms, worst {max(times):.2f} ms"
            print(f"{command.split()[-1]} in {name}: {figures}")

    for game in PERFT_DEPTHS:
        with running(binary) as engine:
            engine.ask(f"newgame {game}")
            engine.ask("time 100")
            report(game, engine, "hint", ("2 stop", "=2"))
    for name, arguments in ("Hub", []), ("Hub, one line at a time", ["hub"]):
        with running(binary, *arguments, "--book", "off") as engine:
            engine.send("hub\ninit\nlevel move-time=100")
            engine.until("ready")
            report(name, engine, "go think", ("ping", "pong"), ("stop", "done"))


def memory(binary: Path, _: argparse.Namespace) -> None:
    with running(binary) as engine:
        engine.ask("set threads 2")
        engine.ask("time 0.02")
        for game in PERFT_DEPTHS:
            engine.ask(f"newgame {game}")
            while "to move" in engine.ask("status"):
                engine.ask("genmove")
        beyond = engine.peak_mebibytes() - int(engine.ask("get hash"))
    print(f"peak memory after a game of each kind: the hash plus {beyond:.1f} MiB")


def main() -> None:
    parts = {part.__name__: part for part in (perft, solve, dispatch, start, latency, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--peer",
        nargs=2,
        action="append",
        default=[],
        metavar=("WORK", "COMMAND"),
        help="a shell command to time beside ours: for a game's perft, or for solve",
    )
    parser.add_argument("--problems", metavar="FILE", help="the Othello positions for solve")
    arguments = parser.parse_args()
    for work, _ in arguments.peer:
        if work not in [*PERFT_DEPTHS, "solve"]:
            parser.error(f"a peer's work is a game or solve, not {work!r}")
    binary = build("target", "")
    for name in arguments.only:
        parts[name](binary, arguments)


if __name__ == "__main__":
    main()
