//! The native protocol, a superset of GTP 2. `protocol.md` is its manual.

#![expect(
    clippy::needless_pass_by_value,
    clippy::unnecessary_wraps,
    reason = "every command has the signature that the table asks for"
)]

mod call;
mod commands;
mod framing;
mod games;
mod gogui;
mod gtp;
mod searches;
mod settings;

use std::io;

use anyhow::anyhow;

use self::call::{Call, Reply};
pub(super) use self::framing::Triage;
use self::framing::{Request, failure, success};
use super::inbox::Inbox;
use super::lines::MAX_LINE;
use super::output::send;
use crate::player::Player;

pub(super) fn serve(mut player: Player, inbox: &Inbox) -> io::Result<()> {
    while let Some((ticket, line)) = inbox.next() {
        let request @ Request { id, name, arguments } = Request::of(&line.text);
        // GoGui's interrupt has done its work on arrival, and like any comment gets no reply.
        if request.is_empty() {
            continue;
        }
        let reply = if line.is_cut {
            Err(anyhow!("the line is longer than {MAX_LINE} bytes"))
        } else {
            commands::run(name, Call { player: &mut player, arguments, id, inbox, ticket })
        };
        match reply {
            Ok(Reply::Text(text)) => send(&success(id, &text))?,
            Ok(Reply::Streamed(written)) => written?,
            Ok(Reply::Farewell) => return send(&success(id, "")),
            Err(cause) => send(&failure(id, &cause.to_string()))?,
        }
        player.ponder(&|| inbox.is_followed(ticket));
    }
    Ok(())
}
