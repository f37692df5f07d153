//! Hub's positions and moves.

use super::cells::Layout;
use crate::engine::Variant;
use crate::game::{Action, ByColor, Goal, Setup};
use crate::platform::text::joined;

/// Each value of the parameter `variant`. Those for playing to win on 10x10 come first.
pub(crate) fn variants() -> Vec<(&'static str, Variant, Goal)> {
    let of = |game: Variant| game.spec().hub_variants.iter().map(move |it| (it.0, game, it.1));
    let mut all: Vec<_> = Variant::ALL.into_iter().flat_map(of).collect();
    all.sort_by_key(|&(_, game, goal)| (goal == Goal::Lose, game.board_size() != 10));
    all
}

fn layout(variant: Variant) -> Layout {
    let (board_size, is_reversed) = (variant.board_size(), variant.spec().hub_is_reversed);
    let (black, white) = if is_reversed { ('W', 'B') } else { ('B', 'W') };
    Layout { letters: ByColor { black, white }, squares: board_size.pow(2) / 2, is_reversed }
}

/// The position and its game, which is the `current` one unless the length tells otherwise.
pub(crate) fn read_position(text: &str, current: Variant) -> Option<(Variant, Setup)> {
    let mut games = std::iter::once(current).chain(variants().into_iter().map(|it| it.1));
    games.find_map(|game| Some((game, layout(game).read(text)?)))
}

pub(crate) fn write_position(variant: Variant, position: Setup) -> String {
    layout(variant).write(position)
}

/// A move that was read in the usual way, as Hub means it: a capture is its two ends, and then its
/// victims in any order.
pub(crate) fn reinterpret(action: Action) -> Action {
    let Action::Travel { mut route, .. } = action else { return action };
    let victims = route.split_off(route.len().min(2));
    Action::travel(route, victims)
}

pub(crate) fn spell(action: &Action) -> String {
    let Action::Travel { route, victims, .. } = action else { return action.to_string() };
    let squares = route.first().into_iter().chain(route.last()).chain(victims);
    joined(squares, if victims.is_empty() { "-" } else { "x" })
}

/// The same move on 8x8 with the rows counted from the other end, as pydraughts 0.6 has them.
pub(crate) fn with_rows_reversed(action: &Action) -> Action {
    let Action::Travel { route, victims, .. } = action else { return action.clone() };
    let reversed = |&square: &u8| {
        if (1..=32).contains(&square) { ((square - 1) ^ 0b11100) + 1 } else { square }
    };
    Action::travel(route.iter().map(reversed).collect(), victims.iter().map(reversed).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        let (game, position) = read_position(text, Variant::International)?;
        Some(format!("{game} {}", game.write_position(position)))
    }

    #[test]
    fn checkers_is_turned_round_and_changes_colours() {
        let position = read("WeeeeeeeeebbeeeeeebbeeeweeeeeeeeB");
        assert_eq!(position.unwrap(), "checkers B:WK1,14,15,22,23:B10");
    }

    #[test]
    fn a_wrong_length_or_letter_is_no_position() {
        let empty = "e".repeat(49);
        assert_eq!(read(&format!("BW{empty}")).unwrap(), "international B:WK1:B");
        for start in ["", "B", "Bx", "BE", "be", "Bww", "Bé"] {
            assert_eq!(read(&format!("{start}{empty}")), None, "{start}");
        }
    }
}
