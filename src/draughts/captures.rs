//! Finding captures. One walk serves the move generator and the notation, which needs the routes.

use super::board::{Board, Move};
use super::geometry::Direction;
use super::rules::Rules;
use crate::game::{bit, squares};
use crate::platform::cpu::{Cpu, Portable};

impl<R: Rules> Board<R> {
    /// In how many directions a man captures.
    const MAN_DIRECTIONS: usize = if R::MEN_CAPTURE_BACKWARDS { 4 } else { 2 };

    /// The mover's pieces that can capture.
    #[inline(always)]
    pub(super) fn capturers(&self) -> u64 {
        let (empty, kings) = (self.empty(), self.own & self.kings);
        let backwards = if R::MEN_CAPTURE_BACKWARDS { self.own } else { kings };
        let mut capturers = 0;
        for direction in R::GEOMETRY.forwards(self.turn) {
            capturers |= self.own & direction.step_back(self.other & direction.step_back(empty));
            capturers |= backwards & direction.step(self.other & direction.step(empty));
        }
        if R::KINGS_FLY && kings != 0 {
            for direction in R::GEOMETRY.directions(self.turn) {
                let exposed = self.other & direction.step(empty);
                capturers |= kings & direction.step(Self::king_reach(exposed, direction, empty));
            }
        }
        capturers
    }

    #[inline(always)]
    pub(super) fn generate_captures(&self, cpu: impl Cpu, capturers: u64, moves: &mut Vec<Move>) {
        if let Some(jumps) = self.single_jumps(capturers) {
            for (direction, landings) in jumps {
                for landing in squares(landings) {
                    let victim = direction.step_back(bit(landing));
                    moves.push(Move(bit(landing) | victim | direction.step_back(victim)));
                }
            }
        } else {
            self.walk_all(cpu, capturers, moves);
        }
    }

    #[inline(always)]
    pub(super) fn count_captures(
        &self,
        cpu: impl Cpu,
        capturers: u64,
        scratch: &mut Vec<Move>,
    ) -> usize {
        if let Some(jumps) = self.single_jumps(capturers) {
            return jumps.iter().map(|(_, landings)| landings.count_ones() as usize).sum();
        }
        let first = scratch.len();
        self.walk_all(cpu, capturers, scratch);
        scratch.drain(first..).len()
    }

    /// The landing squares in each direction, in the common case that only men capture and none can
    /// jump twice. That takes no walk.
    #[inline(always)]
    fn single_jumps(&self, capturers: u64) -> Option<[(Direction, u64); 4]> {
        let empty = self.empty();
        let mut jumps = R::GEOMETRY.directions(self.turn).map(|direction| (direction, 0));
        let (mut all_landings, mut take_offs) = (0, 0);
        for (direction, landings) in &mut jumps[..Self::MAN_DIRECTIONS] {
            *landings = direction.step(direction.step(capturers) & self.other) & empty;
            all_landings |= *landings;
            take_offs |= direction.step_back(self.other & direction.step_back(empty));
        }
        (capturers & self.kings | all_landings & take_offs == 0).then_some(jumps)
    }

    #[inline(always)]
    fn walk_all(&self, cpu: impl Cpu, capturers: u64, moves: &mut Vec<Move>) {
        let mut legal = LegalCaptures { first: moves.len(), moves, most: 0 };
        for from in squares(capturers) {
            self.walk(cpu, bit(from), &mut legal);
        }
    }

    /// Every way to make the capture `mv`, each as its start and its landing squares.
    pub(super) fn routes(&self, mv: Move) -> Vec<Vec<u64>> {
        let mut routes = Routes { wanted: mv, trail: Vec::new(), found: Vec::new() };
        self.walk(Portable, self.origin(mv), &mut routes);
        routes.found
    }

    #[inline(always)]
    fn walk(&self, cpu: impl Cpu, from: u64, visitor: &mut impl Visitor) {
        // Victims stay on the board until the move ends, but the start square is free.
        let empty = self.empty() | from;
        let mut walk = Walk { board: self, from, empty, visitor };
        if from & self.kings != 0 {
            walk.go_on::<true>(cpu, from, 0);
        } else {
            walk.go_on::<false>(cpu, from, 0);
        }
    }
}

/// Follows a walk over the captures of one piece.
trait Visitor {
    #[inline(always)]
    fn arrive(&mut self, _square: u64) {}

    #[inline(always)]
    fn step_back(&mut self) {}

    /// The piece can jump no further.
    fn complete<R: Rules>(&mut self, mv: Move, victims: u64);
}

struct Walk<'a, R, V> {
    board: &'a Board<R>,
    from: u64,
    empty: u64,
    visitor: &'a mut V,
}

impl<R: Rules, V: Visitor> Walk<'_, R, V> {
    /// Visits every way to go on from the square `at`. A man that reaches the far row goes on as a
    /// man, which in checkers ends its move.
    fn go_on<const KING: bool>(&mut self, cpu: impl Cpu, at: u64, victims: u64) {
        cpu.enter(
            #[inline(always)]
            move || {
                self.visitor.arrive(at);
                let mut jumped = false;
                let count = if KING { 4 } else { Board::<R>::MAN_DIRECTIONS };
                for &direction in &R::GEOMETRY.directions(self.board.turn)[..count] {
                    jumped |= self.jump::<KING>(cpu, at, direction, victims);
                }
                if !jumped {
                    self.visitor.complete::<R>(Move(self.from | at | victims), victims);
                }
                self.visitor.step_back();
            },
        );
    }

    /// Goes on by a jump in one direction, and tells whether there is one.
    #[inline(always)]
    fn jump<const KING: bool>(
        &mut self,
        cpu: impl Cpu,
        at: u64,
        direction: Direction,
        victims: u64,
    ) -> bool {
        let flies = KING && R::KINGS_FLY;
        let run_up =
            if flies { at | Board::<R>::king_reach(at, direction, self.empty) } else { at };
        let victim = direction.step(run_up) & self.board.other & !victims;
        let mut landing = direction.step(victim) & self.empty;
        let possible = landing != 0;
        while landing != 0 {
            self.go_on::<KING>(cpu, landing, victims | victim);
            landing = if flies { direction.step(landing) & self.empty } else { 0 };
        }
        possible
    }
}

/// Keeps each legal capture once, in `moves` from `first` on.
struct LegalCaptures<'a> {
    moves: &'a mut Vec<Move>,
    first: usize,
    most: u32,
}

impl Visitor for LegalCaptures<'_> {
    #[inline(always)]
    fn complete<R: Rules>(&mut self, mv: Move, victims: u64) {
        if R::MAJORITY_CAPTURE {
            let count = victims.count_ones();
            if count < self.most {
                return;
            }
            if count > self.most {
                self.most = count;
                self.moves.truncate(self.first);
            }
        }
        if victims.is_power_of_two() || !self.moves[self.first..].contains(&mv) {
            self.moves.push(mv);
        }
    }
}

struct Routes {
    wanted: Move,
    trail: Vec<u64>,
    found: Vec<Vec<u64>>,
}

impl Visitor for Routes {
    fn arrive(&mut self, square: u64) {
        self.trail.push(square);
    }

    fn step_back(&mut self) {
        self.trail.pop();
    }

    fn complete<R: Rules>(&mut self, mv: Move, _: u64) {
        if mv == self.wanted {
            self.found.push(self.trail.clone());
        }
    }
}
