//! The commands that show what the engine thinks: the scores of all moves, and a review.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::commands::{IS_OVER, typed_path};
use super::console::say;
use super::game::Terminal;
use crate::platform::text::{joined, unquoted};
use crate::player::{GameClock, Level, Player};
use crate::review::page::{Page, RUNNERS_UP};
use crate::review::{self, Effort, Review, Standings};
use crate::search::Limits;

const SCORES_SECONDS: f64 = 1.0;
/// Someone is waiting, so no move of a review may take longer.
const REVIEW_TIME: Duration = Duration::from_millis(200);
const SHOWN_PLIES: usize = 6;

pub(super) fn scores(terminal: &mut Terminal, _: &str) -> Result<()> {
    terminal.mover().context(IS_OVER)?;
    let level = std::mem::replace(&mut terminal.player.level, Level::Max);
    let clock = Some(GameClock::per_move(SCORES_SECONDS));
    let limits = terminal.player.limits_with(Limits::default(), clock).multi_pv(usize::MAX);
    let analysis = terminal.player.search(limits, &terminal.interrupt(), &mut |_| {});
    terminal.player.level = level;
    let analysis = analysis?;
    terminal.current.is_helped = true;
    let rows = analysis.lines().map(|line| {
        let play = joined(line.pv.iter().skip(1).take(SHOWN_PLIES), " ");
        let row = format!("  {:8} {:>6}  {play}", line.mv.to_string(), line.score.to_string());
        row.trim_end().to_owned()
    });
    let how = if analysis.lines().all(|line| line.exact) {
        "with perfect play".into()
    } else {
        format!("at depth {}", analysis.best.depth)
    };
    say(format!(
        "Scores in {}, {how}:\n{}",
        terminal.player.variant().spec().unit,
        joined(rows, "\n")
    ))
}

pub(super) fn review(terminal: &mut Terminal, argument: &str) -> Result<()> {
    ensure!(terminal.player.game().plies() > 0, "No move has been played yet.");
    let path = (!argument.is_empty()).then(|| {
        let path = typed_path(unquoted(argument));
        if path.extension().is_some() { path } else { path.with_extension("html") }
    });
    let page = path.as_deref().map(Page::begin).transpose()?;
    // A player of its own leaves the game, its clocks and its level alone.
    let mut player = Player::new()?;
    for name in ["hash", "threads", "tables"] {
        player.set_option(name, &terminal.player.option(name)?)?;
    }
    let depth = Some(terminal.player.variant().spec().review.depth);
    let runners_up = if page.is_some() { RUNNERS_UP } else { 0 };
    let effort = Effort { depth, time: Some(REVIEW_TIME), runners_up };
    say("negaply is going over the game. Ctrl-C shows what it has so far.")?;
    let review = Review::of(terminal.record(), effort, &mut player, &terminal.interrupt(), &|| {})?;
    terminal.current.is_helped |= terminal.mover().is_some();
    say(review::table(&review).join("\n"))?;
    let Some((mut page, path)) = page.zip(path) else { return Ok(()) };
    page.add(1, &review)?;
    page.keep(&Standings::default())?;
    say(format!("Open {} in a browser to step through it.", path.display()))
}
