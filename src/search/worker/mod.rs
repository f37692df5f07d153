//! The node function of one thread: fail-soft negamax with principal variation search (PVS).

mod estimates;
mod selectivity;

use self::estimates::order_score;
use super::eval_cache::EvalCache;
use super::history::{Histories, LastMoves};
use super::ordering::Ordering;
use super::params::Params;
use super::policy::{Evaluator, Policy};
use super::probcut::Sigmas;
use super::pruning::Futility;
use super::root::{Node, Root};
use super::root_moves::{RootMove, RootSearch};
use super::score::{Depth, Score, Window};
use super::shared::Shared;
use super::stop::{NodeCounter, StopFlag, Stopped};
use super::tablebase::{Probe, Repeats, Tablebase};
use super::tt::{Bound, TtEntry};
use crate::game::{Goal, Key};
use crate::platform::cpu::Cpu;

/// Where a path ends however much it was extended.
const MAX_PLY: usize = 320;

pub(crate) struct Worker<'a, P: Policy, E, C> {
    pub(crate) cpu: C,
    pub(crate) root: &'a Root<'a, P, E>,
    pub(crate) shared: Shared<'a>,
    /// The most pieces in the tablebase. It is kept here, so that most nodes need no call.
    tablebase_pieces: u32,
    repeats: Repeats,
    counter: NodeCounter<'a>,
    params: Params,
    ordering: Ordering<P>,
    histories: Histories<'a>,
    eval_cache: EvalCache,
    /// The keys of the game's recent positions, then of the path to the current node.
    path: Vec<Key>,
    /// The PV of the node that a PV search has just left, last move first.
    pv: Vec<P::Move>,
}

/// A node on the current path, with the evaluation's incremental state.
pub(crate) struct Frame<P, S> {
    node: Node<P>,
    state: S,
    key: Key,
    ply: usize,
    last_moves: LastMoves,
}

impl<P: Policy, S> Frame<P, S> {
    /// A position with no path that leads to it.
    #[inline(always)]
    pub(crate) fn detached(position: P, state: S) -> Self {
        Self {
            node: Node { position, draw_clock: 0, goal: Goal::Win },
            state,
            key: position.key(),
            ply: 0,
            last_moves: LastMoves::default(),
        }
    }
}

/// The static evaluation of a node that may be pruned, with its errors where those are known.
#[derive(Clone, Copy)]
struct StaticEval {
    score: Score,
    sigmas: Option<Sigmas>,
}

/// What the node function decides before it loops over the moves.
#[derive(Clone, Copy)]
struct MoveLoop {
    depth: Depth,
    /// By its place in the generated list.
    tt_move: Option<u8>,
    singular: Singular,
    futility: Futility,
    /// How far the static evaluation is below alpha, or 0.
    deficit: i32,
}

/// A move's place in its node.
#[derive(Clone, Copy)]
struct Place {
    /// How many of the node's `move_count` moves came before it.
    tried: usize,
    move_count: usize,
    deficit: i32,
}

/// Whether the TT move is extended, or is the excluded move of the singular search.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Singular {
    No,
    Extended,
    Excluded,
}

impl<'a, P: Policy, E: Evaluator<P>, C: Cpu> RootSearch<'a, P::Move> for Worker<'a, P, E, C> {
    fn search_root_move(
        &mut self,
        RootMove { mv, tried, move_count, .. }: RootMove<P::Move>,
        window: Window,
        depth: Depth,
    ) -> Result<(Score, Vec<P::Move>), Stopped> {
        let Root { node, evaluator, .. } = *self.root;
        self.pv.clear();
        let score = self.cpu.enter(
            #[inline(always)]
            || {
                let state = evaluator.state(self.cpu, &node.position);
                let frame = Frame { node, ..Frame::detached(node.position, state) };
                self.search_move::<true>(
                    &frame,
                    mv,
                    Place { tried, move_count, deficit: 0 },
                    window,
                    depth,
                )
            },
        )?;
        Ok((score, self.pv.drain(..).rev().collect()))
    }

    #[inline(always)]
    fn counter(&mut self) -> &mut NodeCounter<'a> {
        &mut self.counter
    }
}

impl<'a, P: Policy, E: Evaluator<P>, C: Cpu> Worker<'a, P, E, C> {
    pub(crate) fn new(
        cpu: C,
        root: &'a Root<'a, P, E>,
        shared: Shared<'a>,
        stop: &'a StopFlag<'a>,
    ) -> Self {
        Self {
            cpu,
            root,
            shared,
            tablebase_pieces: shared.tablebase.map_or(0, Tablebase::max_pieces),
            repeats: Repeats::of(shared.tablebase, root.line, &root.twice_seen),
            counter: NodeCounter::new(stop),
            params: shared.params_for(root.evaluator),
            ordering: Ordering::new(),
            histories: shared.tt.histories(),
            eval_cache: EvalCache::new(),
            path: [&root.recent[..], &[Key::default(); MAX_PLY]].concat(),
            pv: Vec::new(),
        }
    }

