//! The entries of one topic, joined by the moves between them.

use std::collections::{HashMap, HashSet};

use rand::seq::IndexedRandom;

use super::entry::{Entry, Precedence, Topic};
use super::store::Row;
use crate::engine::{Engine, Game, Variant};
use crate::game::random::Random;
use crate::game::{Action, Identity};
use crate::search::Score;

const SHOWN_PLIES: usize = 10;

pub(crate) struct Book {
    pub(super) topic: Topic,
    pub(super) entries: HashMap<Identity, Entry>,
}

/// A move that the book has a score for.
#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) action: Action,
    pub(super) to: Identity,
    /// For its player.
    pub(crate) score: Score,
    /// The entry that the score is from.
    pub(crate) source: Entry,
}

impl Book {
    /// Takes the rows of `topic`, whichever weights made them.
    pub(crate) fn of<'a>(topic: Topic, rows: impl IntoIterator<Item = &'a Row>) -> Self {
        let mut book = Self { topic, entries: HashMap::new() };
        for row in rows.into_iter().filter(|row| row.topic == topic) {
            book.insert(row.identity, row.entry);
        }
        book
    }

    /// A book for each topic that the rows are of.
    pub(crate) fn all_of(rows: &[Row]) -> Vec<Self> {
        let mut topics: Vec<_> =
            rows.iter().map(|row| row.topic).collect::<HashSet<_>>().into_iter().collect();
        topics.sort_by_key(Topic::to_string);
        topics.into_iter().map(|topic| Self::of(topic, rows)).collect()
    }

    pub(crate) fn topic(&self) -> Topic {
        self.topic
    }

    pub(crate) fn positions(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn entry(&self, identity: Identity) -> Option<Entry> {
        self.entries.get(&identity).copied()
    }

    /// The later entry holds, but no estimate takes the place of a proof. Tells whether it did.
    pub(super) fn insert(&mut self, identity: Identity, entry: Entry) -> bool {
        let holds = !self
            .entry(identity)
            .is_some_and(|old| Precedence::ProofOverEstimate.keeps(old, entry));
        if holds {
            self.entries.insert(identity, entry);
        }
        holds
    }

    /// The known moves of a position, best first.
    pub(crate) fn links(&self, game: &dyn Game) -> Vec<Link> {
        let own = self.entry(game.identity());
        let link = |(action, to)| match self.entry(to) {
            Some(source) => Some(Link { action, to, score: source.worth(), source }),
            None => own.filter(|own| own.best == Some(to)).map(|source| Link {
                action,
                to,
                score: source.score,
                source,
            }),
        };
        let mut links: Vec<_> = game.successors().into_iter().filter_map(link).collect();
        links.sort_by_key(|link| (-link.score, own.and_then(|own| own.best) != Some(link.to)));
        links
    }

    /// The start of the book's best play after `action`.
    pub(crate) fn line_after(&self, engine: &dyn Engine, action: &Action) -> Vec<Action> {
        let mut engine = engine.duplicate();
        let line = std::iter::successors(Some(action.clone()), |last| {
            engine.game_mut().play(None, std::slice::from_ref(last)).ok()?;
            self.links(engine.game()).into_iter().next().map(|link| link.action)
        });
        line.skip(1).take(SHOWN_PLIES).collect()
    }

    /// One of the moves that are about as good as the best. Moves that are the same but for a
    /// symmetry share one chance.
    pub(crate) fn pick(&self, game: &dyn Game, random: &mut Random) -> Option<Action> {
        let own =
            self.entry(game.identity()).filter(|own| own.best.is_some() && game.is_fresh())?;
        let mut links = self.links(game);
        links.retain(|link| link.source.exact || !own.exact || Some(link.to) == own.best);
        let least = links.first()?.score.max(own.score) - if own.exact { 0 } else { self.margin() };
        links.retain(|link| link.score >= least);
        let chance = |link: &Link| 1.0 / links.iter().filter(|it| it.to == link.to).count() as f64;
        links.choose_weighted(random, chance).ok().map(|link| link.action.clone())
    }

    /// How many moves of a position lead to no entry.
    pub(super) fn untried(&self, game: &dyn Game) -> usize {
        game.successors().iter().filter(|(_, to)| !self.entries.contains_key(to)).count()
    }

    /// By how much two moves may differ and still be about equal.
    pub(super) fn margin(&self) -> i32 {
        match self.topic.variant {
            Variant::Othello => 50,
            Variant::Checkers => 5,
            Variant::International => 3,
        }
    }

    /// Gives each position that is no leaf the score of its best link, and returns what changed.
    pub(crate) fn back_up(&mut self) -> Vec<Row> {
        let mut engine = self.topic.engine();
        let (game, mut visited, mut changed) = (engine.game_mut(), HashSet::new(), Vec::new());
        let mut pending: Vec<_> = self.entries.keys().map(|&identity| (identity, false)).collect();
        pending.sort_unstable();
        // A walk with a stack of its own, since a book's lines may be of any length.
        while let Some((identity, is_return)) = pending.pop() {
            let Some(old) = self.entry(identity).filter(|old| old.best.is_some() && !old.exact)
            else {
                continue;
            };
            if !(is_return || visited.insert(identity)) || !game.take_identity(identity) {
                continue;
            }
            let links = self.links(game);
            if !is_return {
                pending.push((identity, true));
                pending.extend(links.iter().map(|link| (link.to, false)));
            } else if let Some(best) = links.first() {
                // Moves that were never tried may avoid a loss, so this stays an estimate.
                let entry = Entry { score: best.score.as_guess(), best: Some(best.to), ..old };
                if entry != old {
                    self.entries.insert(identity, entry);
                    changed.push(self.row(identity, entry));
                }
            }
        }
        changed
    }

    pub(super) fn row(&self, identity: Identity, entry: Entry) -> Row {
        Row { topic: self.topic, identity, entry }
    }
}
