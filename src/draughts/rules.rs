//! What differs between the kinds of draughts. All of it is constant, so each game gets a move
//! generator of its own from the one source.

use std::fmt::Debug;

use super::geometry::Geometry;
use crate::game::{Color, SquareNames};

/// A kind of draughts, as a type. Only `RULES` needs to be given.
pub(crate) trait Rules: Copy + Eq + Debug + Send + Sync + 'static {
    const RULES: RuleSet;

    const GEOMETRY: Geometry = Self::RULES.geometry;
    const KINGS_FLY: bool = !matches!(Self::RULES.king_range, KingRange::OneStep);
}

pub(crate) struct RuleSet {
    /// The game's name in commands and files, in lower-case letters.
    pub(super) name: &'static str,
    pub(super) geometry: Geometry,
    /// The rows that each side fills at the start. Black has the low numbers.
    pub(super) rows_of_men: usize,
    pub(super) first_mover: Color,
    pub(super) square_names: SquareNames,
    pub(super) capture_directions: CaptureDirections,
    pub(super) men_capture: MenCapture,
    pub(super) precedence: Precedence,
    pub(super) crowning: Crowning,
    pub(super) king_range: KingRange,
    /// Whether a side with a man may move one king only three times in a row, as in Frisian draughts.
    pub(super) limits_king_moves: bool,
    pub(super) end: End,
    /// The plies without a capture or a man's move that draw the game.
    pub(super) draw_plies: u32,
    /// Endings with a count of their own. The first that fits replaces `draw_plies`.
    pub(super) ending_draws: &'static [EndingDraw],
    /// The plies that draw while a lone king has the long diagonal to itself against three pieces.
    /// A player can claim that draw, but the search does not see it coming.
    pub(super) long_diagonal_plies: Option<u32>,
    /// The most pieces for which a tablebase can be built within 16 GiB of memory.
    pub(super) tablebase_pieces: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CaptureDirections {
    /// Men capture only forwards, and kings along all diagonals.
    MenForwards,
    Diagonal,
    /// Along rows and columns too, as in Frisian draughts.
    DiagonalAndOrthogonal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MenCapture {
    MenAndKings,
    /// As in Italian draughts.
    MenOnly,
}

/// Which captures are legal when there are several.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precedence {
    Free,
    MostPieces,
    /// As in Spanish draughts.
    #[cfg_attr(not(test), expect(dead_code, reason = "only a test plays it"))]
    MostPiecesThenKings,
    /// The most pieces, then with a king, then the most kings, then a king earliest.
    Italian,
    /// The most value, where a king is worth just under two men, then with a king. As in Frisian.
    MostValue,
}

/// What becomes of a man that reaches the far row within a capture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Crowning {
    /// It goes on as a man if it can, and is crowned only if it stops there.
    AtEndOfMove,
    /// It goes on as a king, as in Russian draughts.
    AtOnce,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KingRange {
    OneStep,
    Flying,
    /// It flies, but must stop just behind its last victim if that is a king.
    Killer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    /// The side without a move loses.
    NoMove,
    /// So does the side whose opponent has a king, as in breakthrough.
    FirstKing,
}

#[derive(Clone, Copy)]
pub(super) struct EndingDraw {
    pub(super) ending: Ending,
    pub(super) plies: u32,
}

/// In each of these, both sides have a king.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    /// What faces a lone king. The count runs from when the ending arose.
    LoneKing { max_pieces: u32, min_kings: u32 },
    /// The pieces of both sides together. A capture or a crowning restarts the count.
    FewPieces { max_pieces: u32 },
}

/// English checkers, by the rules of the WCDF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checkers;

impl Rules for Checkers {
    const RULES: RuleSet = RuleSet {
        name: "checkers",
        geometry: Geometry::new(8),
        rows_of_men: 3,
        first_mover: Color::Black,
        square_names: SquareNames::Numbers,
        capture_directions: CaptureDirections::MenForwards,
        men_capture: MenCapture::MenAndKings,
        precedence: Precedence::Free,
        crowning: Crowning::AtEndOfMove,
        king_range: KingRange::OneStep,
        limits_king_moves: false,
        end: End::NoMove,
        draw_plies: 80,
        ending_draws: &[],
        long_diagonal_plies: None,
        tablebase_pieces: 7,
    };
}

