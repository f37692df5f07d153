//! CheckerBoard's engine interface in safe Rust. The crate in `checkerboard/` exports it from a DLL.

mod board;
mod commands;

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;

use self::commands::Settings;
use crate::engine::{Analysis, AnalysisLine, ReportedScore, Variant};
use crate::game::Goal;
use crate::platform::text::joined;
use crate::player::{GameClock, Player};
use crate::search::{Interrupt, Limits, TimeBudget};

/// An engine as CheckerBoard drives it. Commands are answered even while another thread searches.
pub struct CheckerBoard {
    settings: Mutex<Settings>,
    /// It is made for the first search.
    searcher: Mutex<Option<Searcher>>,
}

/// The arguments of `getmove` that say what to search, under their names there.
#[derive(Clone, Copy, Debug)]
pub struct MoveRequest {
    /// The side to move: 1 for White, and 2 for Black.
    pub color: i32,
    /// The seconds that a move should take on average.
    pub maxtime: f64,
    /// Bit 1 makes `maxtime` exact. Bits 2 and 3 give the unit of `moreinfo`, if a clock runs.
    pub info: i32,
    /// The time left in the high half, and the increment in the low half.
    pub moreinfo: i32,
}

struct Searcher {
    player: Player,
    /// The options as they were last set. Setting one again would empty the TT.
    options: HashMap<&'static str, String>,
}

impl CheckerBoard {
    /// What `getmove` returns for a result that is not proven.
    pub const UNKNOWN: i32 = 3;

    /// The engine of a DLL with this file name. CheckerBoard asks an engine which game it plays, so
    /// the name says that, as in `negaply_russian.dll`. Any other name means English checkers.
    #[must_use]
    pub fn new(file_name: &str) -> Self {
        let name = file_name.to_lowercase();
        let mut games =
            Variant::ALL.into_iter().filter(|it| it.is_draughts() && it.board_size() == 8);
        let variant = games.rfind(|it| name.contains(it.name())).unwrap_or(Variant::Checkers);
        Self { settings: Settings::new(variant).into(), searcher: None.into() }
    }

    /// Answers an `enginecommand`.
    ///
    /// # Errors
    ///
    /// The reply to a command that was refused, which is `?` if it is not known.
    pub fn command(&self, command: &str) -> Result<String, String> {
        let reply = lock(&self.settings).obey(command).ok_or("?")?;
        reply.map_err(|cause| format!("{cause:#}"))
    }

