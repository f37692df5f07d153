//! How each player did over all the games of a review.

use indexmap::IndexMap;

use super::judge::Review;
use super::summary::Tally;
use crate::game::Color;

/// By name and unit, as discs and men cannot be added up.
#[derive(Default)]
pub(crate) struct Standings(IndexMap<(String, &'static str), Tally>);

impl Standings {
    /// A player without a name counts as the colour.
    pub(crate) fn add(&mut self, review: &Review) {
        for color in [Color::Black, Color::White] {
            let name = match &*review.record.tags.names[color] {
                "" => color.to_string(),
                name => name.into(),
            };
            *self.0.entry((name, review.unit())).or_default() += review.tally(color);
        }
    }

    /// A header, and then the most accurate player first.
    pub(super) fn rows(&self) -> Vec<[String; 5]> {
        let mut players: Vec<_> = self.0.iter().collect();
        players.sort_by(|a, b| b.1.accuracy().total_cmp(&a.1.accuracy()));
        let rows = players.into_iter().map(|((name, unit), tally)| {
            let loss = format!("{:.2} {unit}", tally.loss / tally.moves.max(1) as f64);
            let accuracy = format!("{:.0}%", tally.accuracy());
            [name.clone(), tally.games.to_string(), accuracy, tally.mistakes.to_string(), loss]
        });
        let header = ["player", "games", "accuracy", "mistakes", "loss a move"].map(String::from);
        std::iter::once(header).chain(rows).collect()
    }

    pub(crate) fn table(&self) -> Vec<String> {
        let line = |[name, games, accuracy, mistakes, loss]: [String; 5]| {
            format!("{games:>5}  {accuracy:>8}  {mistakes:>8}  {loss:>11}  {name}")
        };
        self.rows().into_iter().map(line).collect()
    }
}
