#!/usr/bin/env python3
"""Deepens an Othello book by playing its lines out until they are solved, and trims it for play.

docs/books.md explains the method. BOOK is a book as text. It is rewritten every 15 minutes, and
keeps the engine's own moves as comments, so the same command goes on where it was.
"""

import argparse
import math
import random
import time
from pathlib import Path
from typing import NamedTuple

from book_graph import HEADER, Book, Node, bias, is_estimate
from measure import Engine, running
from othello_moves import START, Position, empties, successors

# Playouts choose by expected points, so that a side never settles for a line that is proven lost.
TEMPERATURES = 0.02, 0.04, 0.1
# An opening that is played out less also scores worse, so the first moves are tried more evenly.
OPENING_PLIES, OPENING_TEMPERATURE = 7, 0.16
FOLLOW_CHANCE = 0.88
# In these playouts both sides play from the book, and one move may be a side line, as by `variety`.
BOTH_BOOKS_CHANCE, FORK_PLIES, FORK_TEMPERATURE = 0.5, 24, 0.24
SOLVED_EMPTIES = 22
# Short searches misjudge some endings by many discs, so one that keeps coming up is solved sooner.
FREQUENT_EMPTIES, FREQUENT_VISITS = 26, 6
# The range of a move's time in a game of two seconds. Late moves get twice that.
SECONDS, LATE_EMPTIES = (0.03, 0.1), 32
MOST_SAMPLES = 8
SAVE_MINUTES = 15


class Line(NamedTuple):
    to: Position
    score: int
    depth: int


def search(engine: Engine, position: Position, *commands: str) -> list[Line]:
    for command in f"setboard {position} X", *commands:
        reply = engine.ask_lines(command)
    lines = (dict(it.split("=") for it in row.split() if "=" in it) for row in reply)
    after = successors(position)
    return [
        Line(after[it["move"]], round(100 * float(it["score"])), int(it["depth"])) for it in lines
    ]


def add_leaves(book: Book, position: Position, lines: list[Line]) -> None:
    for to, score, depth in lines:
        if to not in book.nodes or (depth > book.nodes[to].depth and is_estimate(book.nodes[to])):
            book.nodes[to] = Node(bias(to, depth - 1) - score, depth - 1)
    book.link(position)


def sample(book: Book, engine: Engine, position: Position) -> Line:
    """Notes the move that the engine plays here."""
    node = book.nodes[position]
    seconds = random.uniform(*SECONDS) * (2 if empties(position) <= LATE_EMPTIES else 1)
    (played,) = search(engine, position, "set hash 16", f"time {seconds:.3f}", "hint")
    node.samples.append(played.to)
    node.depth = max(node.depth, played.depth)
    add_leaves(book, position, [played])
    return played


def expand(book: Book, engine: Engine, position: Position) -> None:
    """Adds leaves for the next best moves."""
    played, known = sample(book, engine, position), len(book.nodes[position].children)
    ranked = search(engine, position, f"time {SECONDS[0]}", f"hint {known + 2}")
    # The shorter search knows the gaps between the moves better than their scores.
    shift = played.score - ranked[0].score
    add_leaves(book, position, [it._replace(score=it.score + shift) for it in ranked])


def solve(book: Book, engine: Engine, position: Position) -> None:
    (solved,) = search(engine, position, "time off", "solve")
    book.nodes[position] = Node(solved.score, solved.depth, exact=True)


def lacks_leaves(book: Book, position: Position) -> bool:
    """Whether all known moves have been tried, and there are others."""
    children = book.nodes[position].children
    if any(is_estimate(book.nodes[it]) for it in children):
        return False
    return len(children) < len(set(successors(position).values()))


def choose(book: Book, position: Position, temperature: float, both_books: bool) -> Position:
    children = book.nodes[position].children
    points = (it.both if both_books else it.opponent for it in map(book.points, children))
    return random.choices(children, [math.exp(-it / temperature) for it in points])[0]


def play_out(book: Book, engine: Engine, most_new: int) -> None:
    """One side tries the book's good moves. The other does too, or mostly plays the engine's."""
    path, parity, temperature = [START], random.randrange(2), random.choice(TEMPERATURES)
    fork = random.randint(1, FORK_PLIES) if random.random() < BOTH_BOOKS_CHANCE else None
    new = 0
    while not (node := book.nodes[position := path[-1]]).exact and successors(position):
        node.visits += 1
        is_frequent = node.visits >= FREQUENT_VISITS
        if empties(position) <= (FREQUENT_EMPTIES if is_frequent else SOLVED_EMPTIES):
            solve(book, engine, position)
            break
        if new == most_new:
            break
        has_book = bool(fork) or empties(position) % 2 == parity
        new += not node.children
        if lacks_leaves(book, position):
            expand(book, engine, position)
        elif not has_book and len(node.samples) < min(MOST_SAMPLES, node.visits.bit_length()):
            sample(book, engine, position)
        if not has_book and random.random() < FOLLOW_CHANCE:
            path.append(random.choice(node.samples))
        else:
            spread = OPENING_TEMPERATURE if len(path) <= OPENING_PLIES else temperature
            spread = FORK_TEMPERATURE if len(path) == fork else spread
            path.append(choose(book, position, spread, bool(fork)))
    for position in reversed(path):
        book.back_up(position)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path, help="what `negaply book export` wrote")
    parser.add_argument("trimmed", type=Path, help="the book for play, to write as text")
    parser.add_argument("--engine", type=Path, default=Path("negaply"))
    parser.add_argument("--minutes", type=float, default=30)
    # Most new lines are refuted soon, and the others are picked again.
    parser.add_argument("--plies", type=int, default=3, help="how far a playout leaves the book")
    parser.add_argument("--positions", type=int, default=72_800, help="the most to keep for play")
    arguments = parser.parse_args()
    if not arguments.book.read_text(errors="replace").startswith(HEADER):
        parser.error(f"{arguments.book} is no Othello book as text")
    book = Book(arguments.book)
    with running(arguments.engine, "--book", "off") as engine:
        engine.ask("set overhead 0")
        for done in range(0, math.ceil(arguments.minutes), SAVE_MINUTES):
            end = time.monotonic() + 60 * min(SAVE_MINUTES, arguments.minutes - done)
            while time.monotonic() < end:
                play_out(book, engine, arguments.plies)
            book.back_up_all()
            draft = arguments.book.with_suffix(".new")
            draft.write_text(book.whole())
            draft.replace(arguments.book)
            print(f"{len(book.nodes)} positions, {book.nodes[START].score / 100:+.2f}", flush=True)
    arguments.trimmed.write_text(book.trimmed(arguments.positions))


if __name__ == "__main__":
    main()
