#!/usr/bin/env python3
"""Plays whole games with negaply through real GUIs and libraries, and fails if one goes wrong.

Each Python client is installed into its own environment under target/clients, where the logs and
the screenshots go too. othellotk needs Tk, and both GUIs need these Debian packages:
quarry xvfb openbox xdotool imagemagick.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "clients"
# In seconds. It only catches hangs.
PATIENCE = 600


def check(condition: object, what: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


def othello_status(engine: Path, moves: list[str]) -> str:
    script = f"play {' '.join(moves)}\nstatus\n"
    replies = subprocess.run([engine], input=script, capture_output=True, text=True, check=True)
    return replies.stdout.split("\n\n")[1].removeprefix("= ")


@contextmanager
def running(*command: str | Path) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def next_line(process: "subprocess.Popen[str]") -> str:
    assert process.stdout
    return str(process.stdout.readline().strip())


@contextmanager
def desktop(*programs: str) -> Iterator[Path]:
    """Gives what is started meanwhile a screen and an empty home folder, which it yields."""
    needed = ("Xvfb", "openbox", "import", *programs)
    if missing := [program for program in needed if not shutil.which(program)]:
        sys.exit(f"{', '.join(missing)}: not installed; see --help")
    screen = "Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 1100x800x24"
    with tempfile.TemporaryDirectory() as home, running(*screen.split()) as server:
        os.environ.update(HOME=home, DISPLAY=f":{next_line(server)}")
        with running("openbox", "--startup", "echo ready") as manager:
            next_line(manager)
            yield Path(home)


def screenshot(name: str) -> None:
    subprocess.run(["import", "-window", "root", WORK / f"{name}.png"], check=True)


def pydraughts(engine: Path) -> None:
    """Nothing here depends on the machine's speed, as CI runs it."""
    draughts, engines = import_module("draughts"), import_module("draughts.engine")
    dice = random.Random(1)

    def against_dice(board: Any, answer: Callable[[Any], Any], what: str) -> None:  # noqa: ANN401
        side = board.turn
        while not board.is_over():
            moves = board.legal_moves()
            board.push(answer(board).move if board.turn == side else dice.choice(moves))
        result = {side: "won", 0: "drawn"}.get(board.winner(), "lost")
        check(result != "lost", f"{what}: {result} in {len(board.move_stack)} plies")

    hub = engines.HubEngine([str(engine), "--set", "seed=1"])
    hub.init()

    def think(board: Any) -> Any:  # noqa: ANN401
        limit = dice.choice([{"depth": 6}, {"nodes": 9000}])
        return hub.play(board, engines.Limit(**limit), ponder=False)

    check({"normal", "english"} <= hub.variants, "Hub: the variants are declared")
    against_dice(draughts.Board("standard"), think, "Hub, international")
    against_dice(draughts.Board("english"), think, "Hub, checkers")
    # The start is symmetric, so only a set-up shows which way round the board is.
    capture = think(draughts.Board("english", "B:W14,22,23,15:B10")).move
    check(len(capture.captures) == 2, "Hub, checkers: a set-up position")
    # With the last, pydraughts sends a negative time.
    for clock in {"movetime": 0.05}, {"time": 1}, {"time": 0.5, "inc": 1}:
        check(
            hub.play(draughts.Board(), engines.Limit(**clock), ponder=False).move, f"Hub: {clock}"
        )
    with ThreadPoolExecutor() as pool:
        pondering = pool.submit(hub.play, draughts.Board(), engines.Limit(time=1), ponder=True)
        # A hit that comes before the pondering has no effect, so it is repeated.
        while wait([pondering], timeout=0.2).not_done:
            hub.ponderhit()
    check(pondering.result().move, "Hub: pondering")
    hub.quit()
    hub.p.communicate()

    flags = ["dxp", "--listen", "0", "--level", "6", "--set", "seed=1", "--json"]
    with running(engine, *flags) as follower:
        port = json.loads(next_line(follower))["listening"].split(":")[1]
        dxp, board = engines.DXPEngine(options={"port": port}, initial_time=59940), draughts.Board()
        # As Black the engine never sends two messages in a row, of which a stalled pydraughts
        # would lose one.
        board.push(dice.choice(board.legal_moves()))
        try:
            against_dice(board, dxp.play, "DXP")
        finally:
            dxp.quit()
        moves = json.loads(next_line(follower))["moves"].split()
        # A last move by the dice is not sent.
        check(len(moves) == len(board.move_stack) // 2 * 2, "DXP: both ends count the same moves")


def py_draughts(engine: Path) -> None:
    draughts = import_module("draughts")
    board, dice = draughts.StandardBoard(), random.Random(1)
    with draughts.HubEngine(engine, time_limit=0.05) as hub:
        check("variant" in hub.params and hub.ping(), "the handshake")
        hub.new_game()
        side, scores = board.turn, []
        while not board.game_over:
            if board.turn == side:
                hub.depth_limit = dice.choice([None, 6])
                move, score = hub.get_best_move(board, with_evaluation=True)
                scores.append(score)
            else:
                move = dice.choice(list(board.legal_moves))
            board.push(move)
    check(board.result == "1-0" and max(scores) > 90, f"won in {len(scores)} moves, and saw it")


def othellotk(engine: Path) -> None:
    with desktop() as home:
        settings = {"enginepath": str(engine), "time_per_move": 0.1, "show_legal_moves": 1}
        (home / ".othelloTk").mkdir()
        (home / ".othelloTk" / "settings.json").write_text(json.dumps(settings))
        gui = import_module("othellotk.othellotk")
        root = import_module("tkinter").Tk()
        vars(gui).update(root=root, debug=False)
        app, dice = gui.Othello(root), random.Random(1)
        # Without a real screen, this panel resizes itself for ever.
        app.info_frame.unbind("<Configure>")
        while not app.gameover:
            root.update()
            time.sleep(0.02)
            if app.stm == gui.BLACK and not app.legal_moves:
                app.pass_on_move()
            elif app.stm == gui.BLACK:
                column, row = dice.choice(app.legal_moves)
                width, height, left, top, *_ = app.get_board_size()
                x, y = left + (column + 0.5) * width / 8, top + (row + 0.5) * height / 8
                app.canvas.event_generate("<Button-1>", x=int(x), y=int(y))
        root.update()
        screenshot("othellotk")
        root.destroy()
    status = othello_status(engine, [move.replace("@@@@", "pass") for move in app.movelist])
    check(status.startswith("white wins"), f"{app.winner_msg}; negaply says {status}")


QUARRY_SETTINGS = """
[GTP Engine "negaply"]
Screen name format = "negaply"
Name = "negaply"
Version = "1"
Command line = "{command}"
Supported games = "Reversi"

[New Game Parameters]
Game = "Reversi"
Black is computer = true
Engine playing black = "negaply"
White is computer = true
Engine playing white = "negaply"

[New Reversi Game Parameters]
Time control type = 3
"""


def quarry(engine: Path) -> None:
    log = WORK / "quarry.log"
    log.write_text("")

    def moves() -> list[str]:
        return re.findall(r"(?m)> = ([a-h][1-8])$", log.read_text())

    with desktop("/usr/games/quarry", "xdotool") as home:
        command = shlex.join([str(engine), "--level", "5", "--log", str(log)])
        (home / ".quarry").write_text(QUARRY_SETTINGS.format(command=command))
        with running("/usr/games/quarry"):
            for window, key in ("Quarry", "alt+n"), ("New Game", "alt+f"), ("New Game", "Return"):
                find = ["search", "--sync", "--onlyvisible", "--name", window]
                focus = ["sleep", "2", "windowactivate", "--sync"]
                subprocess.run(["xdotool", *find, *focus], check=True, timeout=PATIENCE / 10)
                subprocess.run(["xdotool", "key", key], check=True)
            deadline = time.monotonic() + PATIENCE / 5
            while "to move" in othello_status(engine, moves()) and time.monotonic() < deadline:
                time.sleep(1)
            time.sleep(1)
            screenshot("quarry")
    status, text = othello_status(engine, moves()), log.read_text()
    check("to move" not in status, f"{status} after {len(moves())} moves")
    check("< time_left" in text and "> ?" not in text, "on a clock, and with no command refused")


class Client(NamedTuple):
    play: Callable[[Path], None]
    # What pip installs, one after another.
    packages: tuple[str, ...] = ()


CLIENTS = {
    "pydraughts": Client(pydraughts, ("pydraughts==0.6.7",)),
    "py-draughts": Client(py_draughts, ("py-draughts==1.10.1",)),
    "othellotk": Client(othellotk, ("setuptools wheel", "--no-build-isolation othellotk==0.1.1")),
    "quarry": Client(quarry),
}


def python_with(name: str, packages: tuple[str, ...]) -> Path:
    """An environment for one client, as the two draughts libraries have the same module name."""
    if not packages:
        return Path(sys.executable)
    python = WORK / name / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", WORK / name], check=True)
    for words in packages:
        pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run(pip + words.split(), check=True)
    return python


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clients", nargs="*", help=f"of {', '.join(CLIENTS)}; all by default")
    parser.add_argument("--engine", type=Path, default=ROOT / "target" / "release" / "negaply")
    parser.add_argument("--inside", choices=CLIENTS, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    engine = arguments.engine.resolve()
    if unknown := set(arguments.clients) - set(CLIENTS):
        parser.error(f"unknown client {', '.join(unknown)}")
    if not engine.is_file():
        parser.error(f"there is no {engine}: run cargo build --release, or give --engine")
    if arguments.inside:
        return CLIENTS[arguments.inside].play(engine)
    WORK.mkdir(parents=True, exist_ok=True)
    failed = []
    for name in arguments.clients or CLIENTS:
        print(f"== {name}", flush=True)
        python = python_with(name, CLIENTS[name].packages)
        command = [python, __file__, "--inside", name, "--engine", engine]
        if subprocess.run(command, check=False, timeout=PATIENCE).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
