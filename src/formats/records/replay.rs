//! Replaying a written game by the rules, which settles what its file leaves open.

use std::borrow::Cow;

use anyhow::{Context, Error, Result, anyhow, bail};

use super::builder::{RecordBuilder, Start, Written};
use super::notes::Annotations;
use super::record::{Decision, GameRecord, Tags, WrittenResult};
use super::results::is_usual;
use super::variations;
use crate::engine::{Game, Variant};
use crate::game::{Action, BadPosition, ByColor, Color, Goal, IllegalMove, Setup};
use crate::platform::text::alternatives;

/// How many readings of short captures are followed at once.
const MAX_READINGS: usize = 64;
/// No capture has more landing squares.
const MAX_ROUTE: usize = 32;

/// One way to take a record.
#[derive(Clone, Copy)]
struct View {
    variant: Variant,
    /// Whether the file calls the first mover White, and shows the board from that side.
    is_turned: bool,
    /// Who moves in a FEN that has `?` for the mover.
    mover: Color,
}

struct Replayed {
    view: View,
    game: Box<dyn Game>,
    /// The moves before the last set-up, which the game no longer has.
    dropped: usize,
    /// The plies after each number of written moves, if the game has notes.
    plies: Vec<usize>,
}

/// How many moves could be played, and why no more.
type Failure = (usize, Error);

impl RecordBuilder {
    /// A record that is legal in several games is taken for a usual one, or for the `likely` one.
    pub(super) fn replay(mut self, likely: Variant) -> Result<GameRecord> {
        if let Some(cause) = self.unsupported.take().filter(|_| !self.is_named) {
            return Err(cause);
        }
        let mut replayed = self.best_view(likely);
        if replayed.is_err()
            && let Some(result) = self.possible_result.take()
        {
            self.moves.pop();
            self.add_result(&result);
            replayed = self.best_view(likely);
        }
        Ok(self.record(replayed?))
    }

    fn best_view(&self, likely: Variant) -> Result<Replayed> {
        let total = self.points.map_or(0.0, |(first, second)| first + second);
        let by_points = (total > 1.0).then_some(total <= 12.0);
        let is_draughts = self.is_draughts().or(by_points).unwrap_or(likely.is_draughts());
        let fits =
            |it: &Variant| self.variant.map_or(it.is_draughts() == is_draughts, |own| own == *it);
        let variants =
            std::iter::once(likely).chain(Variant::ALL.into_iter().filter(|&it| it != likely));
        let (usual, further): (Vec<_>, Vec<_>) =
            variants.filter(fits).partition(|it| it.spec().is_usual);
        let attempts = |variants: Vec<Variant>| {
            variants.into_iter().flat_map(|it| self.views(it)).map(|view| self.replay_as(view))
        };
        // Best is a legal game, then one from the usual start; or else the one that got furthest.
        let rank = |attempt: &Result<Replayed, Failure>| match attempt {
            Ok(replayed) => (0, usize::from(replayed.game.custom_start().is_some())),
            Err((played, _)) => (1, usize::MAX - played),
        };
        let mut all: Vec<_> = attempts(usual).min_by_key(rank).into_iter().collect();
        if !matches!(all[..], [Ok(_)]) {
            all.extend(attempts(further));
            let best = all.iter().map(rank).min();
            all.retain(|attempt| Some(rank(attempt)) == best);
            let legal = all.iter().flatten().map(|it| it.view.variant).collect();
            if let Some(chosen) = self.choose(legal, likely)? {
                all.retain(|attempt| attempt.as_ref().is_ok_and(|it| it.view.variant == chosen));
            }
        }
        all.into_iter().next().context("it is of no game")?.map_err(|(_, cause)| cause)
    }

    /// Which of the games in which the record is `legal` is meant.
    fn choose(&self, mut legal: Vec<Variant>, likely: Variant) -> Result<Option<Variant>> {
        legal.dedup();
        let has_colon =
            |(_, it): &(_, Written)| matches!(it, Written::Algebraic { has_colon: true, .. });
        let by_sign = legal.iter().find(|it| it.spec().capture_sign == ":");
        let by_sign = by_sign.filter(|_| self.moves.iter().any(has_colon));
        match (legal.iter().find(|&&it| it == likely).or(by_sign), &legal[..]) {
            (Some(&chosen), _) | (None, &[chosen]) => Ok(Some(chosen)),
            (None, []) => Ok(None),
            _ => bail!(
                "it could be {}: give it a GameType tag, or say which with --game or newgame",
                alternatives(legal)
            ),
        }
    }

