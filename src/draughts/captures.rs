//! Finding captures. One walk serves the move generator and the notation, which needs the routes.

use super::board::{Board, Move};
use super::geometry::{Direction, Step};
use super::rules::{CaptureDirections, Crowning, KingRange, MenCapture, Precedence, Rules};
use crate::game::{Color, bit, squares};
use crate::platform::cpu::{Cpu, Portable};

impl<R: Rules> Board<R> {
    /// In how many diagonal directions a man captures.
    pub(super) const MAN_DIRECTIONS: usize =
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
                capturers |= pieces & direction.step(targets & direction.step(empty));
            }
        }
        if R::KINGS_FLY && kings != 0 {
            capturers |= kings & Self::run_ups(targets, empty);
        }
        capturers
    }

    /// The squares, empty or not, from which a flying king could capture one of the `targets`.
    #[inline(always)]
    fn run_ups(targets: u64, empty: u64) -> u64 {
        let mut all = 0;
        for direction in R::GEOMETRY.directions(Color::White) {
            all |= Self::run_up(targets, direction, empty);
        }
        if Self::ORTHOGONAL {
            for direction in const { R::GEOMETRY.orthogonals() } {
                all |= Self::run_up(targets, direction, empty);
            }
        }
        all
    }

    /// The same for a capture against one direction.
    #[inline(always)]
    fn run_up(targets: u64, direction: impl Step, empty: u64) -> u64 {
        let exposed = targets & direction.step(empty);
        direction.step(exposed | Self::king_reach(exposed, direction, empty))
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
        let mut walk = Walk { board: self, from, empty, visitor, king_order: 0 };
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
}

impl<R: Rules, V: Visitor> Walk<'_, R, V> {
    /// Visits every way to go on from the square `at`.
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
                if Board::<R>::ORTHOGONAL {
                    for direction in const { R::GEOMETRY.orthogonals() } {
                        jumped |= self.jump::<KING>(cpu, at, direction, victims);
                    }
                }
                if !jumped {
                    self.stop::<KING>(at, victims);
                }
                self.visitor.step_back();
            },
        );
    }

    #[inline(always)]
    fn stop<const KING: bool>(&mut self, at: u64, victims: u64) {
        let crowns =
            KING && R::RULES.crowning == Crowning::AtOnce && self.from & self.board.kings == 0;
        let mv = Move(self.from | at | victims | if crowns { Move::CROWNS } else { 0 });
        self.visitor.complete(mv, victims, self.rank(victims));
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
        if first == 0 {
            return false;
        }
        let (is_king, earlier_kings) = (victim & self.board.kings != 0, self.king_order);
        if R::RULES.precedence == Precedence::Italian {
            self.king_order = earlier_kings << 1 | u64::from(is_king);
        }
        let crowns = R::RULES.crowning == Crowning::AtOnce
            && first & R::GEOMETRY.crowning_row(self.board.turn) != 0;
        if KING && R::KINGS_FLY {
            let landings = Board::<R>::king_reach(victim, direction, self.empty);
            let is_held = R::RULES.king_range == KingRange::Killer && is_king;
            let stops = if is_held { first } else { landings };
            self.land(cpu, (first, landings), stops, victims | victim);
        } else if KING || crowns {
            self.go_on::<true>(cpu, first, victims | victim);
        } else {
            self.go_on::<false>(cpu, first, victims | victim);
        }
        if R::RULES.precedence == Precedence::Italian {
            self.king_order = earlier_kings;
        }
        true
    }

    /// A flying king must land where it can capture again. If it cannot, it ends on any of `stops`.
    #[inline(never)]
    fn land(&mut self, cpu: impl Cpu, (first, landings): (u64, u64), stops: u64, victims: u64) {
        cpu.enter(
            #[inline(always)]
            move || {
                let onward =
                    landings & Board::<R>::run_ups(self.board.other & !victims, self.empty);
                let mut left = if onward == 0 { stops } else { onward };
                while left != 0 {
                    // The nearest comes first, as the notation takes the first route that is found.
                    let place =
                        if landings >= first << 1 { left.trailing_zeros() } else { left.ilog2() };
                    let landing = 1 << place;
                    left ^= landing;
                    if onward == 0 {
                        self.visitor.arrive(landing);
                        self.stop::<true>(landing, victims);
                        self.visitor.step_back();
                    } else {
                        self.go_on::<true>(cpu, landing, victims);
                    }
                }
            },
        );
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
