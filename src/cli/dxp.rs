//! `negaply dxp`: games against another program over TCP.

use std::net::{TcpListener, TcpStream};

use anyhow::{Context, Result};
use clap::value_parser;
use serde_json::json;

use super::progress::print_either;
use super::setup::PlayerFlags;
use crate::engine::Variant;
use crate::formats::dxp::{MAX_COUNT, Minutes, full_address};
use crate::game::Goal;
use crate::platform::text::joined;
use crate::protocol::dxp::{self, Challenge, Finished};

/// Play international draughts against another program over TCP, by the DXP protocol
///
/// It waits for one connection on this machine and accepts the games that are asked for, unless the
/// flags say otherwise. An ADDRESS is HOST:PORT, a port of 127.0.0.1, or a host with port 27531.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Wait for the other program here
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    listen: String,
    /// Connect to the other program, instead of waiting for it
    #[arg(long, value_name = "ADDRESS", conflicts_with = "listen")]
    connect: Option<String>,
    /// Be the initiator: ask for this many games, with White first and then in turns
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Each side's minutes for the moves of a game; 0 leaves this program its own limits, and
    /// gives the other one minute
    #[arg(long, value_name = "N", default_value = "5", requires = "games")]
    minutes: Minutes,
    /// The moves after which a game ends; 0 is no limit
    #[arg(long, value_name = "N", default_value_t = 75, requires = "games", value_parser = count())]
    moves: u16,
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub(super) setup: PlayerFlags,
}

const EXAMPLES: &str = "Examples:
  negaply dxp --threads 2
  negaply dxp --connect 27531 --games 2 --minutes 1";

fn count() -> impl clap::builder::TypedValueParser {
    value_parser!(u16).range(..=i64::from(MAX_COUNT))
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { minutes, moves, json, .. } = *arguments;
    let player = arguments.setup.player(Variant::International, Goal::Win)?;
    let challenge = arguments.games.map(|games| Challenge { games, minutes, moves });
    dxp::serve(player, open(arguments)?, challenge, &mut |game| report(&game, json))
}

fn open(Arguments { listen, connect, json, .. }: &Arguments) -> Result<TcpStream> {
    if let Some(address) = connect.as_deref().map(full_address) {
        return TcpStream::connect(&address)
            .with_context(|| format!("cannot connect to {address}"));
    }
    let address = full_address(listen);
    let listener =
        TcpListener::bind(&address).with_context(|| format!("cannot listen on {address}"))?;
    let address = listener.local_addr()?;
    print_either(*json, &json!({ "listening": address }), format!("listening on {address}"))?;
    Ok(listener.accept()?.0)
}

fn report(Finished { number, opponent, color, claim, moves }: &Finished, json: bool) -> Result<()> {
    let result = format!("{claim:?}").to_ascii_lowercase();
    let plies = moves.len();
    let text = format!("game {number} as {color} against {opponent}: {result} after {plies} plies");
    let (color, moves) = (color.to_string(), joined(moves, " "));
    let object = json!({ "game": number, "opponent": opponent, "color": color, "result": result, "moves": moves });
    print_either(json, &object, text)
}
