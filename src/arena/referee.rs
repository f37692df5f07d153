//! One game: whose turn it is, what is legal, the clocks, and the result.

use std::time::Duration;

use anyhow::Result;
use rand::RngExt;

use super::client::{Ply, Start, Turn};
use super::contestant::Contestant;
use super::entry::{Ending, Entry};
use super::fault::Fault;
use super::openings::Opening;
use super::plan::Plan;
use crate::engine::{Game, Status};
use crate::formats::records::today;
use crate::game::random::{Random, generator_for};
use crate::game::{Action, ByColor, Color, IllegalMove, Outcome};
use crate::platform::text::{joined, shortened};
use crate::player::GameClock;

/// Plays game `number` of the plan. There is no entry if the match was halted meanwhile.
pub(super) fn play(
    plan: &Plan,
    number: u64,
    opening: &Opening,
    players: &mut ByColor<Contestant>,
) -> Result<Option<Entry>> {
    let mut game = plan.game.game(plan.goal());
    let mut board = Board { game: &mut *game, plies: Vec::new() };
    if let Some(position) = opening.position {
        board.game.set_up(position)?;
    }
    let position = board.game.position();
    for action in &opening.moves {
        board.play(action, Duration::ZERO)?;
    }
    let is_set_up = opening.position.is_some();
    let start = Start { position, is_set_up, opening: &board.plies, seed: 0 };
    let end = begin(players, start, generator_for(plan.seed, number))
        .and_then(|()| board.play_out(players));

    // While the processes are still there to be asked.
    let cpu_times = [players.black.take_cpu_time(), players.white.take_cpu_time()];
    let (winner, reason, detail) = match end {
        Ok(Outcome { winner, reason }) => (winner, Ending::Rules, reason.to_string()),
        Err((loser, None)) => (Some(!loser), Ending::Resignation, format!("{loser} resigns")),
        Err((loser, Some(fault))) => {
            let why = shortened(&players[loser].dismiss(&fault), 400);
            let reason = match fault {
                Fault::Gone | Fault::Flood => Ending::Crash,
                Fault::Late => Ending::Time,
                Fault::Wrong(_) => Ending::Illegal,
                Fault::Halted => return Ok(None),
            };
            (Some(!loser), reason, format!("{loser} forfeits: {why}"))
        }
    };
    Ok(Some(Entry {
        number,
        black: players.black.spec.name.clone(),
        white: players.white.spec.name.clone(),
        result: winner.into(),
        reason,
        detail,
        position: opening.board_text(plan.game),
        moves: joined(board.plies.iter().map(|ply| &ply.action), " "),
        opening_plies: opening.moves.len(),
        times: board.plies[opening.moves.len()..].iter().map(|ply| seconds(ply.spent)).collect(),
        cpu_seconds: cpu_times.map(seconds),
        date: today(),
    }))
}

/// The side that cut a game short, and its fault unless it resigned.
type Abort = (Color, Option<Fault>);

fn begin(players: &mut ByColor<Contestant>, start: Start, mut seeds: Random) -> Result<(), Abort> {
    [Color::Black, Color::White].into_iter().try_for_each(|color| {
        let start = Start { seed: seeds.random(), ..start };
        players[color].begin(&start).map_err(|fault| (color, Some(fault)))
    })
}

struct Board<'a> {
    game: &'a mut dyn Game,
    plies: Vec<Ply>,
}

impl Board<'_> {
    fn play_out(&mut self, players: &mut ByColor<Contestant>) -> Result<Outcome, Abort> {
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
            let turn = Turn {
                game: self.game,
                own: last_moves[color].map(|index| &self.plies[index]),
                news: &self.plies[last_moves[color].map_or(opening_plies, |index| index + 1)..],
                clock: clocks[color],
            };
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
        self.plies.extend(self.game.last_action().map(|action| Ply { color, action, spent }));
        Ok(())
    }
}

/// To the microsecond, which keeps the journal short.
fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
