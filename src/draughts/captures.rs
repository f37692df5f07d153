//! Finding captures. One walk serves the move generator and the notation, which needs the routes.

use super::board::{Board, Move};
use super::geometry::{Direction, Step};
use super::rules::{CaptureDirections, Crowning, KingRange, MenCapture, Precedence, Rules};
use crate::game::{Color, bit, squares};
use crate::platform::cpu::{Cpu, Portable};

impl<R: Rules> Board<R> {
    /// In how many diagonal directions a man captures.
    const MAN_DIRECTIONS: usize =
        if matches!(R::RULES.capture_directions, CaptureDirections::MenForwards) { 2 } else { 4 };
    const ORTHOGONAL: bool =
        matches!(R::RULES.capture_directions, CaptureDirections::DiagonalAndOrthogonal);

    /// The pieces that the mover's men may capture.
    #[inline(always)]
    fn targets_of_men(&self) -> u64 {
        match R::RULES.men_capture {
            MenCapture::MenAndKings => self.other,
            MenCapture::MenOnly => self.other & !self.kings,
        }
    }

    /// The mover's pieces that can capture.
    #[inline(always)]
    pub(super) fn capturers(&self) -> u64 {
        let kings = self.own & self.kings;
        match R::RULES.men_capture {
            MenCapture::MenAndKings => self.capturers_among(self.own, self.other),
            MenCapture::MenOnly => {
                self.capturers_among(kings, self.other)
                    | self.capturers_among(self.own, self.targets_of_men())
            }
        }
    }

    #[inline(always)]
    fn capturers_among(&self, pieces: u64, targets: u64) -> u64 {
        let (empty, kings) = (self.empty(), pieces & self.kings);
        let backwards = if Self::MAN_DIRECTIONS == 4 { pieces } else { kings };
        let mut capturers = 0;
        for direction in R::GEOMETRY.forwards(self.turn) {
            capturers |= pieces & direction.step_back(targets & direction.step_back(empty));
            capturers |= backwards & direction.step(targets & direction.step(empty));
        }
        if Self::ORTHOGONAL {
            for direction in const { R::GEOMETRY.orthogonals() } {
                let exposed = targets & direction.step(empty);
                capturers |= pieces & direction.step(exposed);
                if R::KINGS_FLY {
                    capturers |=
                        kings & direction.step(Self::king_reach(exposed, direction, empty));
                }
            }
        }
        if R::KINGS_FLY && kings != 0 {
            for direction in R::GEOMETRY.directions(Color::White) {
                let exposed = targets & direction.step(empty);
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
            *landings = direction.step(direction.step(capturers) & self.targets_of_men()) & empty;
            all_landings |= *landings;
            take_offs |= direction.step_back(self.other & direction.step_back(empty));
        }
        if R::RULES.crowning == Crowning::AtOnce {
            take_offs |= R::GEOMETRY.crowning_row(self.turn);
        }
        let kings_count_more =
            !matches!(R::RULES.precedence, Precedence::Free | Precedence::MostPieces);
        let needs_walk =
            Self::ORTHOGONAL || (kings_count_more && self.targets_of_men() & self.kings != 0);
        (!needs_walk && capturers & self.kings | all_landings & take_offs == 0).then_some(jumps)
    }

    #[inline(always)]
    fn walk_all(&self, cpu: impl Cpu, capturers: u64, moves: &mut Vec<Move>) {
        let mut legal = LegalCaptures { first: moves.len(), moves, best_rank: 0 };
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
        let mut walk = Walk { board: self, from, empty, visitor, king_order: 0, may_stop: true };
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

    /// The piece can jump no further. Only the captures of the highest `rank` are legal.
    fn complete(&mut self, mv: Move, victims: u64, rank: u64);
}

struct Walk<'a, R, V> {
    board: &'a Board<R>,
    from: u64,
    empty: u64,
    visitor: &'a mut V,
    /// For Italian precedence: a bit for each victim so far, which is set for a king.
    king_order: u64,
    /// Whether the capture may end on the square that it has just reached.
    may_stop: bool,
}

impl<R: Rules, V: Visitor> Walk<'_, R, V> {
    /// Whether a flying king may stop on only some of its landing squares. Where
    /// the most pieces must be taken, the precedence alone makes it go on if it can.
    const LIMITS_LANDINGS: bool = matches!(
        (R::RULES.king_range, R::RULES.precedence),
        (KingRange::Killer, _) | (KingRange::Flying, Precedence::Free)
    );

