//! The rules and the notation of both games, on positions built for each point.

use proptest::prelude::*;

use super::rules::Rules;
use super::{Board, Checkers, International};
use crate::game::testing::{assert_perft, assert_round_trips, reachable, seeded};
use crate::game::{Action, ByColor, Color, GameState, Goal, Notation, Position};
use crate::platform::cpu::Portable;
use crate::platform::text::joined;

fn record<R: Rules>(fen: &str) -> GameState<Board<R>> {
    GameState::new(Board::read(fen).unwrap(), Goal::Win)
}

fn legal<R: Rules>(fen: &str) -> String {
    joined(record::<R>(fen).legal(), " ")
}

/// The position after `moves`, or the objection to them.
fn after<R: Rules>(fen: &str, moves: &str) -> String {
    let mut record = record::<R>(fen);
    match record.play(None, &Action::read_all(moves).unwrap()) {
        Ok(()) => record.position().to_string(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn perft_from_the_start() {
    let checkers = [7, 49, 302, 1469, 7361, 36_768, 179_740, 845_931, 3_963_680, 18_391_564];
    assert_perft(&Board::<Checkers>::START, &checkers);
    let international = [9, 81, 658, 4265, 27_117, 167_140, 1_049_442, 6_483_961];
    assert_perft(&Board::<International>::START, &international);
}

#[test]
fn perft_with_flying_kings() {
    let crowning = Board::<International>::read("W:W6-10:B41-45").unwrap();
    assert_perft(&crowning, &[9, 81, 795, 7578, 86_351, 936_311, 11_448_262]);
    let all_kings = Board::<International>::read("W:WK31-50:BK1-20").unwrap();
    assert_perft(&all_kings, &[17, 79, 352, 1399, 7062, 37_589, 217_575, 1_333_217]);
}

#[test]
fn checkers_captures() {
    assert_eq!(legal::<Checkers>("W:W18:B22"), "18-14 18-15", "men do not capture backwards");
    assert_eq!(legal::<Checkers>("W:W22:B10,17,18"), "22x6 22x13", "the choice is free");
    assert_eq!(after::<Checkers>("W:W11:B6,7", "11x2"), "B:WK2:B6", "crowning ends the move");
    assert_eq!(legal::<Checkers>("W:WK26:B14,15,22,23"), "26x26", "two routes, one move");
    assert_eq!(after::<Checkers>("W:WK26:B14,15,22,23", "26x19x10x17x26"), "B:WK26:B");
}

#[test]
fn international_captures() {
    assert_eq!(legal::<International>("W:W28:B33"), "28x39", "men capture backwards");
    assert_eq!(legal::<International>("W:W33:B19,K28,29"), "33x13", "the most pieces");
    assert_eq!(after::<International>("W:W14:B8,9", "14x12"), "B:W12:B", "no crown in passing");
    assert_eq!(legal::<International>("W:WK46:B23"), "46x5 46x10 46x14 46x19");
    assert_eq!(legal::<International>("W:WK46:B37,32"), "46-41", "two in a row are safe");
}

#[test]
fn an_ambiguous_capture_is_spelled_in_full() {
    let fen = "W:W26:B14,15,22,23";
    assert_eq!(legal::<Checkers>(fen), "26x17x10 26x19x10");
    assert_eq!(after::<Checkers>(fen, "26-17-10"), "B:W10:B15,23");
    assert_eq!(after::<Checkers>(fen, "26x10"), "ambiguous capture: write 26x19x10 or 26x17x10");

    let round_trip = "W:WK18:B6,7,14,15,22";
    assert_eq!(legal::<Checkers>(round_trip), "18x11x2x9x18x25 18x25");
    assert_eq!(after::<Checkers>(round_trip, "18x25"), "B:WK25:B6,7,14,15");
}

#[test]
fn an_illegal_move_is_explained() {
    for (fen, mv, cause) in [
        ("B:W21-32:B1-12", "22-18", "the piece on 22 is white, and it is black's turn"),
        ("B:W21-32:B1-12", "13-17", "no piece on 13"),
        ("B:W21-32:B1-12", "11-18", "cannot move there; legal moves: 9-13 9-14 10-14"),
        ("B:W21-32:B1-12", "33-28", "no square 33"),
        ("B:W21-32:B1-12", "9-13-17", "cannot move there"),
        ("B:W21-32:B1-12", "f5", "numbered squares"),
        ("W:W26:B14,22", "26x17", "must be completed; legal moves: 26x10"),
        ("W:W:B1", "pass", "the game is over: black wins (white has no move)"),
    ] {
        let error = after::<Checkers>(fen, mv);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn fen_is_read_as_people_paste_it() {
    for text in [
        "W:B1-3:W22,K21",
        " w : w k21 , 22 : b 3,1,2 . ",
        "\"W:WK21,22:B01,02,03\"",
        "[FEN \"W:WK21,22:B1-3.\"]",
        "W:WK21,22,:B1,2,3:H0:F1",
    ] {
        assert_eq!(Board::<Checkers>::read(text).unwrap().to_string(), "W:WK21,22:B1,2,3");
    }
}

#[test]
fn a_bad_fen_is_explained() {
    for (text, cause) in [
        ("W", "each side once"),
        ("W:W21:W22", "each side once"),
        ("W:W21:B21", "21 is listed twice"),
        ("W:WK21-99999999999:B1", "no square 33"),
        ("W:W25-21:B1", "runs backwards"),
        ("W:W4:B1", "white man on 4"),
        ("W:W21:B1;2", "cannot read ';2'"),
    ] {
        let error = Board::<Checkers>::read(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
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

#[test]
fn the_third_repetition_is_a_claim() {
    let mut record = record::<Checkers>("B:WK32:BK1");
    let round = Action::read_all("1-5 32-28 5-1 28-32").unwrap();
    record.play(None, &round).unwrap();
    assert_eq!(record.outcome(), None);
    record.play(None, &round).unwrap();
    assert_eq!(record.outcome().unwrap().to_string(), "draw (third repetition)");
    record.play(None, &Action::read_all("1-6").unwrap()).unwrap();
    assert_eq!(record.outcome(), None);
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