    /// The likeliest first.
    fn views(&self, variant: Variant) -> Vec<View> {
        let usual = View { variant, is_turned: false, mover: variant.start().turn };
        let mut views = vec![usual];
        views.extend(self.lacks_mover().then_some(View { mover: !usual.mover, ..usual }));
        // Unless the file says which game it is, a first move by White points to another one.
        let is_algebraic = matches!(self.moves.first(), Some((_, Written::Algebraic { .. })));
        let is_declared = self.is_named || (self.variant.is_some() && is_algebraic);
        if is_declared && variant.is_draughts() && usual.mover == Color::Black {
            let place = if self.players[0].is_some() { 0 } else { views.len() };
            views.insert(place, View { is_turned: true, ..usual });
        }
        views
    }

    fn lacks_mover(&self) -> bool {
        matches!(&self.start, Some(Start::Text(fen)) if fen.starts_with("?:"))
    }

    fn replay_as(&self, view: View) -> Result<Replayed, Failure> {
        let mut game = view.variant.game(Goal::losing_if(self.is_losing));
        let started = match &self.start {
            None => Ok(()),
            Some(Start::Text(text)) => view.position(text).and_then(|start| game.set_up(start)),
            Some(Start::Othello(discs)) if !view.variant.is_draughts() => game.set_up(*discs),
            // The tags contradict each other, and the FEN reader says what it expects.
            Some(Start::Othello(discs)) => game.set_board(&Variant::Othello.write_position(*discs)),
        };
        started.map_err(|cause| (0, cause.into()))?;

        let (mut readings, mut number, mut dropped) = (vec![game], 0, 0);
        let (mut steps, mut plies) = (self.moves.iter().peekable(), Vec::new());
        plies.extend((!self.notes.is_empty()).then_some(0));
        while let Some((color, written)) = steps.next() {
            if let Written::SetUp(fen) = written {
                let restarts = view.position(fen).and_then(|it| set_up(&mut readings, it));
                if restarts.map_err(|cause| (number, anyhow!("after move {number}: {cause}")))? {
                    dropped = number;
                    plies.fill(0);
                }
            } else if let Some(mut action) = view.action(written) {
                // The opponent cannot move from where a piece has just landed, so that is a hop.
                while let Some((_, next)) = steps.peek()
                    && let Some(longer) = joined(&action, view, next)
                {
                    action = Cow::Owned(longer);
                    steps.next();
                }
                number += 1;
                let played = play(&mut readings, *color, &action);
                played.map_err(|cause| (number, anyhow!("move {number}: {cause}")))?;
            }
            if !plies.is_empty() {
                plies.resize(self.moves.len() - steps.len() + 1, readings[0].plies());
            }
        }
        if let Some((ply, choices)) = first_difference(&readings) {
            let cause = anyhow!("move {}: {}", dropped + ply + 1, IllegalMove::Ambiguous(choices));
            return Err((number + 1, cause));
        }
        Ok(Replayed { view, game: readings.swap_remove(0), dropped, plies })
    }

    fn record(self, Replayed { view, game, dropped, plies }: Replayed) -> GameRecord {
        let (first_mover, is_guess) =
            (view.variant.start().turn, self.lacks_mover() && self.moves.is_empty());
        let mut tags = self.tags;
        if view.is_turned {
            std::mem::swap(&mut tags.names.black, &mut tags.names.white);
        }
        for (color, name) in [first_mover, !first_mover].into_iter().zip(self.players) {
            if let Some(name) = name {
                tags.names[color] = name;
            }
        }
        if is_guess {
            tags.remarks.push(format!("its FEN names no mover, so {} moves", view.mover));
        }
        if dropped > 0 {
            let remark = format!("a set-up follows move {dropped}, and the game begins there");
            tags.remarks.push(remark);
        }
        if !self.notes.is_empty() {
            let ply = |moves: usize| plies.get(moves).copied().unwrap_or(game.plies());
            let written = self.notes.into_iter().map(|(moves, note)| (ply(moves), note));
            let notes =
                variations::replay(&*game, written, |it| view.action(it).map(Cow::into_owned));
            tags.remarks.extend(variations::remark(&notes));
            tags.annotations = Annotations::new(&*game, notes);
        }
        let by_points = self.points.map(|(first, second)| {
            let is_discs = !view.variant.is_draughts() && first + second > 2.0;
            let sign = if is_discs { game.goal().sign() } else { 1 };
            Decision::by_lead(first_mover, f64::from(sign) * (first - second))
        });
        let result = by_points.or(tags.result);
        let unusual = self.result_text.filter(|text| !is_usual(text));
        let written_result =
            unusual.map(|text| WrittenResult { text, decision: result, end: game.position() });
        GameRecord { game, tags: Tags { result, written_result, ..tags } }
    }
}