    /// Visits every way to go on from the square `at`.
    fn go_on<const KING: bool>(&mut self, cpu: impl Cpu, at: u64, victims: u64) {
        cpu.enter(
            #[inline(always)]
            move || {
                self.visitor.arrive(at);
                let (may_stop, mut jumped) = (!Self::LIMITS_LANDINGS || self.may_stop, false);
                let count = if KING { 4 } else { Board::<R>::MAN_DIRECTIONS };
                for &direction in &R::GEOMETRY.directions(self.board.turn)[..count] {
                    jumped |= self.jump::<KING>(cpu, at, direction, victims);
                }
                if Board::<R>::ORTHOGONAL {
                    for direction in const { R::GEOMETRY.orthogonals() } {
                        jumped |= self.jump::<KING>(cpu, at, direction, victims);
                    }
                }
                if !jumped && may_stop {
                    let crowns = KING
                        && R::RULES.crowning == Crowning::AtOnce
                        && self.from & self.board.kings == 0;
                    let mv = Move(self.from | at | victims | if crowns { Move::CROWNS } else { 0 });
                    self.visitor.complete(mv, victims, self.rank(victims));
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
        direction: impl Step,
        victims: u64,
    ) -> bool {
        let victim = self.victim::<KING>(at, direction, victims);
        let first = direction.step(victim) & self.empty;
        let (is_king, earlier_kings) = (victim & self.board.kings != 0, self.king_order);
        let mut landing = first;
        while landing != 0 {
            if R::RULES.precedence == Precedence::Italian {
                self.king_order = earlier_kings << 1 | u64::from(is_king);
            }
            if Self::LIMITS_LANDINGS {
                let is_held =
                    R::RULES.king_range == KingRange::Killer && is_king && landing != first;
                self.may_stop = !(KING && (is_held || self.can_go_on(victim, direction, victims)));
            }
            let crowns = R::RULES.crowning == Crowning::AtOnce
                && landing & R::GEOMETRY.crowning_row(self.board.turn) != 0;
            if KING || crowns {
                self.go_on::<true>(cpu, landing, victims | victim);
            } else {
                self.go_on::<false>(cpu, landing, victims | victim);
            }
            landing = if KING && R::KINGS_FLY { direction.step(landing) & self.empty } else { 0 };
        }
        if R::RULES.precedence == Precedence::Italian {
            self.king_order = earlier_kings;
        }
        first != 0
    }

    /// The first piece in `direction` from any square of `at`, if it may be captured.
    #[inline(always)]
    fn victim<const KING: bool>(&self, at: u64, direction: impl Step, victims: u64) -> u64 {
        let flies = KING && R::KINGS_FLY;
        let run_up =
            if flies { at | Board::<R>::king_reach(at, direction, self.empty) } else { at };
        let targets = if KING { self.board.other } else { self.board.targets_of_men() };
        direction.step(run_up) & targets & !victims
    }

    /// Whether a king that jumps `victim` can capture again from any of its landing squares.
    #[inline(always)]
    fn can_go_on(&self, victim: u64, direction: impl Step, victims: u64) -> bool {
        let landings = Board::<R>::king_reach(victim, direction, self.empty);
        R::GEOMETRY.directions(self.board.turn).into_iter().any(|next| {
            next.step(self.victim::<true>(landings, next, victims | victim)) & self.empty != 0
        })
    }

    #[inline(always)]
    fn rank(&self, victims: u64) -> u64 {
        let count = |set: u64| u64::from(set.count_ones());
        let (pieces, kings) = (count(victims), count(victims & self.board.kings));
        let with_king = count(self.from & self.board.kings);
        match R::RULES.precedence {
            Precedence::Free => 0,
            Precedence::MostPieces => pieces,
            Precedence::MostPiecesThenKings => pieces << 8 | kings,
            Precedence::Italian => pieces << 56 | with_king << 48 | kings << 40 | self.king_order,
            Precedence::MostValue => (100 * pieces + 99 * kings) << 1 | with_king,
        }
    }
}

/// Keeps each legal capture once, in `moves` from `first` on.
struct LegalCaptures<'a> {
    moves: &'a mut Vec<Move>,
    first: usize,
    best_rank: u64,
}

impl Visitor for LegalCaptures<'_> {
    #[inline(always)]
    fn complete(&mut self, mv: Move, victims: u64, rank: u64) {
        if rank < self.best_rank {
            return;
        }
        if rank > self.best_rank {
            self.best_rank = rank;
            self.moves.truncate(self.first);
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

    fn complete(&mut self, mv: Move, _: u64, _: u64) {
        if mv == self.wanted {
            self.found.push(self.trail.clone());
        }
    }
}
