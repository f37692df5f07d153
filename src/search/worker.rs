//! The recursion of one thread: fail-soft negamax with principal-variation search.

use super::brake::{Brake, Counter, Stopped};
use super::deepen::{RootSearch, Trial};
use super::evaluations::Evaluations;
use super::node::{Node, Root};
use super::ordering::Ordering;
use super::policy::{Evaluator, Policy};
use super::probcut::{CONFIDENCE, Omen};
use super::request::{Depth, Request};
use super::score::{Score, Window};
use super::table::{Bound, Entry, Table};
use crate::cpu::Cpu;
use crate::game::{Goal, Key};

/// Where a path ends however much it was extended.
const MAX_PLY: usize = 320;

/// What is searched. All threads share it.
pub(crate) struct Job<'a, P, E> {
    pub(super) root: Root<P>,
    pub(super) brake: Brake<'a>,
    pub(crate) goal: Goal,
    pub(crate) evaluator: &'a E,
    pub(crate) table: &'a Table,
}

impl<'a, P: Policy, E> Job<'a, P, E> {
    /// A search of the last position of a game's `line`.
    pub(crate) fn new(
        (line, goal): (&[P], Goal),
        evaluator: &'a E,
        request: &Request<'a>,
    ) -> Option<Self> {
        let brake = Brake::new(request.limits, request.watch);
        Some(Self { root: Root::of(line)?, brake, goal, evaluator, table: request.table })
    }

    pub(crate) fn position(&self) -> P {
        self.root.node.position
    }
}

pub(crate) struct Worker<'a, P: Policy, E, C> {
    cpu: C,
    job: &'a Job<'a, P, E>,
    counter: Counter<'a>,
    ordering: Ordering<P>,
    evaluations: Evaluations,
    /// The keys of the game's recent positions, then of the path to the current node.
    path: Vec<Key>,
    /// The best play from the node that a PV search has just left, last move first.
    pv: Vec<P::Move>,
}

/// A node on the current path.
pub(crate) struct Frame<P, S> {
    node: Node<P>,
    state: S,
    key: Key,
    ply: usize,
}

impl<P: Policy, S> Frame<P, S> {
    /// A position with no path that leads to it.
    #[inline(always)]
    pub(crate) fn detached(position: P, state: S) -> Self {
        Self { node: Node { position, counted: 0 }, state, key: position.key(), ply: 0 }
    }
}

impl<'a, P: Policy, E: Evaluator<P>, C: Cpu> RootSearch<'a, P::Move> for Worker<'a, P, E, C> {
    fn root_move(
        &mut self,
        Trial { mv, tried, choices, window, .. }: Trial<P::Move>,
        depth: Depth,
    ) -> Result<(Score, Vec<P::Move>), Stopped> {
        let root = self.frame(self.job.root.node);
        self.pv.clear();
        let score = self.try_move::<true>(&root, mv, (tried, choices), window, depth)?;
        Ok((score, self.pv.drain(..).rev().collect()))
    }

    #[inline(always)]
    fn counter(&mut self) -> &mut Counter<'a> {
        &mut self.counter
    }
}

impl<'a, P: Policy, E: Evaluator<P>, C: Cpu> Worker<'a, P, E, C> {
    pub(crate) fn new(cpu: C, job: &'a Job<'a, P, E>) -> Self {
        let counter = Counter::new(&job.brake);
        let mut path = job.root.recent.clone();
        path.resize(path.len() + MAX_PLY, Key::default());
        Self {
            cpu,
            job,
            counter,
            ordering: Ordering::new(),
            evaluations: Evaluations::new(),
            path,
            pv: Vec::new(),
        }
    }

