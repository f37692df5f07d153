//! DXP, by which two programs play international draughts over TCP with nobody between them.
//!
//! The initiator asks for each game, and the follower accepts. Then each moves unasked on its turn.

mod connection;

use std::net::TcpStream;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use self::connection::Connection;
use super::dialect::{NAME, VERSION};
use crate::engine::Status;
use crate::formats::dxp::{Claim, Code, GameRequest, Message, Minutes};
use crate::game::{Action, Color, Outcome};
use crate::platform::text::quoted;
use crate::player::{Player, TimeControl};

/// The games that an initiator asks for.
#[derive(Clone, Copy)]
pub(crate) struct Challenge {
    pub(crate) games: u32,
    pub(crate) minutes: Minutes,
    /// The moves after which a game ends, or 0 for no limit.
    pub(crate) moves: u16,
}

/// A game that has ended.
pub(crate) struct Finished<'a> {
    pub(crate) number: u32,
    pub(crate) opponent: &'a str,
    /// This program's colour, and its result.
    pub(crate) color: Color,
    pub(crate) claim: Claim,
    pub(crate) moves: Vec<Action>,
}

/// Plays as the initiator of `challenge` or, without one, as the follower, until either end wants no
/// further game.
pub(crate) fn serve(
    player: Player,
    stream: TcpStream,
    challenge: Option<Challenge>,
    report: &mut dyn FnMut(Finished) -> Result<()>,
) -> Result<()> {
    let mut peer = Peer {
        own_control: player.time_control(),
        player,
        connection: Connection::open(stream)?,
        challenge,
        report,
        phase: Phase::Idle,
        opponent: String::new(),
        color: Color::White,
        played: 0,
    };
    peer.player.warm_up();
    peer.next_game(false)?;
    while peer.phase != Phase::Closed {
        let Some(text) = peer.connection.receive() else {
            let is_between_games = challenge.is_none() && peer.phase != Phase::Playing;
            let is_over = is_between_games || peer.phase == Phase::Ending { is_last: true };
            ensure!(is_over, "the other program closed the connection too early");
            break;
        };
        peer.handle(&text)?;
        peer.take_turn()?;
        peer.player.ponder(&|| peer.phase != Phase::Playing || peer.connection.has_input());
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    /// A request waits for its answer.
    Asking,
    Playing,
    /// An end waits for its answer.
    Ending {
        is_last: bool,
    },
    Closed,
}

/// This end of the connection.
struct Peer<'a> {
    player: Player,
    /// The time control for a game of zero minutes.
    own_control: TimeControl,
    connection: Connection,
    challenge: Option<Challenge>,
    report: &'a mut dyn FnMut(Finished) -> Result<()>,
    phase: Phase,
    opponent: String,
    color: Color,
    played: u32,
}

