//! The XBoard protocol, as Edax uses it for Othello.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};

use super::arguments::{first_word, number};
use super::command::{Command, command};
use super::dialect::{NAME, VERSION};
use super::inbox::{Inbox, Priority};
use super::othello::{self, read_move, set_move_time};
use super::session::{Adapter, Effect, Session, explained};
use crate::engine::{Analysis, Status};
use crate::formats::rows;
use crate::game::{Action, Color};
use crate::platform::text::{joined, quoted, shortened};
use crate::player::{Player, TimeControl, read_duration};
use crate::search::{Limits, MAX_DEPTH};

const FEATURES: &str = "variants=\"reversi\" setboard=1 usermove=1 playother=1 ping=1 memory=1 \
                        smp=1 analyze=0 colors=0 draw=0 sigint=0 sigterm=0 done=1";

/// In XBoard White moves first, so a new game has the colours of the start swapped.
const WHITE_FIRST: &str = "8/8/8/3Pp3/3pP3/8/8/8 w";

#[derive(Default)]
pub(super) struct XBoard {
    /// The side that the engine moves for unasked. It starts without one, since othellotk sends no
    /// `new`, and `go` after its first move.
    side: Option<Color>,
    /// The depth that `sd` has set.
    caps: Limits,
    shows_thinking: bool,
}

pub(super) fn serve(mut player: Player, inbox: Arc<Inbox>) -> io::Result<()> {
    othello::new_game(&mut player);
    Session::serve(player, inbox, XBoard::default())
}

impl Adapter for XBoard {
    const COMMANDS: &[Command<Session<Self>>] = &[
        command("protover", |xboard, _| {
            xboard.reply(format!("feature myname=\"{NAME} {VERSION}\" {FEATURES}"))
        }),
        command("variant", variant),
        command("new", new_game),
        command("setboard", |xboard, fen| Ok(xboard.player.set_up(rows::read(fen)?)?)),
        command("usermove", user_move),
        command("go", go),
        command("playother", |xboard, _| take_side(xboard, Some(!xboard.player.game().turn()))),
        command("force|result", |xboard, _| take_side(xboard, None)),
        command("?", Session::accept),
        command("undo", |xboard, _| xboard.player.change_game(|game| game.undo(1))),
        command("remove", |xboard, _| xboard.player.change_game(|game| game.undo(2))),
        command("hint", hint),
        command("level", level),
        command("st", |xboard, seconds| set_move_time(&mut xboard.player, seconds)),
        command("sd", |it, n| {
            number(n, 1..=MAX_DEPTH).map(|n| it.state.caps = Limits::to_depth(n))
        }),
        command("time", correct_clock),
        command("post", |xboard, _| show_thinking(xboard, true)),
        command("nopost", |xboard, _| show_thinking(xboard, false)),
        command("hard", |xboard, _| xboard.player.set_option("ponder", "on")),
        command("easy", |xboard, _| xboard.player.set_option("ponder", "off")),
        command("cores", |xboard, count| xboard.player.set_option("threads", count)),
        command("memory", |xboard, size| xboard.player.set_option("hash", size)),
        command("ping", |xboard, number| xboard.reply(format!("pong {number}"))),
        command("xboard|accepted|rejected|otim|random|computer|name|rating", Session::accept),
        command("quit", Session::quit),
    ];

    fn priority(name: &str) -> Priority {
        match name {
            "" => Priority::Ignore,
            "?" => Priority::Interrupt,
            _ => Priority::Queue,
        }
    }

    /// After an illegal move the GUI goes back to the engine's position, so that needs no care.
    fn effect(name: &str, _: &str) -> Effect {
        match name {
            "new" | "setboard" => Effect::SetsPosition,
            "go" | "hint" => Effect::Searches,
            _ => Effect::None,
        }
    }

    fn unknown(xboard: &mut Session<Self>, line: &str) -> Result<()> {
        ensure!(read_move(line).is_ok(), "unknown command");
        user_move(xboard, line)
    }

    fn refuse(xboard: &mut Session<Self>, line: &str, cause: &Error) {
        xboard.controller.say(format!("Error ({}): {}", explained(cause), shortened(line, 200)));
    }
}