    /// Searches until the time is up or `play_now` says so, and makes the move on `board`. `status`
    /// gets a line after each iteration, or the reason why there is no move. The result is 0 for a
    /// proven draw, 1 for a win of the side to move, 2 for a loss, and else [`Self::UNKNOWN`].
    pub fn get_move(
        &self,
        board: &mut [[i32; 8]; 8],
        request: MoveRequest,
        play_now: &(dyn Fn() -> bool + Sync),
        status: &mut dyn FnMut(&str),
    ) -> i32 {
        let settings = lock(&self.settings).clone();
        let mut slot = lock(&self.searcher);
        // A search that panics puts nothing back, so that the next one starts afresh.
        let searcher = slot.take().map_or_else(Searcher::new, Ok);
        let result = searcher.and_then(|mut searcher| {
            let result = searcher.get_move(&settings, board, request, play_now, status);
            *slot = Some(searcher);
            result
        });
        result.inspect_err(|cause| status(&format!("{cause:#}"))).unwrap_or(Self::UNKNOWN)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Searcher {
    fn new() -> Result<Self> {
        Ok(Self { player: Player::new()?, options: HashMap::new() })
    }

    fn get_move(
        &mut self,
        settings: &Settings,
        cells: &mut board::Cells,
        request: MoveRequest,
        play_now: Interrupt,
        status: &mut dyn FnMut(&str),
    ) -> Result<i32> {
        let (variant, remarks) = (settings.variant, self.configure(settings));
        let (player, position) = (&mut self.player, board::read(variant, cells, request.color)?);
        let has_history = settings.history.as_ref().is_some_and(|(start, moves)| {
            player.set_game(variant, *start, moves).is_ok() && player.game().position() == position
        });
        if !has_history {
            player.set_game(variant, position, &[])?;
        }
        if player.game().legal().is_empty() {
            status("there is no move");
            return Ok(verdict(ReportedScore::Loss(player.game().final_score())));
        }
        let limits = request.limits(player);
        let show = &mut |analysis: &Analysis| status(&format!("{remarks}{}", describe(analysis)));
        let (action, analysis) = if settings.allscores > 0 {
            let analysis = player.search(limits.multi_pv(usize::MAX), play_now, show)?;
            show(&analysis);
            (analysis.best.mv.clone(), Some(analysis))
        } else {
            let choice = player.choose(limits, play_now, show)?;
            let analysis = player.appraise(&choice, limits, play_now);
            let kind = match player.game().legal().len() {
                _ if choice.analysis.is_some() => String::new(),
                1 => format!("forced move {}  ", choice.action),
                _ => format!("book move {}  ", choice.action),
            };
            status(&format!(
                "{remarks}{kind}{}",
                analysis.as_ref().map(describe).unwrap_or_default()
            ));
            (choice.action, analysis)
        };
        let mut game = player.game().duplicate();
        game.play_one(None, &action)?;
        board::write(variant, game.position(), cells);
        Ok(analysis.map_or(CheckerBoard::UNKNOWN, |analysis| verdict(analysis.best.score)))
    }

    /// Sets the options that have changed, and tells which could not be.
    fn configure(&mut self, settings: &Settings) -> String {
        if self.player.variant() != settings.variant {
            self.player.new_game(settings.variant, Goal::Win);
        }
        let changed = settings.options().into_iter();
        let changed = changed.filter(|(name, value)| {
            self.options.insert(name, value.clone()).as_ref() != Some(value)
        });
        let faults = changed.filter_map(|(name, value)| self.player.set_option(name, &value).err());
        joined(faults.map(|fault| format!("{fault:#}; ")), "")
    }
}

impl MoveRequest {
    fn limits(self, player: &Player) -> Limits {
        let seconds = if self.maxtime > 0.0 { self.maxtime.min(1e9) } else { 0.0 };
        let on_clock = |clock| player.limits_with(Limits::default(), Some(clock));
        if let Some(unit) = [None, Some(0.001), Some(0.01), Some(0.1)][self.info as usize >> 2 & 3]
        {
            let time = |half: i32| f64::from(half as u16) * unit;
            return on_clock(GameClock::running(time(self.moreinfo >> 16), time(self.moreinfo)));
        }
        let exact = on_clock(GameClock::per_move(seconds));
        if self.info & 2 != 0 {
            return exact;
        }
        // The iteration that is under way at the soft limit uses the rest of the time, on average.
        let [soft, hard] = [0.7, 1.5].map(|share| Duration::from_secs_f64(seconds * share));
        Limits { time: Some(TimeBudget { soft, hard }), ..exact }
    }
}

fn verdict(score: ReportedScore) -> i32 {
    match score {
        ReportedScore::Draw => 0,
        ReportedScore::Win(_) => 1,
        ReportedScore::Loss(_) => 2,
        ReportedScore::Lead(_) => CheckerBoard::UNKNOWN,
    }
}

/// The line for the status bar. Scores are in men, for the side to move.
fn describe(analysis: &Analysis) -> String {
    let (AnalysisLine { depth, score, pv, .. }, time) =
        (&analysis.best, analysis.time.as_secs_f64());
    let speed = analysis.nodes as f64 / time.max(1e-6) / 1e3;
    let moves = if analysis.others.is_empty() {
        format!("pv {}", joined(pv, " "))
    } else {
        joined(analysis.lines().map(|line| format!("{} ({})", line.mv, line.score)), "  ")
    };
    format!("depth {depth}  score {score}  time {time:.2} s  {speed:.0} kN/s  {moves}")
}