impl Peer<'_> {
    fn handle(&mut self, text: &str) -> Result<()> {
        let is_follower = self.challenge.is_none();
        // The other end has left the old game, even if its new one is refused.
        if is_follower && text.starts_with('R') {
            self.phase = Phase::Idle;
        }
        match (Message::read(text), self.phase) {
            (Some(Message::Request(request)), _) if is_follower => self.answer(&request),
            (Some(Message::Accept { name, code }), Phase::Asking) => {
                ensure!(code == Code::Yes, "{} declines the game", quoted(&name));
                (self.opponent, self.phase) = (name, Phase::Playing);
                Ok(())
            }
            (Some(Message::Move { action, .. }), Phase::Playing) => {
                let played = self.player.play(Some(!self.color), &[action]);
                played.or_else(|illegal| self.refuse(text, &illegal.to_string()))
            }
            (Some(Message::Back { number, color }), Phase::Playing) => {
                let code = self.go_back(number, color).map_or(Code::No, |()| Code::Yes);
                self.connection.send(&Message::BackAnswer(code))
            }
            (Some(Message::End { claim, is_last }), Phase::Playing) => {
                let is_last = self.end(claim.mirrored(), is_last)?;
                self.next_game(is_last)
            }
            (Some(Message::End { is_last: theirs, .. }), Phase::Ending { is_last }) => {
                self.next_game(is_last || theirs)
            }
            (Some(Message::End { is_last: true, .. }), _) => self.next_game(true),
            // It was sent before the other end had heard that the game is over.
            (Some(Message::End { .. }), _) | (Some(Message::Move { .. }), Phase::Ending { .. }) => {
                Ok(())
            }
            (Some(_), _) => self.refuse(text, "it comes out of turn"),
            (None, _) => self.refuse(text, "it cannot be read"),
        }
    }

    /// Says why in a chat message, and sends the answer that the other end will be waiting for.
    fn refuse(&mut self, text: &str, why: &str) -> Result<()> {
        let complaint = format!("refused {}: {why}", quoted(text));
        self.connection.send(&Message::Chat(complaint.replace(|c: char| !c.is_ascii(), "?")))?;
        match (text.chars().next(), self.phase) {
            (Some('R'), _) => self.connection.send(&acceptance(Code::No)),
            (Some('B'), _) => self.connection.send(&Message::BackAnswer(Code::No)),
            (Some('M'), Phase::Playing) => self.end(Claim::Unknown, false).map(drop),
            // It still ends the game, and no further end will come.
            (Some('E'), _) => {
                self.handle(&Message::End { claim: Claim::Unknown, is_last: false }.to_string())
            }
            (Some('A'), Phase::Asking) => bail!(complaint),
            _ => Ok(()),
        }
    }

    fn answer(&mut self, request: &GameRequest) -> Result<()> {
        if request.version != GameRequest::VERSION {
            return self.connection.send(&acceptance(Code::Unsupported));
        }
        if let Err(cause) = self.set_up(request, request.follower) {
            return self.refuse("R", &cause.to_string());
        }
        (self.opponent, self.phase) = (request.name.clone(), Phase::Playing);
        self.connection.send(&acceptance(Code::Yes))
    }

    fn set_up(&mut self, request: &GameRequest, color: Color) -> Result<()> {
        let (variant, goal) = (self.player.variant(), self.player.game().goal());
        match request.position {
            Some(position) => self.player.set_game(variant, position, &[])?,
            None => self.player.new_game(variant, goal),
        }
        let time = request.minutes.duration();
        self.player.set_time_control(match request.moves.into() {
            _ if time.is_zero() => self.own_control,
            0 => TimeControl::PerGame { base: time, increment: Duration::ZERO },
            moves => TimeControl::PerPeriod { moves, time },
        });
        self.color = color;
        Ok(())
    }

    /// After a game, or before the first: closes, waits for a request, or makes one.
    fn next_game(&mut self, is_last: bool) -> Result<()> {
        self.phase = if is_last { Phase::Closed } else { Phase::Idle };
        let Some(Challenge { minutes, moves, .. }) = self.challenge.filter(|_| !is_last) else {
            return Ok(());
        };
        let follower = if self.played.is_multiple_of(2) { Color::Black } else { Color::White };
        let (version, name) = (GameRequest::VERSION, own_name());
        let request = GameRequest { version, name, follower, minutes, moves, position: None };
        self.set_up(&request, !follower)?;
        self.phase = Phase::Asking;
        self.connection
            .send(&Message::Request(GameRequest { minutes: minutes.or_one(), ..request }))
    }

    /// Moves, or ends the game, if it is this program's turn.
    fn take_turn(&mut self) -> Result<()> {
        if self.phase != Phase::Playing || self.player.game().turn() != self.color {
            return Ok(());
        }
        if let Some(claim) = self.claim() {
            return self.end(claim, false).map(drop);
        }
        let (limits, stop) = (self.player.limits(), || self.connection.has_input());
        let mut choice = self.player.choose(limits, &stop, &mut |_| {})?;
        // The new message may be the end of the game. If not, the search starts again after it.
        if self.connection.has_input() {
            return Ok(());
        }
        choice.time += self.connection.delay();
        self.player.play_own(&choice)?;
        let seconds = u16::try_from(choice.time.as_secs()).unwrap_or(u16::MAX);
        self.connection.send(&Message::Move { seconds, action: choice.action })
    }

    /// Why the game should end. Draws and the move limit are left to the initiator.
    fn claim(&self) -> Option<Claim> {
        let game = self.player.game();
        match (game.status(), self.challenge) {
            (Status::Over(Outcome { winner: Some(winner), .. }), _) => {
                Some(if winner == self.color { Claim::Win } else { Claim::Loss })
            }
            (Status::Over(_), Some(_)) => Some(Claim::Draw),
            (_, Some(Challenge { moves: moves @ 1.., .. })) => {
                (game.plies() >= 2 * usize::from(moves)).then_some(Claim::Unknown)
            }
            _ => None,
        }
    }

    /// Sends and reports the end of the game, and tells whether it was the last.
    fn end(&mut self, claim: Claim, is_last: bool) -> Result<bool> {
        self.played += 1;
        let is_last = is_last || self.challenge.is_some_and(|wanted| self.played >= wanted.games);
        self.phase = Phase::Ending { is_last };
        let (number, color, moves) = (self.played, self.color, self.player.game().history());
        (self.report)(Finished { number, opponent: &self.opponent, color, claim, moves })?;
        match self.connection.send(&Message::End { claim, is_last }) {
            // A program that wants no further game need not wait for the answer.
            Err(_) if is_last => Ok(true),
            sent => sent.map(|()| is_last),
        }
    }

    fn go_back(&mut self, number: u16, color: Color) -> Result<()> {
        let game = self.player.game();
        // Plies are counted from White's first move, also in a game that Black has begun.
        let now = game.plies();
        let now = now + usize::from((game.turn() == Color::Black) == now.is_multiple_of(2));
        let then = (2 * usize::from(number) + usize::from(color == Color::Black)).checked_sub(2);
        let plies = then.and_then(|then| now.checked_sub(then)).context("there is no such move")?;
        self.player.change_game(|game| game.undo(plies))
    }
}

fn own_name() -> String {
    format!("{NAME} {VERSION}")
}

fn acceptance(code: Code) -> Message {
    Message::Accept { name: own_name(), code }
}