/// XBoard does not know the game, so it is told the pieces and the position.
fn variant(xboard: &mut Session<XBoard>, name: &str) -> Result<()> {
    ensure!(name.eq_ignore_ascii_case("reversi"), "the only variant is reversi");
    xboard.reply(format!("setup (P.....p.....) {}", rows::write(xboard.player.game().position())))
}

fn new_game(xboard: &mut Session<XBoard>, _: &str) -> Result<()> {
    othello::new_game(&mut xboard.player);
    xboard.player.set_up(rows::read(WHITE_FIRST)?)?;
    xboard.state.caps = Limits::default();
    take_side(xboard, Some(Color::Black))
}

fn take_side(xboard: &mut Session<XBoard>, side: Option<Color>) -> Result<()> {
    xboard.state.side = side;
    xboard.player.expect_no_reply();
    Ok(())
}

fn user_move(xboard: &mut Session<XBoard>, word: &str) -> Result<()> {
    let play = |action| {
        xboard.controller.allow(Effect::Moves)?;
        othello::play_typed(&mut xboard.player, action, xboard.state.side.is_some())
    };
    if let Err(cause) = read_move(word).and_then(play) {
        let cause = explained(&cause);
        return xboard.reply(format!("Illegal move ({cause}): {}", shortened(word, 40)));
    }
    if xboard.state.side == Some(xboard.player.game().turn()) { go(xboard, "") } else { Ok(()) }
}

fn go(xboard: &mut Session<XBoard>, _: &str) -> Result<()> {
    let Session { player, controller, state } = xboard;
    state.side = Some(player.game().turn());
    let progress = &mut |analysis: &Analysis| {
        if state.shows_thinking {
            controller.say(thinking(analysis));
        }
    };
    let limits = player.limits_with(state.caps, None);
    if let Ok(choice) = player.choose(limits, &|| controller.is_stopped(), progress) {
        player.play_own(&choice)?;
        controller.say(format!("move {}", spell(&choice.action)));
    }
    let Status::Over(outcome) = player.game().status() else { return Ok(()) };
    let result = match outcome.winner {
        Some(Color::White) => "1-0",
        Some(Color::Black) => "0-1",
        None => "1/2-1/2",
    };
    xboard.reply(format!("{result} {{{outcome}}}"))
}

fn hint(xboard: &mut Session<XBoard>, _: &str) -> Result<()> {
    let Session { player, controller, state } = xboard;
    let limits = player.limits_with(state.caps, None);
    let choice = player.choose(limits, &|| controller.is_stopped(), &mut |_| {})?;
    xboard.reply(format!("Hint: {}", spell(&choice.action)))
}

fn level(xboard: &mut Session<XBoard>, arguments: &str) -> Result<()> {
    let (moves, rest) = first_word(arguments);
    let (base, increment) = first_word(rest);
    // A bare number is minutes.
    let time = read_duration(base)? * if base.contains(':') { 1 } else { 60 };
    let control = match (number(moves, 0..=u32::MAX)?, read_duration(increment)?) {
        (0, increment) => TimeControl::PerGame { base: time, increment },
        (moves, Duration::ZERO) => TimeControl::PerPeriod { moves, time },
        _ => bail!("give moves for a period or an increment, not both"),
    };
    xboard.player.set_time_control(control);
    Ok(())
}

/// It may come before `go` has told the engine its side, so it sets both clocks.
fn correct_clock(xboard: &mut Session<XBoard>, text: &str) -> Result<()> {
    let hundredths: i32 =
        text.parse().ok().with_context(|| format!("{} is not a whole number", quoted(text)))?;
    for color in [Color::Black, Color::White] {
        xboard.player.clocks[color].set_left(f64::from(hundredths) / 100.0);
    }
    Ok(())
}

fn show_thinking(xboard: &mut Session<XBoard>, is_wanted: bool) -> Result<()> {
    xboard.state.shows_thinking = is_wanted;
    Ok(())
}

/// The depth, the score and the time in hundredths, the nodes, and the expected play.
fn thinking(Analysis { best, nodes, time, .. }: &Analysis) -> String {
    let (score, time) = (best.score.discs() * 100.0, time.as_millis() / 10);
    format!("{} {score:.0} {time} {nodes} {}", best.depth, joined(&best.pv, " "))
}

fn spell(action: &Action) -> String {
    if *action == Action::Pass { "@@@@".into() } else { format!("P@{action}") }
}