    /// A search of any position, for a solver to rank its moves by.
    #[inline(always)]
    pub(crate) fn estimate(
        &mut self,
        (position, state): (P, E::State),
        window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped> {
        self.search::<true>(&Frame::detached(position, state), window, depth)
    }

    /// Whether a deep search would end above alpha, if the omen or its probe can tell.
    #[inline(always)]
    pub(crate) fn follow_up(
        &mut self,
        frame: &Frame<P, E::State>,
        omen: Omen,
    ) -> Result<Option<bool>, Stopped> {
        match omen {
            Omen::Clear { is_above } => Ok(Some(is_above)),
            Omen::Likely { is_above, probe, bar } => {
                let score = self.search::<false>(frame, Window::above(bar), probe)?;
                Ok(((score > bar) == is_above).then_some(is_above))
            }
            Omen::Unclear => Ok(None),
        }
    }

    #[inline(always)]
    pub(crate) fn evaluate(
        &mut self,
        Frame { node, state, key, .. }: &Frame<P, E::State>,
    ) -> Score {
        let (cpu, evaluator) = (self.cpu, self.job.evaluator);
        self.evaluations.get_or(
            *key,
            #[inline(always)]
            || evaluator.evaluate(cpu, &node.position, state),
        )
    }

    fn frame(&self, node: Node<P>) -> Frame<P, E::State> {
        Frame { node, ..Frame::detached(node.position, self.job.evaluator.state(&node.position)) }
    }

    /// The score of one move. All but the first are expected to fail, which a null window and a
    /// reduced depth show cheaply; only one that does not fail is searched in full.
    #[inline(always)]
    fn try_move<const PV: bool>(
        &mut self,
        parent: &Frame<P, E::State>,
        mv: P::Move,
        (tried, choices): (usize, usize),
        window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped> {
        let position = &parent.node.position;
        let child_depth = depth - position.cost(mv, choices);
        let child = self.descend(parent, mv, child_depth);
        if !PV || tried > 0 {
            let null = Window::above(window.alpha).for_opponent();
            let reduction = position.reduction(mv, depth, tried, PV);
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
    fn descend(
        &self,
        parent: &Frame<P, E::State>,
        mv: P::Move,
        depth: Depth,
    ) -> Frame<P, E::State> {
        let node = parent.node.child(self.cpu, mv);
        let key = node.position.key();
        if depth > 0 {
            self.job.table.prefetch(self.job.root.table_key(&node, key));
        }
        let state = self.job.evaluator.update(&parent.state, &parent.node.position, &node.position);
        Frame { node, state, key, ply: parent.ply + 1 }
    }

    /// The score of a node below the root. Outside the window it is a bound.
    #[inline(always)]
    fn search<const PV: bool>(
        &mut self,
        frame: &Frame<P, E::State>,
        window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped> {
        let (cpu, position) = (self.cpu, &frame.node.position);
        self.counter.add(1)?;
        if PV {
            self.pv.clear();
        }
        if self.is_drawn(frame) {
            return Ok(Score::DRAW);
        }
        if (depth <= 0 && position.is_quiet(cpu)) || frame.ply == MAX_PLY {
            return Ok(self.evaluate(frame));
        }
        cpu.enter(
            #[inline(always)]
            move || self.expand::<PV>(frame, window, depth),
        )
    }

    /// Looks the node up, and else searches its moves. Past the horizon this is the quiescence
    /// search: a capture is compulsory, so there is no standing pat.
    #[inline(always)]
    fn expand<const PV: bool>(
        &mut self,
        frame: &Frame<P, E::State>,
        window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped> {
        let (Job { root, table, evaluator, .. }, Frame { node, .. }) = (self.job, frame);
        let (key, ply) = (root.table_key(node, frame.key), frame.ply as i32);
        // The table's line is still on its way from memory, so the evaluation speaks first.
        let is_open = !PV && !P::is_proof(window.alpha) && !P::is_proof(window.beta);
        let omen = match evaluator.forecast(&node.position, depth) {
            Some(forecast) if is_open => {
                forecast.read(self.evaluate(frame), window.alpha, CONFIDENCE)
            }
            _ => Omen::Unclear,
        };
        if let Omen::Clear { is_above } = omen {
            return Ok(window.side(is_above));
        }
        let known = if depth > 0 { table.probe(key) } else { None };
        // The principal variation is always searched, so that it is whole.
        if !PV
            && let Some(entry) = known
            && entry.depth >= depth
            && ends_in_time(entry.score, node)
        {
            let entry = Entry { score: entry.score.delayed(ply), ..entry };
            if entry.settles(window.alpha, window.beta) {
                return Ok(entry.score);
            }
        }

        if let Some(is_above) = self.follow_up(frame, omen)? {
            return Ok(window.side(is_above));
        }

        let favourite = known.and_then(|entry| entry.best);
        let (score, best) = self.search_moves::<PV>(frame, window, depth, favourite)?;
        if depth > 0 {
            let bound = match best {
                None => Bound::Upper,
                Some(_) if score >= window.beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            let best = best.and_then(|index| u8::try_from(index).ok());
            table.store(key, Entry { score: score.delayed(-ply), bound, depth, best });
        }
        Ok(score)
    }

    /// The best score among the moves, and which move has it if it is above alpha.
    #[inline(always)]
    fn search_moves<const PV: bool>(
        &mut self,
        frame: &Frame<P, E::State>,
        mut window: Window,
        depth: Depth,
        favourite: Option<u8>,
    ) -> Result<(Score, Option<usize>), Stopped> {
        let (cpu, position) = (self.cpu, &frame.node.position);
        let mut picker = self.ordering.open(cpu, position, favourite);
        if picker.choices == 0 {
            let score = position.final_score(self.job.goal).delayed(frame.ply as i32);
            return Ok((score, (score > window.alpha).then_some(0)));
        }
        let (mut best_score, mut best, mut pv) = (-Score::INFINITY, None, Vec::new());
        let evaluator = self.job.evaluator;
        while let Some((index, mv)) = self.ordering.next(
            &mut picker,
            position,
            #[inline(always)]
            |mv| priority(cpu, (evaluator, &mut self.evaluations), frame, mv, depth),
        ) {
            let place = (picker.tried - 1, picker.choices);
            let score = self.try_move::<PV>(frame, mv, place, window, depth)?;
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best) = (score, Some(index));
                if PV {
                    pv = std::mem::take(&mut self.pv);
                    pv.push(mv);
                }
                if !PV || score >= window.beta {
                    self.ordering.reward(&picker, position, depth.max(0));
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

    /// Puts the node on the path, and tells whether it is drawn by count or by repetition.
    /// The first repetition counts: whoever could avoid it would have done so the first time.
    #[inline(always)]
    fn is_drawn(&mut self, frame: &Frame<P, E::State>) -> bool {
        let Some(plies_left) = frame.node.plies_left() else { return false };
        let here = self.job.root.recent.len() - 1 + frame.ply;
        self.path[here] = frame.key;
        if plies_left == 0 {
            // A win on the last allowed ply outranks the draw.
            return !frame.node.position.moves().is_empty();
        }
        let mut back = 4;
        while back <= frame.node.counted as usize {
            if self.path[here - back] == frame.key {
                return true;
            }
            back += 2;
        }
        false
    }
}

#[inline(always)]
fn priority<P: Policy, E: Evaluator<P>>(
    cpu: impl Cpu,
    (evaluator, evaluations): (&E, &mut Evaluations),
    Frame { node: Node { position, .. }, state, .. }: &Frame<P, E::State>,
    mv: P::Move,
    depth: Depth,
) -> i32 {
    let (priority, foresight) = (position.priority(cpu, mv, depth), P::foresight(depth));
    if foresight == 0 {
        return priority;
    }
    let child = position.after(cpu, mv);
    let evaluation = evaluations.get_or(
        child.key(),
        #[inline(always)]
        || evaluator.evaluate(cpu, &child, &evaluator.update(state, position, &child)),
    );
    priority - foresight * evaluation.get()
}

/// Whether a stored win or loss holds here too. It may have been found with more plies to spare.
#[inline(always)]
fn ends_in_time<P: Policy>(score: Score, node: &Node<P>) -> bool {
    score.plies_to_end().zip(node.plies_left()).is_none_or(|(needed, left)| needed <= left as i32)
}
