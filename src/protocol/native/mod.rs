//! The native protocol, a superset of GTP 2. `protocol.md` is its manual.

mod call;
mod commands;
mod files;
mod framing;
mod games;
mod gogui;
mod gtp;
mod searches;
mod settings;

use std::io;

use self::call::{Call, Reply};
pub(super) use self::framing::Triage;
use self::framing::{Request, failure, success};
use super::inbox::Inbox;
use super::output::send;
use crate::player::Player;

pub(super) fn serve(mut player: Player, inbox: &Inbox) -> io::Result<()> {
    while let Some((ticket, line)) = inbox.next() {
        let request @ Request { id, name, arguments } = Request::of(&line.text);
        // GoGui's interrupt has done its work on arrival, and like any comment gets no reply.
        if request.is_empty() {
            continue;
        }
        let call = Call { player: &mut player, arguments, id, inbox, ticket };
        let reply = line.whole().and_then(|_| commands::run(name, call));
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
