#!/usr/bin/env python3
"""Deepens an Othello book by playing its lines out until they are solved, and trims it for play.

docs/books.md explains the method. BOOK is a book as text. It is rewritten every five minutes, and
keeps the engine's own moves as comments, so the same command goes on where it was.
"""

import argparse
import math
import random
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from measure import Engine, running
from othello_moves import START, Position, empties, successors, to_canonical

# Scores are in hundredths of a disc.
ENGINE_MOVE_SHARE = 0.4
DOUBT = 80
BLACK_BIAS = 120
TEMPERATURES = 10, 25, 50
# An opening that is played out less also scores worse, so the first moves are tried more evenly.
OPENING_PLIES, OPENING_TEMPERATURE = 7, 250
FOLLOW_CHANCE = 0.88
# In these playouts both sides play from the book, and one move may be a side line, as by `variety`.
BOTH_BOOKS_CHANCE, FORK_PLIES, FORK_TEMPERATURE = 0.6, 24, 100
SOLVED_EMPTIES = 22
# A position stays in the trimmed book if it is this early, or else has enough leaves below it.
EARLY_EMPTIES, LEAST_EMPTIES, LEAST_LEAVES = 46, 27, 20
# The range of a move's time in a game of two seconds.
SECONDS = 0.03, 0.11
MOST_SAMPLES = 8
SAVE_MINUTES = 5
HEADER = "negaply book 1\ngame othello\n"
SAMPLES = "# played "


@dataclass
class Node:
    score: float
    depth: int
    exact: bool = False
    # The known positions after each move. A leaf has none.
    children: list[Position] = field(default_factory=list)
    # What the engine's searches played here.
    samples: list[Position] = field(default_factory=list)
    best: Position | None = None
    leaves: int = 1
    visits: int = 0


class Line(NamedTuple):
    to: Position
    score: int
    depth: int


def bias(position: Position, depth: int) -> int:
    """By how much a search that stops short of the end underrates the side to move."""
    left = empties(position)
    amount = round(BLACK_BIAS * min(1, max(0, (left - 14) / 18))) if depth < left else 0
    return -amount if left % 2 else amount


class Book:
    def __init__(self, path: Path) -> None:
        self.nodes: dict[Position, Node] = {}
        self.weights = ""
        lines, inner = path.read_text().splitlines(), []
        for row in (line.split(";") for line in lines if line.count(";") == 6):
            position, depth, exact = to_canonical(row[0][:64]), int(row[3]), row[4] == "1"
            score = int(row[2]) + (0 if exact else bias(position, depth))
            self.nodes[position], self.weights = Node(score, depth, exact), row[6]
            if row[1] and not exact:
                inner.append(position)
        for position in inner:
            self.link(position)
        for line in (line for line in lines if line.startswith(SAMPLES)):
            position, *moves = line.removeprefix(SAMPLES).split()
            self.nodes[position].samples = [successors(position)[move] for move in moves]
        self.back_up_all()

    def link(self, position: Position) -> None:
        after = dict.fromkeys(successors(position).values())
        self.nodes[position].children = [it for it in after if it in self.nodes]

    def is_trusted(self, position: Position) -> bool:
        node = self.nodes[position]
        is_early = empties(position) >= EARLY_EMPTIES
        return bool(node.children) and (is_early or node.leaves >= LEAST_LEAVES)

    def moves(self, position: Position, doubt: int) -> list[tuple[float, Position]]:
        """Best first. Beside a trusted move, one that was hardly searched is marked down."""
        children = self.nodes[position].children
        sure = [self.is_trusted(it) or self.nodes[it].exact for it in children]
        scores = (
            -self.nodes[child].score - (doubt if any(sure) and not is_sure else 0)
            for child, is_sure in zip(children, sure, strict=True)
        )
        return sorted(zip(scores, children, strict=True), reverse=True)

    def back_up(self, position: Position) -> None:
        node = self.nodes[position]
        if node.children:
            node.score, node.best = self.moves(position, DOUBT)[0]
            node.leaves = sum(self.nodes[child].leaves for child in node.children)
        # Where the trimmed book ends, the score must say how the game ends after best play.
        if node.children and node.samples and empties(position) > LEAST_EMPTIES:
            played = fmean(-self.nodes[it].score for it in node.samples)
            node.score -= ENGINE_MOVE_SHARE * max(0, node.score - played)

    def back_up_all(self) -> None:
        def order(position: Position) -> tuple[int, bool]:
            """A pass comes after the position that it leads to."""
            children, left = self.nodes[position].children, empties(position)
            return left, bool(children) and empties(children[0]) == left

        for position in sorted(self.nodes, key=order):
            self.back_up(position)

    def row(self, position: Position, score: float) -> str:
        node = self.nodes[position]
        best = move_to(position, node.best) if node.best else ""
        fields = best, round(score), node.depth, int(node.exact), int(bool(best)), self.weights
        return f"{position} X;{';'.join(map(str, fields))}\n"

    def whole(self) -> str:
        rows = [HEADER]
        for position, node in self.nodes.items():
            lift = 0 if node.exact else bias(position, node.depth)
            rows.append(self.row(position, node.score - lift))
            if node.samples:
                moves = (move_to(position, it) for it in node.samples)
                rows.append(f"{SAMPLES}{position} {' '.join(moves)}\n")
        return "".join(rows)

    def trimmed(self) -> str:
        kept = (it for it in self.nodes if self.is_trusted(it) and empties(it) >= LEAST_EMPTIES)
        return HEADER + "".join(self.row(it, self.nodes[it].score) for it in kept)


