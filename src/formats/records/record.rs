//! A legal game, and what its file says about it.

use std::fmt;

use super::notes::Annotations;
use crate::engine::{Game, Status, Variant};
use crate::game::{Action, ByColor, Color, Outcome, Reason, Setup};

pub(crate) struct GameRecord {
    /// It stands at the game's last move.
    pub(crate) game: Box<dyn Game>,
    pub(crate) tags: Tags,
}

/// What is not known is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tags {
    pub(crate) names: ByColor<String>,
    pub(crate) event: String,
    pub(crate) site: String,
    pub(crate) round: String,
    /// As `2026.12.31` where it was read as a date, and else as it was written.
    pub(crate) date: String,
    /// It counts only for a game that stops before its end.
    pub(crate) result: Option<Decision>,
    pub(crate) written_result: Option<WrittenResult>,
    /// Any further tags of PGN or PDN, which only those can hold.
    pub(crate) others: Vec<(String, String)>,
    pub(crate) annotations: Annotations,
    /// What the reader left out or had to assume, for the user.
    pub(crate) remarks: Vec<String>,
}

/// A result such as `4-6` or `1+ - 1-`, which says more than who won.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WrittenResult {
    pub(super) text: String,
    pub(super) decision: Option<Decision>,
    /// The position that it is the result of.
    pub(super) end: Setup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Win(Color),
    Draw,
}

impl Decision {
    pub(crate) fn of(winner: Option<Color>) -> Self {
        winner.map_or(Self::Draw, Self::Win)
    }

    /// From the lead of `color` in discs or points.
    pub(super) fn by_lead(color: Color, lead: f64) -> Self {
        Self::of((lead != 0.0).then_some(if lead > 0.0 { color } else { !color }))
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Win(color) => write!(f, "{color} wins"),
            Self::Draw => f.write_str("draw"),
        }
    }
}

pub(crate) fn today() -> String {
    jiff::ZonedDateTime::now().strftime(DATE_FORMAT).to_string()
}

pub(super) const DATE_FORMAT: &str = "%Y.%m.%d";

/// A tag's value on one line. A lone question mark stands for none.
pub(super) fn tidy(value: &str) -> String {
    let value = value.trim();
    let is_unknown = matches!(value, "?" | "????.??.??");
    if is_unknown { String::new() } else { value.replace(char::is_control, " ") }
}

impl Clone for GameRecord {
    fn clone(&self) -> Self {
        Self { game: self.game.duplicate(), tags: self.tags.clone() }
    }
}

/// For the report of a failed property test.
#[cfg(test)]
impl fmt::Debug for GameRecord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (self.game.title(), self.game.custom_start(), self.plies(), &self.tags).fmt(f)
    }
}

impl GameRecord {
    pub(crate) fn variant(&self) -> Variant {
        self.game.variant()
    }

    /// The rules outrank the tags, unless they only offer a draw that need not have been claimed.
    pub(crate) fn decision(&self) -> Option<Decision> {
        match self.game.status() {
            Status::Over(Outcome { winner, reason: Reason::Discs(_) | Reason::NoMove(_) }) => {
                Some(Decision::of(winner))
            }
            Status::Over(_) => self.tags.result.or(Some(Decision::Draw)),
            Status::ToMove { .. } => self.tags.result,
        }
    }

    /// The file's own result, while the game still ends as it did there.
    pub(super) fn written_result(&self) -> Option<&str> {
        let WrittenResult { text, decision, end } = self.tags.written_result.as_ref()?;
        (*decision == self.decision() && *end == self.game.position()).then_some(text)
    }

    pub(crate) fn plies(&self) -> Vec<(Color, Action)> {
        self.game.movers().into_iter().zip(self.game.history()).collect()
    }

    /// For formats that leave passes out. One at the very end stays, as no move would imply it.
    pub(super) fn plies_without_passes(&self) -> Vec<(Color, Action)> {
        let mut plies = self.plies();
        let last = plies.pop();
        plies.retain(|(_, action)| *action != Action::Pass);
        plies.extend(last);
        plies
    }
}
