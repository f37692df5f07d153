//! Searching many games at once, each with a player to itself, and taking the results in order.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use crate::platform::threads::pool;
use crate::player::Player;

/// So many jobs for each thread may be under way or wait for their turn. One slow job then holds up
/// no thread, while memory stays bounded.
const BACKLOG: usize = 32;

pub(super) fn player(threads: usize, hash: u32) -> Result<Player> {
    let mut player = Player::new()?;
    player.set_option("hash", &hash.to_string())?;
    player.set_option("threads", &threads.to_string())?;
    // Without a seed, each new game would ask the system for one.
    player.set_option("seed", "0")?;
    Ok(player)
}

/// Has `work` done on each job that `next` gives, and hands the results to `take` in that order.
pub(super) fn in_order<J: Send, R: Send>(
    players: Vec<Player>,
    mut next: impl FnMut() -> Result<Option<J>>,
    work: impl Fn(&mut Player, J) -> Result<R> + Sync,
    mut take: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let (threads, work) = (players.len(), &work);
    let players = &players.into_iter().map(Mutex::new).collect::<Vec<_>>();
    // After a failure, the jobs that still wait are not worth doing.
    let is_over = &AtomicBool::new(false);
    pool(threads)?.in_place_scope_fifo(|scope| {
        let mut pending = VecDeque::<Receiver<Result<R>>>::new();
        let mut run = || {
            let unread = loop {
                let job = match next() {
                    Ok(Some(job)) => job,
                    end => break end,
                };
                let (sender, receiver) = mpsc::sync_channel(1);
                scope.spawn_fifo(move |_| {
                    let own = &players[rayon::current_thread_index().unwrap_or(0)];
                    if !is_over.load(Relaxed) {
                        _ = sender.send(work(
                            &mut own.lock().unwrap_or_else(PoisonError::into_inner),
                            job,
                        ));
                    }
                });
                pending.push_back(receiver);
                if pending.len() >= BACKLOG * threads {
                    pending.pop_front().map_or(Ok(()), |first| take(awaited(&first)?))?;
                }
            };
            pending.drain(..).try_for_each(|result| take(awaited(&result)?))?;
            unread.map(drop)
        };
        run().inspect_err(|_| is_over.store(true, Relaxed))
    })
}

fn awaited<R>(result: &Receiver<Result<R>>) -> Result<R> {
    result.recv().context("a search failed")?
}
