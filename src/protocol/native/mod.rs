//! The native protocol, a superset of GTP 2. `protocol.md` is its manual.

mod commands;
mod framing;
mod games;
mod gtp;
mod searches;

use std::io;
use std::sync::Arc;

#[cfg(test)]
pub(super) use self::commands::COMMANDS;
pub(super) use self::framing::classifier;
use self::framing::{GtpLine, Reply};
use super::inbox::Inbox;
use super::session::{Controller, Session};
use crate::player::Player;

pub(super) fn serve(player: Player, inbox: Arc<Inbox>) -> io::Result<()> {
    let mut gtp = Session { player, controller: Controller::new(inbox), state: Reply::default() };
    while let Some(line) = gtp.controller.next() {
        let request @ GtpLine { id, name, arguments } = GtpLine::of(&line.text);
        // GoGui's interrupt has done its work on arrival, and like any comment gets no reply.
        if request.is_empty() {
            continue;
        }
        gtp.state = Reply { id: id.into(), is_sent: false };
        let outcome = line.whole().and_then(|_| commands::run(&mut gtp, name, arguments));
        gtp.conclude(outcome);
        gtp.player.ponder(&|| gtp.controller.is_followed());
    }
    gtp.controller.finish()
}
