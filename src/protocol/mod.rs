//! Talking to a controller over stdin and stdout.
//!
//! The calling thread runs the commands, searches included, one after another. A reader thread
//! queues the lines meanwhile, and a search asks the [`inbox::Inbox`] whether one of them ends it.

mod inbox;
mod lines;
mod native;
mod output;

use std::io;

use crate::player::Player;

/// Serves `player` until `quit`, the end of input, or until nobody reads the replies.
pub(crate) fn serve(player: Player) -> io::Result<()> {
    let inbox = inbox::Inbox::open(io::stdin(), native::Triage::default())?;
    output::on_hang_up({
        let inbox = inbox.clone();
        move || inbox.abandon()
    })?;
    native::serve(player, &inbox)
}
