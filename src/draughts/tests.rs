//! The draw counts, and round trips of the notation. `tests/program/rules.rs` checks the moves.

use proptest::prelude::*;

use super::rules::Rules;
use super::{Board, Checkers, International};
use crate::game::testing::{assert_round_trips, reachable, seeded};
use crate::game::{Action, ByColor, Color, GameState, Goal, Notation, Position};
use crate::platform::cpu::Portable;

fn record<R: Rules>(fen: &str) -> GameState<Board<R>> {
    GameState::new(Board::read(fen).unwrap(), Goal::Win)
}

/// Plays on without a capture or a repetition, and counts the plies until the game is drawn.
fn plies_to_draw<R: Rules>(mut record: GameState<Board<R>>) -> usize {
    let start = record.line().len();
    while record.outcome().is_none() {
        let now = *record.position();
        let calm = now.moves().into_iter().find(|&mv| {
            let next = now.after(Portable, mv);
            now.origin(mv) & now.kings != 0
                && next.capturers() == 0
                && !record.line().contains(&next)
        });
        record.play(None, &[now.spell(calm.unwrap())]).unwrap();
    }
    record.line().len() - start
}

#[test]
fn move_counts_draw() {
    assert_eq!(plies_to_draw(record::<Checkers>("B:WK30,K31:BK2,K3")), 80);
    assert_eq!(plies_to_draw(record::<International>("W:WK48,K49:BK2,K4")), 50);
    assert_eq!(plies_to_draw(record::<International>("W:WK48,36,45:BK2")), 32);
    assert_eq!(plies_to_draw(record::<International>("W:WK48,45:BK2")), 10);
}

#[test]
fn a_man_restarts_the_count_except_against_a_lone_king() {
    for (fen, plies) in [("W:WK48,K49,31:BK2,K4", 50), ("W:WK48,31:BK2", 9)] {
        let mut record = record::<International>(fen);
        record.play(None, &Action::read_all("31-26").unwrap()).unwrap();
        assert_eq!(plies_to_draw(record), plies, "{fen}");
    }
}

/// Any arrangement that can be set up, with far more kings and captures than games have.
fn arbitrary<R: Rules>() -> impl Strategy<Value = Board<R>> {
    any::<([u64; 5], bool)>().prop_map(|([a, b, c, d, e], black_moves)| {
        let occupied = R::GEOMETRY.all & a & (b | c);
        let pieces = ByColor { black: occupied & d, white: occupied & !d };
        let crowned = pieces.black & R::GEOMETRY.crowning_row(Color::Black)
            | pieces.white & R::GEOMETRY.crowning_row(Color::White);
        let turn = if black_moves { Color::Black } else { Color::White };
        Board::new(pieces, occupied & e | crowned, turn)
    })
}

fn assert_consistent<R: Rules>(board: &Board<R>) {
    assert_round_trips(board);
    assert_eq!(board.count_moves(Portable, &mut Vec::new()), board.moves().len());
    assert_eq!(board.capturers() != 0 || board.can_step(), !board.moves().is_empty());
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn checkers_round_trips(board in prop_oneof![reachable(80), arbitrary::<Checkers>()]) {
        assert_consistent(&board);
    }

    #[test]
    fn international_round_trips(board in prop_oneof![reachable(120), arbitrary::<International>()]) {
        assert_consistent(&board);
    }

    #[test]
    fn no_fen_panics(text in "[WB]:W[0-9K,é. -]{0,12}:B[0-9K,: -]{0,12}") {
        if let Ok(board) = Board::<International>::read(&text) {
            assert_consistent(&board);
        }
    }
}