/// International draughts, by the rules of the FMJD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct International;

impl Rules for International {
    const RULES: RuleSet = RuleSet {
        name: "international",
        geometry: Geometry::new(10),
        rows_of_men: 4,
        first_mover: Color::White,
        capture_directions: CaptureDirections::Diagonal,
        precedence: Precedence::MostPieces,
        king_range: KingRange::Flying,
        draw_plies: 50,
        ending_draws: &[
            EndingDraw { ending: Ending::LoneKing { max_pieces: 2, min_kings: 1 }, plies: 10 },
            EndingDraw { ending: Ending::LoneKing { max_pieces: 3, min_kings: 1 }, plies: 32 },
        ],
        tablebase_pieces: 6,
        ..Checkers::RULES
    };
}

/// Brazilian draughts: the international moves on 8x8, with the draw counts of lidraughts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Brazilian;

impl Rules for Brazilian {
    const RULES: RuleSet = RuleSet {
        name: "brazilian",
        geometry: Geometry::new(8),
        rows_of_men: 3,
        square_names: SquareNames::Algebraic,
        draw_plies: 30,
        ending_draws: &[
            EndingDraw { ending: Ending::LoneKing { max_pieces: 2, min_kings: 1 }, plies: 10 },
            EndingDraw { ending: Ending::LoneKing { max_pieces: 12, min_kings: 3 }, plies: 30 },
            EndingDraw { ending: Ending::FewPieces { max_pieces: 5 }, plies: 60 },
            EndingDraw { ending: Ending::FewPieces { max_pieces: 7 }, plies: 120 },
        ],
        long_diagonal_plies: Some(10),
        tablebase_pieces: 7,
        ..International::RULES
    };
}

/// Russian draughts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Russian;

impl Rules for Russian {
    const RULES: RuleSet = RuleSet {
        name: "russian",
        precedence: Precedence::Free,
        crowning: Crowning::AtOnce,
        ..Brazilian::RULES
    };
}

/// Italian draughts, by the rules of the FID.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Italian;

impl Rules for Italian {
    const RULES: RuleSet = RuleSet {
        name: "italian",
        geometry: Geometry::mirrored(8),
        first_mover: Color::White,
        men_capture: MenCapture::MenOnly,
        precedence: Precedence::Italian,
        ..Checkers::RULES
    };
}

/// Frisian draughts, as on lidraughts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frisian;

impl Rules for Frisian {
    const RULES: RuleSet = RuleSet {
        name: "frisian",
        capture_directions: CaptureDirections::DiagonalAndOrthogonal,
        precedence: Precedence::MostValue,
        limits_king_moves: true,
        // Its rules have no such count. This one only makes sure that every game and proof ends.
        draw_plies: 200,
        ending_draws: &[
            EndingDraw { ending: Ending::LoneKing { max_pieces: 1, min_kings: 1 }, plies: 4 },
            EndingDraw { ending: Ending::LoneKing { max_pieces: 2, min_kings: 2 }, plies: 14 },
        ],
        ..International::RULES
    };
}

/// Frisian draughts with five men each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frysk;

impl Rules for Frysk {
    const RULES: RuleSet = RuleSet { name: "frysk", rows_of_men: 1, ..Frisian::RULES };
}

/// Killer draughts. Two kings beat one, so there are no counts against a lone king.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Killer;

impl Rules for Killer {
    const RULES: RuleSet = RuleSet {
        name: "killer",
        king_range: KingRange::Killer,
        ending_draws: &[],
        ..International::RULES
    };
}

/// International draughts in which the first king wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Breakthrough;

impl Rules for Breakthrough {
    const RULES: RuleSet = RuleSet {
        name: "breakthrough",
        end: End::FirstKing,
        ending_draws: &[],
        ..International::RULES
    };
}