impl View {
    fn squares(self) -> usize {
        self.variant.board_size().pow(2) / 2
    }

    fn position(self, text: &str) -> Result<Setup, BadPosition> {
        let position = match text.strip_prefix("?:") {
            Some(sides) => {
                Setup { turn: self.mover, ..self.variant.read_position(&format!("W:{sides}"))? }
            }
            None => self.variant.read_position(text)?,
        };
        if !self.is_turned {
            return Ok(position);
        }
        let [black, white, kings] =
            position.sets().map(|set| set.reverse_bits() >> (64 - self.squares()));
        Ok(Setup { pieces: ByColor { black: white, white: black }, kings, turn: !position.turn })
    }

    /// A square that the board lacks stays one, which the rules refuse.
    fn action(self, written: &Written) -> Option<Cow<'_, Action>> {
        let mut route = match written {
            Written::Action(Action::Travel { route, .. }) if self.is_turned => route.clone(),
            Written::Action(action) => return Some(Cow::Borrowed(action)),
            Written::Algebraic { squares, .. } => {
                squares.iter().map(|&square| self.number(square).unwrap_or(0)).collect()
            }
            Written::SetUp(_) => return None,
        };
        let last = self.squares() as u8;
        for square in route.iter_mut().filter(|it| self.is_turned && (1..=last).contains(it)) {
            *square = last + 1 - *square;
        }
        Some(Cow::Owned(Action::Travel {
            route,
            victims: Vec::new(),
            names: self.variant.square_names(),
        }))
    }

    fn number(self, (column, row): (u8, u8)) -> Option<u8> {
        let size = self.variant.board_size();
        let is_on_board = usize::from(column.max(row)) < size;
        is_on_board.then(|| self.variant.square_at(size - 1 - usize::from(row), column.into()))?
    }
}

/// The capture with one more hop, if `next` begins where it ends.
fn joined(capture: &Action, view: View, next: &Written) -> Option<Action> {
    let Action::Travel { route, names, .. } = capture else { return None };
    let next = view.action(next)?;
    let [from, landings @ ..] = next.squares() else { return None };
    (route.last() == Some(from) && !landings.is_empty() && route.len() < MAX_ROUTE).then(|| {
        Action::Travel { route: [route, landings].concat(), victims: Vec::new(), names: *names }
    })
}

/// Plays a move in each reading of the game. One in which it is illegal is dropped, and one in which
/// it is ambiguous becomes several.
fn play(
    readings: &mut Vec<Box<dyn Game>>,
    color: Option<Color>,
    action: &Action,
) -> Result<(), IllegalMove> {
    let (mut forks, mut refusal) = (Vec::new(), None);
    readings.retain_mut(|game| {
        let Err(cause) = game.play_one(color, action) else { return true };
        if let IllegalMove::Ambiguous(choices) = &cause {
            forks.extend(choices.iter().take(MAX_READINGS + 1).filter_map(|choice| {
                let mut fork = game.duplicate();
                fork.play_one(color, choice).is_ok().then_some(fork)
            }));
            refusal = None;
        }
        refusal.get_or_insert(cause);
        false
    });
    readings.append(&mut forks);
    refusal.filter(|_| !(1..=MAX_READINGS).contains(&readings.len())).map_or(Ok(()), Err)
}

/// Tells whether the game begins anew, as the moves have not led to this position.
fn set_up(readings: &mut Vec<Box<dyn Game>>, position: Setup) -> Result<bool, BadPosition> {
    if readings.iter().any(|game| game.position() == position) {
        readings.retain(|game| game.position() == position);
        return Ok(false);
    }
    readings.truncate(1);
    readings[0].set_up(position).map(|()| true)
}

/// The first ply on which the readings disagree, and their moves there.
fn first_difference(readings: &[Box<dyn Game>]) -> Option<(usize, Vec<Action>)> {
    let [_, _, ..] = readings else { return None };
    let lines: Vec<_> = readings.iter().map(|game| game.history()).collect();
    (0..lines[0].len()).find_map(|ply| {
        let mut moves: Vec<_> = lines.iter().map(|line| line[ply].clone()).collect();
        moves.sort();
        moves.dedup();
        (moves.len() > 1).then_some((ply, moves))
    })
}