    /// The score of a node below the root. Outside the window it is a bound.
    ///
    /// This part is inlined into its caller, so that a leaf costs no call.
    #[inline(always)]
    pub(crate) fn search<const PV: bool>(
        &mut self,
        frame: &Frame<P, E::State>,
        window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped> {
        self.counter.add(1)?;
        if PV {
            self.pv.clear();
        }
        if self.push_and_check_draw(frame) {
            return Ok(Score::DRAW);
        }
        if let Some(score) = self.tablebase_probe(frame).or(self.learnt_score(frame, depth)) {
            return Ok(score.delayed(frame.ply as i32));
        }
        // Past the horizon the same code is the quiescence search. Capturing is compulsory, so there
        // is no standing pat.
        if (depth <= 0 && frame.node.position.is_quiet(self.cpu)) || frame.ply == MAX_PLY {
            let eval = self.evaluate(frame);
            if !self.threat_extension::<PV>(frame, eval, window.alpha, depth) {
                return Ok(eval);
            }
        }
        self.cpu.enter(
            #[inline(always)]
            move || self.search_interior::<PV>(frame, window, depth),
        )
    }

    #[inline(always)]
    fn search_interior<const PV: bool>(
        &mut self,
        frame: &Frame<P, E::State>,
        window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped> {
        let (tt, tt_key) = (self.shared.tt, self.root.tt_key(&frame.node, frame.key));
        let alpha = window.alpha;

        // The TT entry is still on its way from memory, so the static evaluation prunes first.
        let eval = if PV { None } else { self.static_eval(frame, window, depth) };
        if let Some(cutoff) = self.reverse_futility(frame, eval, alpha, depth) {
            return Ok(cutoff.score(alpha));
        }
        if let Some(cutoff) = self.static_probcut(eval, alpha) {
            return Ok(cutoff.score(alpha));
        }

        // A PV node takes no TT cut-off, so that the PV is whole.
        let tt_entry = if depth > 0 { tt.probe(tt_key) } else { None };
        if !PV && let Some(score) = tt_cutoff(tt_entry, frame, window, depth) {
            return Ok(score);
        }
        if let Some(cutoff) = self.probcut(frame, eval, alpha, depth)? {
            return Ok(cutoff.score(alpha));
        }

        let tt_move = tt_entry.and_then(|entry| entry.tt_move);
        let is_reduced =
            !PV && tt_move.is_none() && self.internal_iterative_reduction(frame, depth);
        let singular = self.singular_extension(frame, tt_entry, depth)?;
        let futility = self.futility(eval, alpha, depth);
        let deficit = eval.map_or(0, |eval| (alpha.get() - eval.score.get()).max(0));
        let depth = depth - Depth::from(is_reduced);
        let move_loop = MoveLoop { depth, tt_move, singular, futility, deficit };
        let (score, best) = self.search_moves::<PV>(frame, window, move_loop)?;
        self.update_correction(frame, eval, score, alpha, depth);

        if depth > 0 {
            let bound = match best {
                None => Bound::Upper,
                Some(_) if score >= window.beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            let tt_move = best.and_then(|index| u8::try_from(index).ok());
            let score = score.to_tt(frame.ply);
            tt.store(tt_key, TtEntry { score, bound, depth, tt_move });
        }
        Ok(score)
    }

    /// The best score among the moves, and which move has it if it is above alpha.
    #[inline(always)]
    fn search_moves<const PV: bool>(
        &mut self,
        frame: &Frame<P, E::State>,
        mut window: Window,
        MoveLoop { depth, tt_move, singular, futility, deficit }: MoveLoop,
    ) -> Result<(Score, Option<usize>), Stopped> {
        let (cpu, position, evaluator) = (self.cpu, &frame.node.position, self.root.evaluator);
        let mut picker = self.ordering.open(cpu, position, tt_move);
        if picker.move_count == 0 {
            let score = position.final_score(self.root.goal).delayed(frame.ply as i32);
            return Ok((score, (score > window.alpha).then_some(0)));
        }
        let (mut best_score, mut best, mut pv) = (-Score::INFINITY, None, Vec::new());
        while let Some((index, mv)) = self.ordering.next(
            &mut picker,
            #[inline(always)]
            |mv| {
                let (params, history) = (&self.params, self.histories.of(position.turn()));
                order_score(cpu, (evaluator, &mut self.eval_cache), params, frame, mv, depth)
                    + history.order_score(params, frame.last_moves, position.history_slot(mv))
            },
        ) {
            let singular = if picker.tried == 1 { singular } else { Singular::No };
            if singular == Singular::Excluded {
                continue;
            }
            // Futility and late move pruning. The bound stands for the skipped move, so that no loss
            // is ever proven without it.
            if picker.tried > futility.after
                && best_score > -Score::SLOWEST_WIN
                && !position.is_tactical(cpu, mv)
            {
                best_score = best_score.max(futility.bound);
                continue;
            }
            let place = Place { tried: picker.tried - 1, move_count: picker.move_count, deficit };
            let extension = Depth::from(singular == Singular::Extended);
            let score = self.search_move::<PV>(frame, mv, place, window, depth + extension)?;
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best) = (score, Some(index));
                if PV {
                    pv = std::mem::take(&mut self.pv);
                    pv.push(mv);
                }
                if !PV || score >= window.beta {
                    self.update_history(frame, &picker, depth);
                    break;
                }
            }
        }
        self.ordering.close(&picker);
        if PV {
            self.pv = pv;
        }
        Ok((best_score, best))
    }

    /// PVS with late move reductions. All moves but the first are expected to fail low, which a null
    /// window at a reduced depth shows cheaply. Only one that does not is searched again in full.
    #[inline(always)]
    fn search_move<const PV: bool>(
        &mut self,
        parent: &Frame<P, E::State>,
        mv: P::Move,
        place: Place,
        window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped> {
        let position = &parent.node.position;
        let child_depth = depth - position.depth_cost(mv, place.move_count);
        let child = self.make_move(parent, mv, child_depth);
        if !PV || place.tried > 0 {
            let null = Window::null(window.alpha).for_opponent();
            let reduction = self.late_move_reduction::<PV>(parent, mv, place, depth);
            let mut score = -self.search::<false>(&child, null, child_depth - reduction)?;
            if reduction > 0 && score > window.alpha {
                score = -self.search::<false>(&child, null, child_depth)?;
            }
            if !PV || score <= window.alpha {
                return Ok(score);
            }
        }
        Ok(-self.search::<true>(&child, window.for_opponent(), child_depth)?)
    }

    #[inline(always)]
    fn make_move(
        &self,
        parent: &Frame<P, E::State>,
        mv: P::Move,
        depth: Depth,
    ) -> Frame<P, E::State> {
        let node = parent.node.child(self.cpu, mv);
        let key = node.position.key();
        if depth > 0 {
            self.shared.tt.prefetch(self.root.tt_key(&node, key));
        }
        let state = self.root.evaluator.update(
            self.cpu,
            &parent.state,
            &parent.node.position,
            &node.position,
        );
        let last_moves = parent.last_moves.then(parent.node.position.history_slot(mv));
        Frame { node, state, key, ply: parent.ply + 1, last_moves }
    }

    /// Puts the node on the path, and tells whether it is drawn by count or by repetition.
    /// The first repetition counts: whoever could avoid it would have done so the first time.
    #[inline(always)]
    fn push_and_check_draw(&mut self, frame: &Frame<P, E::State>) -> bool {
        let Some(plies_left) = frame.node.plies_left() else { return false };
        let here = self.root.recent.len() - 1 + frame.ply;
        self.path[here] = frame.key;
        if plies_left == 0 {
            // A win on the last allowed ply outranks the draw.
            return !frame.node.position.moves().is_empty();
        }
        let mut back = 4;
        while back <= frame.node.draw_clock as usize {
            if self.path[here - back] == frame.key {
                return true;
            }
            back += 2;
        }
        false
    }

    /// The tablebase probe inside the search.
    #[inline(always)]
    fn tablebase_probe(&mut self, frame: &Frame<P, E::State>) -> Option<Score> {
        let node = &frame.node;
        let probe = probe(self.shared.tablebase, self.tablebase_pieces, node)?;
        if let Some(score) = probe.score(node, self.repeats) {
            return Some(score);
        }
        // A table without distances proves no win, but a capture into one is as good as a search gets.
        let is_conversion =
            node.draw_clock == 0 && self.root.position().pieces() > self.tablebase_pieces;
        (is_conversion && probe.bonus() != 0).then(|| self.evaluate(frame))
    }

    /// Scores are learnt only where the draw count has just begun, and hold only there.
    #[inline(always)]
    fn learnt_score(&self, frame: &Frame<P, E::State>, depth: Depth) -> Option<Score> {
        self.shared.learnt.filter(|_| frame.node.draw_clock == 0)?.score(frame.key, depth)
    }
}

#[inline(always)]
fn probe<P: Policy>(
    tablebase: Option<&dyn Tablebase>,
    pieces: u32,
    node: &Node<P>,
) -> Option<Probe> {
    // Only a game with a draw limit has tables, which spares the others the count.
    let is_held = node.draw_limit().is_some() && node.position.pieces() <= pieces;
    Some(tablebase.filter(|_| is_held)?.probe(node.position.setup()))
}

#[inline(always)]
fn tt_cutoff<P: Policy, S>(
    tt_entry: Option<TtEntry>,
    Frame { node, ply, .. }: &Frame<P, S>,
    window: Window,
    depth: Depth,
) -> Option<Score> {
    let entry = tt_entry.filter(|entry| entry.depth >= depth)?;
    // A stored win may have been found with more plies to spare before the draw limit.
    let plies = entry.score.plies_to_end().zip(node.plies_left());
    let ends_in_time = plies.is_none_or(|(needed, left)| needed <= left as i32);
    let score = entry.score.delayed(*ply as i32);
    let is_decisive = match entry.bound {
        Bound::Upper => score <= window.alpha,
        Bound::Lower => score >= window.beta,
        Bound::Exact => true,
    };
    (ends_in_time && is_decisive).then_some(score)
}
