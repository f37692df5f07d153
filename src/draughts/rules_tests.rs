//! Rules that perft cannot show, and one that no game of the catalogue has.

use super::geometry::Geometry;
use super::rules::{KingRange, Precedence, RuleSet, Rules};
use super::{Board, Checkers, Frisian, Russian};
use crate::game::{
    Action, GameState, Goal, Notation, Packing, Position, Reason, counted_plies, perft,
};
use crate::platform::cpu::Portable;

fn after<R: Rules>(fen: &str, moves: &str) -> GameState<Board<R>> {
    let mut game = GameState::new(Board::read(fen).unwrap(), Goal::Win);
    game.play(None, &Action::read_all(moves).unwrap()).unwrap();
    game
}

#[test]
fn with_few_pieces_only_a_change_of_material_restarts_the_count() {
    let mut game = GameState::new(Board::<Russian>::read("W:WK29,9:BK3,12").unwrap(), Goal::Win);
    game.play(None, &Action::read_all("9-5 12-16").unwrap()).unwrap();
    assert_eq!(
        (game.position().draw_limit(Goal::Win), counted_plies(game.line(), Goal::Win)),
        (Some(60), 2)
    );
    game.play(None, &Action::read_all("5-1").unwrap()).unwrap();
    assert_eq!(counted_plies(game.line(), Goal::Win), 0);
}

#[test]
fn a_lone_king_that_holds_the_long_diagonal_draws_in_five_moves() {
    let moves = "c1-d2 h8-g7 d2-e1 g7-f6 e1-f2 f6-e5 f2-g1 e5-h8 g1-f2";
    let fen = "W:WKc1,a3,h4:BKh8";
    assert_eq!(after::<Russian>(fen, moves).outcome(), None);
    let reason = after::<Russian>(fen, &format!("{moves} h8-a1")).outcome().map(|it| it.reason);
    assert_eq!(reason, Some(Reason::MoveCount { plies: 10 }));
}

#[test]
fn a_frisian_kings_moves_are_part_of_the_position() {
    let board = *after::<Frisian>("W:W36,K46:BK1,15", "46-41 1-7 41-47 7-1 47-42").position();
    assert_eq!(board.to_string(), "B:W36,K42:BK1,15:+21+342");
    assert_eq!(Board::read("B:W36,K42:BK1,15:H5:F3:+2+3"), Ok(board));
    assert_eq!(Board::from_setup(board.setup()), Some(board));
    assert_eq!(board.mirrored().to_string(), "W:W36,K50:BK9,15:+39+250");
    assert_ne!(board.key(), Board::<Frisian>::read("B:W36,K42:BK1,15").unwrap().key());
    assert!(Board::<Frisian>::read("W:W36,K41,K42:BK1:+0+2").is_err());
}

#[test]
fn the_most_kings_are_taken_in_spanish_draughts() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    struct Spanish;

    impl Rules for Spanish {
        const RULES: RuleSet = RuleSet {
            geometry: Geometry::mirrored(8),
            precedence: Precedence::MostPiecesThenKings,
            king_range: KingRange::Flying,
            ..Checkers::RULES
        };
    }
    // Spain calls the side on the low numbers White.
    let board = Board::<Spanish>::read("B:B10,12:W14,K15,29,32").unwrap();
    assert_eq!([1, 7].map(|depth| perft(Portable, &board, depth, &|| false)), [Some(1), Some(158)]);
}
