//! The recursion of one thread: fail-soft negamax with principal-variation search.

use super::brake::{Counter, Stopped};
use super::deepen::{RootSearch, Trial};
use super::evaluations::Evaluations;
use super::job::Job;
use super::margins::{SINGULAR_DEPTH, UNGUIDED_DEPTH};
use super::node::Node;
use super::ordering::Ordering;
use super::policy::{Evaluator, Policy};
use super::probcut::{CONFIDENCE, Omen};
use super::request::Depth;
use super::score::{Score, Window};
use super::table::{Bound, Entry};
use crate::game::Key;
use crate::platform::cpu::Cpu;

/// Where a path ends however much it was extended.
const MAX_PLY: usize = 320;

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

/// How the moves of a node are gone through.
#[derive(Clone, Copy)]
struct Plan {
    depth: Depth,
    /// The table's move, by its place in the generated list.
    favourite: Option<u8>,
    role: Role,
    /// What a move that is not sharp can score at most, if that is too little to try it.
    futility: Option<Score>,
}

/// What becomes of the favourite.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Usual,
    Extended,
    LeftOut,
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
        let score = self.cpu.enter(
            #[inline(always)]
            || self.try_move::<true>(&root, mv, (tried, choices), window, depth),
        )?;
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
            // As a function of its own, which is too large to be copied into every caller.
            #[inline(always)]
            || {
                cpu.enter(
                    #[inline(always)]
                    || evaluator.evaluate(cpu, &node.position, state),
                )
            },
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
        if let Some(score) = self.job.recall(&frame.node, frame.key, depth) {
            return Ok(score.delayed(frame.ply as i32));
        }
        if (depth <= 0 && position.is_quiet(cpu)) || frame.ply == MAX_PLY {
            let evaluation = self.evaluate(frame);
            let doubt = (evaluation.get() - window.alpha.get()).abs();
            let threat_matters = E::MARGINS.is_some_and(|margins| PV || doubt < margins.threat);
            if !(threat_matters && depth == 0 && frame.ply < MAX_PLY && position.is_threatened()) {
                return Ok(evaluation);
            }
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
        let (Job { root, table, .. }, Frame { node, .. }) = (self.job, frame);
        let (key, ply) = (root.table_key(node, frame.key), frame.ply as i32);
        // The table's line is still on its way from memory, so the evaluation speaks first.
        let is_open = !PV && !P::is_proof(window.alpha) && !P::is_proof(window.beta);
        let (omen, futility) =
            if is_open { self.foresee(frame, window.alpha, depth) } else { (Omen::Unclear, None) };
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
        let mut plan = Plan { depth, favourite, role: Role::Usual, futility };
        if E::MARGINS.is_some() && depth >= UNGUIDED_DEPTH && node.position.is_quiet(self.cpu) {
            match known.filter(|_| favourite.is_some()) {
                None => plan.depth -= Depth::from(!PV),
                Some(entry) if self.is_singular(frame, entry, depth)? => plan.role = Role::Extended,
                Some(_) => {}
            }
        }
        let (score, best) = self.search_moves::<PV>(frame, window, plan)?;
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

    /// What the evaluation foretells of a null-window search, and the futility of its quiet moves.
    #[inline(always)]
    fn foresee(
        &mut self,
        frame: &Frame<P, E::State>,
        alpha: Score,
        depth: Depth,
    ) -> (Omen, Option<Score>) {
        let position = &frame.node.position;
        if let Some(forecast) = self.job.evaluator.forecast(position, depth) {
            return (forecast.read(self.evaluate(frame), alpha, CONFIDENCE), None);
        }
        let Some(margins) = E::MARGINS.filter(|_| depth > 0 && position.is_quiet(self.cpu)) else {
            return (Omen::Unclear, None);
        };
        let evaluation = self.evaluate(frame);
        let omen = margins.read(
            evaluation,
            alpha,
            depth,
            #[inline(always)]
            || position.is_threatened(),
        );
        (omen, margins.futility(evaluation, alpha, depth))
    }

    /// Whether a search to half the depth finds no other move nearly as good as the table's.
    #[inline(always)]
    fn is_singular(
        &mut self,
        frame: &Frame<P, E::State>,
        entry: Entry,
        depth: Depth,
    ) -> Result<bool, Stopped> {
        let is_trusted =
            entry.depth >= depth - 3 && entry.bound != Bound::Upper && !P::is_proof(entry.score);
        // Extensions must not feed on each other without end.
        let has_room = depth >= SINGULAR_DEPTH && frame.ply < 3 * depth as usize;
        let Some(margins) = E::MARGINS.filter(|_| is_trusted && has_room) else { return Ok(false) };
        let window = Window::above(entry.score - margins.singular);
        let plan = Plan {
            depth: (depth - 1) / 2,
            favourite: entry.best,
            role: Role::LeftOut,
            futility: None,
        };
        let (score, _) = self.cpu.enter(
            #[inline(always)]
            || self.search_moves::<false>(frame, window, plan),
        )?;
        // A move without any other costs no depth as it is.
        Ok(-Score::INFINITY < score && score <= window.alpha)
    }

    /// The best score among the moves, and which move has it if it is above alpha.
    #[inline(always)]
    fn search_moves<const PV: bool>(
        &mut self,
        frame: &Frame<P, E::State>,
        mut window: Window,
        Plan { depth, favourite, role, futility }: Plan,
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
            let role = if picker.tried == 1 { role } else { Role::Usual };
            if role == Role::LeftOut {
                continue;
            }
            // The bound stands for the skipped move, so that no loss is ever proven without it.
            if let Some(hope) = futility
                && best_score > -Score::SLOWEST_WIN
                && !position.is_sharp(cpu, mv)
            {
                best_score = best_score.max(hope);
                continue;
            }
            let extension = Depth::from(role == Role::Extended);
            let score = self.try_move::<PV>(frame, mv, place, window, depth + extension)?;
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
