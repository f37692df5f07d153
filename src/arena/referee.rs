//! One game: whose turn it is, what is legal, the clocks, and the result.

use std::time::Duration;

use anyhow::Result;
use rand::RngExt;

use super::client::{Fault, Start, Turn};
use super::engine::RunningEngine;
use super::openings::Opening;
use super::result::{GameResult, Termination, Winner};
use super::tournament::Tournament;
use crate::engine::{Game, Status};
use crate::formats::ggf::TimedMove;
use crate::formats::records::today;
use crate::game::random::generator_for;
use crate::game::{Action, ByColor, Color, IllegalMove, Outcome};
use crate::platform::text::{joined, shortened};
use crate::player::GameClock;

/// Plays game `number` of the plan. There is no result if the match was stopped meanwhile.
pub(super) fn play(
    plan: &Tournament,
    number: u64,
    opening: &Opening,
    players: &mut ByColor<RunningEngine>,
) -> Result<Option<GameResult>> {
    let mut referee = Referee { game: plan.game.game(plan.goal()), plies: Vec::new() };
    if let Some(position) = opening.position {
        referee.game.set_up(position)?;
    }
    let position = referee.game.position();
    for action in &opening.moves {
        referee.play(action, Duration::ZERO)?;
    }

    let mut seeds = generator_for(plan.seed, number);
    let begun = [Color::Black, Color::White].into_iter().try_for_each(|color| {
        let start = Start { position, opening: &referee.plies, seed: seeds.random() };
        players[color].begin(&start).map_err(|fault| (color, Some(fault)))
    });
    let end = begun.and_then(|()| referee.play_out(players));
    // It must be read before a faulty engine is killed.
    let cpu_times = [players.black.take_cpu_time(), players.white.take_cpu_time()];
    let (winner, reason, detail) = match end {
        Ok(Outcome { winner, reason }) => (winner, Termination::Rules, reason.to_string()),
        Err((loser, None)) => (Some(!loser), Termination::Resignation, format!("{loser} resigns")),
        Err((loser, Some(fault))) => {
            let why = shortened(&players[loser].connection.close(&fault), 400);
            let reason = match fault {
                Fault::Gone | Fault::Flood => Termination::Crash,
                Fault::Late => Termination::Time,
                Fault::Wrong(_) => Termination::Illegal,
                Fault::Stopped => return Ok(None),
            };
            (Some(!loser), reason, format!("{loser} forfeits: {why}"))
        }
    };
    let wins = ByColor { black: Winner::Black, white: Winner::White };
    Ok(Some(GameResult {
        number,
        black: players.black.spec.name.clone(),
        white: players.white.spec.name.clone(),
        result: winner.map_or(Winner::Draw, |color| wins[color]),
        reason,
        detail,
        position: opening.board_text(plan.game),
        moves: joined(referee.plies.iter().map(|ply| &ply.action), " "),
        opening_plies: opening.moves.len(),
        times: referee.plies[opening.moves.len()..].iter().map(|ply| seconds(ply.spent)).collect(),
        cpu_seconds: cpu_times.map(seconds),
        date: today(),
    }))
}

/// The side that cut a game short, and its fault unless it resigned.
type Abort = (Color, Option<Fault>);

struct Referee {
    game: Box<dyn Game>,
    plies: Vec<TimedMove>,
}

impl Referee {
    fn play_out(&mut self, players: &mut ByColor<RunningEngine>) -> Result<Outcome, Abort> {
        let mut clocks = ByColor { black: players.black.spec, white: players.white.spec }
            .map(|spec| GameClock::new(spec.time()));
        let (opening_plies, mut last_moves) =
            (self.plies.len(), ByColor::<Option<usize>>::default());
        loop {
            let color = match self.game.status() {
                Status::Over(outcome) => return Ok(outcome),
                Status::ToMove { turn, .. } => turn,
            };
            // Engines disagree on how to answer when they must pass, so they are not asked.
            if self.game.legal() == [Action::Pass]
                && self.play(&Action::Pass, Duration::ZERO).is_ok()
            {
                continue;
            }
            let own = last_moves[color].map(|index| &self.plies[index]);
            let new_moves = &self.plies[last_moves[color].map_or(opening_plies, |it| it + 1)..];
            let turn = Turn { game: &*self.game, own, new_moves, clock: clocks[color] };
            let (choice, spent) =
                players[color].choose(&turn).map_err(|fault| (color, Some(fault)))?;
            last_moves[color] = Some(self.plies.len());
            self.play(&choice.ok_or((color, None))?, spent)
                .map_err(|illegal| (color, Some(Fault::Wrong(illegal.to_string()))))?;
            clocks[color].press(spent);
        }
    }

    fn play(&mut self, action: &Action, spent: Duration) -> Result<(), IllegalMove> {
        let color = self.game.turn();
        self.game.play_one(Some(color), action)?;
        // As the rules spell it, whichever way the engine did.
        self.plies.extend(self.game.last_action().map(|action| TimedMove { color, action, spent }));
        Ok(())
    }
}

/// To the microsecond, which keeps the journal short.
fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
