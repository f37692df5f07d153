//! Hub's positions and moves.

use super::cells::Layout;
use crate::engine::Variant;
use crate::game::{Action, ByColor};
use crate::platform::text::joined;

fn layout(variant: Variant) -> Layout {
    // Hub has no checkers. pydraughts turns that board round and swaps the colours, so that `W`
    // moves first and from the last cells, as on 10x10. Its moves keep the standard numbers.
    let is_reversed = variant == Variant::Checkers;
    let (black, white) = if is_reversed { ('W', 'B') } else { ('B', 'W') };
    Layout {
        letters: ByColor { black, white },
        squares: variant.board_size().pow(2) / 2,
        is_reversed,
    }
}

/// The game, which the length tells, and the position as a FEN.
pub(crate) fn read_position(text: &str) -> Option<(Variant, String)> {
    let games = [Variant::International, Variant::Checkers];
    games.into_iter().find_map(|variant| Some((variant, layout(variant).read(text)?)))
}

pub(crate) fn write_position(variant: Variant, fen: &str) -> String {
    layout(variant).write(fen)
}

/// A move that was read in the usual way, as Hub means it: a capture is its two ends, and then its
/// victims in any order.
pub(crate) fn reinterpret(action: Action) -> Action {
    let Action::Travel { mut route, .. } = action else { return action };
    let victims = route.split_off(route.len().min(2));
    Action::Travel { route, victims }
}

pub(crate) fn spell(action: &Action) -> String {
    match action {
        Action::Travel { route, victims } if !victims.is_empty() => {
            joined(route.first().into_iter().chain(route.last()).chain(victims), "x")
        }
        _ => action.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checkers_is_turned_round_and_changes_colours() {
        let read = read_position("WeeeeeeeeebbeeeeeebbeeeweeeeeeeeB");
        assert_eq!(read, Some((Variant::Checkers, "B:WK1,14,15,22,23:B10".into())));
    }

    #[test]
    fn a_wrong_length_or_letter_is_no_position() {
        let empty = "e".repeat(49);
        assert_eq!(read_position(&format!("BW{empty}")).unwrap().1, "B:WK1:B");
        for start in ["", "B", "Bx", "BE", "be", "Bww", "Bé"] {
            assert_eq!(read_position(&format!("{start}{empty}")), None, "{start}");
        }
    }
}