def move_to(position: Position, to: Position) -> str:
    return next(move for move, after in successors(position).items() if after == to)


def search(engine: Engine, position: Position, *commands: str) -> list[Line]:
    for command in f"setboard {position} X", *commands:
        reply = engine.ask_lines(command)
    lines = (dict(it.split("=") for it in row.split() if "=" in it) for row in reply)
    after = successors(position)
    return [
        Line(after[it["move"]], round(100 * float(it["score"])), int(it["depth"])) for it in lines
    ]


def expand(book: Book, engine: Engine, position: Position) -> None:
    """Notes the move that the engine plays here, and adds leaves unless one is still untried."""
    node, seconds = book.nodes[position], f"time {random.uniform(*SECONDS):.3f}"
    (played,) = search(engine, position, "set hash 16", seconds, "hint")
    lines, was_leaf = [played], not node.children
    node.samples.append(played.to)
    book.link(position)
    if was_leaf or all(book.nodes[it].children for it in node.children):
        ranked = search(engine, position, f"time {SECONDS[0]}", f"hint {len(node.children) + 3}")
        # The shorter search knows the gaps between the moves better than their scores.
        lines += [it._replace(score=it.score - ranked[0].score + played.score) for it in ranked]
    for to, score, depth in lines:
        if to not in book.nodes or (depth > book.nodes[to].depth and is_estimate(book.nodes[to])):
            book.nodes[to] = Node(bias(to, depth - 1) - score, depth - 1)
    node.depth = max(node.depth, played.depth)
    book.link(position)


def is_estimate(node: Node) -> bool:
    return not node.exact and not node.children


def play_out(book: Book, engine: Engine) -> None:
    """One side tries the book's good moves. The other does too, or mostly plays the engine's."""
    path, parity, temperature = [START], random.randrange(2), random.choice(TEMPERATURES)
    fork = random.randint(1, FORK_PLIES) if random.random() < BOTH_BOOKS_CHANCE else None
    while empties(position := path[-1]) > SOLVED_EMPTIES and successors(position):
        node = book.nodes[position]
        if node.exact:
            break
        node.visits += 1
        if len(node.samples) < min(MOST_SAMPLES, 1 + int(math.log(node.visits))):
            expand(book, engine, position)
        if not fork and empties(position) % 2 == parity and random.random() < FOLLOW_CHANCE:
            path.append(random.choice(node.samples))
        else:
            moves = book.moves(position, DOUBT if temperature == min(TEMPERATURES) else 0)
            spread = FORK_TEMPERATURE if len(path) == fork else temperature
            if len(path) <= OPENING_PLIES:
                spread = FORK_TEMPERATURE if fork else OPENING_TEMPERATURE
            odds = [math.exp((score - moves[0][0]) / spread) for score, _ in moves]
            path.append(random.choices(moves, odds)[0][1])
    if not book.nodes[position].exact and successors(position):
        (solved,) = search(engine, position, "time off", "solve")
        book.nodes[position] = Node(solved.score, solved.depth, exact=True)
    for position in reversed(path):
        book.back_up(position)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path, help="what `negaply book export` wrote")
    parser.add_argument("trimmed", type=Path, help="the book for play, to write as text")
    parser.add_argument("--engine", type=Path, default=Path("negaply"))
    parser.add_argument("--minutes", type=float, default=30)
    arguments = parser.parse_args()
    if not arguments.book.read_text(errors="replace").startswith(HEADER):
        parser.error(f"{arguments.book} is no Othello book as text")
    book = Book(arguments.book)
    with running(arguments.engine, "--book", "off") as engine:
        engine.ask("set overhead 0")
        for done in range(0, math.ceil(arguments.minutes), SAVE_MINUTES):
            end = time.monotonic() + 60 * min(SAVE_MINUTES, arguments.minutes - done)
            while time.monotonic() < end:
                play_out(book, engine)
            book.back_up_all()
            draft = arguments.book.with_suffix(".new")
            draft.write_text(book.whole())
            draft.replace(arguments.book)
            print(f"{len(book.nodes)} positions, {book.nodes[START].score / 100:+.2f}", flush=True)
    arguments.trimmed.write_text(book.trimmed())


if __name__ == "__main__":
    main()
