//! Perft for each rule that checkers and international draughts do not use, through a game that does.
//! The counts from the start are the published ones, as in the tests of Rein Halbersma's DCTL.

use super::geometry::Geometry;
use super::rules::{
    CaptureDirections, Crowning, End, Ending, EndingDraw, KingRange, MenCapture, Precedence,
    RuleSet, Rules,
};
use super::{Board, Checkers, International};
use crate::game::{
    Action, Color, GameState, Goal, Notation, Packing, Position, counted_plies, perft,
};
use crate::platform::cpu::Portable;

macro_rules! rules {
    ($name:ident: $($fields:tt)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        struct $name;

        impl Rules for $name {
            const RULES: RuleSet = RuleSet { $($fields)* };
        }
    };
}

fn check<R: Rules>(fen: &str, leaves: &[u64]) {
    let board = Board::<R>::read(fen).unwrap();
    assert_eq!(Board::from_setup(board.setup()), Some(board));
    for (depth, &leaves) in (1..).zip(leaves) {
        assert_eq!(perft(Portable, &board, depth, &|| false), Some(leaves), "{fen}: depth {depth}");
    }
}

rules!(Russian:
    geometry: Geometry::new(8),
    precedence: Precedence::Free,
    crowning: Crowning::AtOnce,
    ending_draws: &[EndingDraw { ending: Ending::FewPieces { max_pieces: 5 }, plies: 60 }],
    ..International::RULES
);

#[test]
fn crowning_within_a_capture_and_a_free_choice_for_flying_kings() {
    check::<Russian>("W:W21-32:B1-12", &[7, 49, 302, 1469, 7482, 37_986, 190_146, 929_899]);
    check::<Russian>("W:W9,30,31:B4,6,11,20,26", &[3, 3, 10, 42, 125, 422, 1189, 4208]);
    check::<Russian>("W:WK29:B4,10,22", &[2, 2, 16, 32, 267, 362]);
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
fn precedence_by_kings_on_a_mirrored_board() {
    rules!(Italian:
        geometry: Geometry::mirrored(8),
        first_mover: Color::White,
        men_capture: MenCapture::MenOnly,
        precedence: Precedence::Italian,
        ..Checkers::RULES
    );
    check::<Italian>("W:W21-32:B1-12", &[7, 49, 302, 1469, 7361, 36_473, 177_532, 828_783]);
    check::<Italian>("B:WK6,17,20,21,22,30:B1,3,5,9,25,28", &[6, 47, 271, 1916, 10_810, 73_137]);
    let board = Board::<Italian>::read("W:WK30:B4,18,K20,K26,27").unwrap();
    assert_eq!(GameState::new(board, Goal::Win).legal()[0].to_string(), "30x14");
    assert_eq!(board.moves().len(), 1);

    // Spain calls the side on the low numbers White.
    rules!(Spanish:
        geometry: Geometry::mirrored(8),
        precedence: Precedence::MostPiecesThenKings,
        king_range: KingRange::Flying,
        ..Checkers::RULES
    );
    check::<Spanish>("B:B10,12:W14,K15,29,32", &[1, 1, 2, 10, 18, 75, 158]);
}

#[test]
fn orthogonal_captures_and_precedence_by_value() {
    rules!(Frisian:
        capture_directions: CaptureDirections::DiagonalAndOrthogonal,
        precedence: Precedence::MostValue,
        ..International::RULES
    );
    check::<Frisian>("W:W31-50:B1-20", &[9, 81, 658, 3874, 21_265, 102_431, 540_126]);
    check::<Frisian>("W:W28,50:B1,K23,34,44", &[1, 4, 8, 112, 156, 1456]);
    check::<Frisian>("W:WK5,45:B1,10,40", &[8, 24, 24, 39, 457]);
}

#[test]
fn the_killer_king_and_the_first_king() {
    rules!(Killer: king_range: KingRange::Killer, ..International::RULES);
    let kings = "B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24";
    check::<Killer>(kings, &[14, 55, 1168, 5165, 84_326]);

    rules!(Breakthrough: end: End::FirstKing, ..International::RULES);
    let woldouby = "W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26";
    check::<Breakthrough>(woldouby, &[6, 12, 30, 73, 215, 590, 1944, 6155, 20_803]);
}
