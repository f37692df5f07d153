//! Where the games of a match begin.

mod generator;
mod list;

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use self::generator::OpeningGenerator;
use super::connection::Stop;
use super::tournament::{ScheduledGame, Tournament};
use crate::game::random::generator;

pub(super) use self::list::Opening;
pub(crate) use self::list::OpeningList;

pub(super) enum Openings {
    /// Shuffled, since files tend to be sorted and a short match would see one corner of them.
    Listed(OpeningList),
    /// With the last opening that was made, and how many there have been.
    Generated { generator: Box<OpeningGenerator>, last: Opening, count: u64 },
}

impl Openings {
    pub(super) fn new(plan: &Tournament, list: Option<OpeningList>) -> Result<Self> {
        Ok(if let Some(mut list) = list {
            list.shuffle(&mut generator(Some(plan.seed)));
            Self::Listed(list)
        } else {
            let generator = Box::new(OpeningGenerator::new(plan.game, plan.goal(), plan.seed)?);
            Self::Generated { generator, last: Opening::default(), count: 0 }
        })
    }

    /// The games must be asked for in the order of their numbers, but any may be left out. Catching
    /// up with a late one takes a while, so `stop` can end it.
    pub(super) fn for_game(&mut self, scheduled: ScheduledGame, stop: Stop) -> Option<Opening> {
        match self {
            Self::Listed(all) => all.get(scheduled.round % all.count()),
            Self::Generated { generator, last, count } => {
                // Those of other shards are made too: the later ones must differ from them.
                while *count <= scheduled.opening && !stop.load(Relaxed) {
                    (last.moves, *count) = (generator.next_opening(), *count + 1);
                }
                (*count > scheduled.opening).then(|| last.clone())
            }
        }
    }
}
