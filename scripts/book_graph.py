"""An Othello book in memory: how its scores are backed up, and which positions are kept for play."""

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from othello_moves import START, Position, empties, successors, to_canonical

# Scores are in hundredths of a disc.
ENGINE_MOVE_SHARE = 0.3
DOUBT = 80
BLACK_BIAS = 120
# A lead of this much for each empty square is worth 88% of the points.
SPREAD = 10
# A position is trusted if it is this early, has enough leaves below it, or its best line is solved.
EARLY_EMPTIES, LEAST_EMPTIES, LEAST_LEAVES = 46, 27, 20
LEAST_DEPTH = 18
# In trimming, an opponent's loss counts for less than the book's own, as it does get played.
OPPONENT_LOSS_SHARE = 0.25
HEADER = "negaply book 1\ngame othello\n"
SAMPLES = "# played "


class Value(NamedTuple):
    """What a position is worth to the side to move, by who plays from the book."""

    both: float
    mover: float
    opponent: float


def backed_up(children: Iterable[Value], samples: list[Value]) -> Value:
    """Negamax, except that a side without the book plays the engine's move at times."""
    both, without_book, with_book = (-min(it) for it in zip(*children, strict=True))
    if samples:
        played = -fmean(it.mover for it in samples)
        without_book -= ENGINE_MOVE_SHARE * max(0, without_book - played)
    return Value(both, with_book, without_book)


@dataclass(slots=True)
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
    # These are backed up from the children.
    discs: Value | None = None
    points: Value | None = None
    visits: int = 0
    has_solved_line: bool = False


def is_estimate(node: Node) -> bool:
    return not node.exact and not node.children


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
        is_searched = node.leaves >= LEAST_LEAVES or node.has_solved_line
        return bool(node.children) and (is_early or is_searched)

    def discs(self, position: Position) -> Value:
        node = self.nodes[position]
        return node.discs or Value(node.score, node.score, node.score)

    def points(self, position: Position) -> Value:
        """From -1 for a loss to 1 for a win."""
        node = self.nodes[position]
        if node.points:
            return node.points
        spread = 1 if node.exact else SPREAD * max(1, empties(position))
        points = math.tanh(node.score / spread)
        return Value(points, points, points)

    def doubted(self, children: list[Position]) -> dict[Position, Value]:
        """Beside a trusted move, one that was hardly searched is marked down."""
        values = {it: self.discs(it) for it in children}
        unsure = [it for it in children if not (self.is_trusted(it) or self.nodes[it].exact)]
        for child in unsure if len(unsure) < len(children) else []:
            values[child] = Value(*(it + DOUBT for it in values[child]))
        return values

    def back_up(self, position: Position) -> None:
        node = self.nodes[position]
        if not node.children:
            return
        # Where the trimmed book ends, the score must say how the game ends after best play.
        samples = node.samples if empties(position) > LEAST_EMPTIES else []
        children = self.doubted(node.children)
        node.discs = backed_up(children.values(), [self.discs(it) for it in samples])
        node.points = backed_up(map(self.points, children), [self.points(it) for it in samples])
        # A position's score is only ever read by the side that moves to it, and has the book.
        node.score = node.discs.opponent
        node.best = min(children, key=lambda it: children[it].opponent)
        node.has_solved_line = (best := self.nodes[node.best]).exact or best.has_solved_line
        node.leaves = sum(self.nodes[child].leaves for child in children)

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

    def by_line_cost(self) -> Iterator[Position]:
        """The positions, beginning with those that a game with the book most likely reaches."""
        queue, seen = [(0.0, START, True), (0.0, START, False)], set()
        while queue:
            cost, position, has_book = heapq.heappop(queue)
            if (position, has_book) not in seen:
                seen.add((position, has_book))
                yield position
                values = self.doubted(self.nodes[position].children)
                least = min((it.opponent for it in values.values()), default=0)
                for child, value in values.items():
                    loss = (value.opponent - least) * (1 if has_book else OPPONENT_LOSS_SHARE)
                    heapq.heappush(queue, (cost + loss, child, not has_book))

    def trimmed(self, most: int) -> str:
        early = [it for it in self.nodes if empties(it) >= EARLY_EMPTIES]
        ranked = dict.fromkeys([*early, *self.by_line_cost()])
        trusted = (it for it in ranked if self.is_trusted(it) and empties(it) >= LEAST_EMPTIES)
        kept = [it for it in trusted if self.nodes[it].depth >= LEAST_DEPTH]
        return HEADER + "".join(self.row(it, self.nodes[it].score) for it in kept[:most])


def move_to(position: Position, to: Position) -> str:
    return next(move for move, after in successors(position).items() if after == to)
