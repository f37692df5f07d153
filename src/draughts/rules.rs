//! What differs between the two games. All of it is constant, so each gets its own generator.

use std::fmt::Debug;

use super::geometry::Geometry;
use crate::game::Color;

pub(crate) trait Rules: Copy + Eq + Debug + Send + Sync + 'static {
    const NAME: &str;
    const GEOMETRY: Geometry;
    const FIRST_MOVER: Color;
    const MEN_CAPTURE_BACKWARDS: bool;
    const KINGS_FLY: bool;
    /// Whether only the captures that take the most pieces are legal.
    const MAJORITY_CAPTURE: bool;
    /// The plies without a capture or a man's move that draw the game.
    const QUIET_LIMIT: u32;
    /// Whether three pieces or fewer must beat a lone king within a shorter limit.
    const LONE_KING_LIMITS: bool;
    /// The most pieces for which endgame tables can be built. One more would take some 50 GB.
    const TABLE_PIECES: u32;
}

/// English checkers, by the rules of the WCDF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checkers;

impl Rules for Checkers {
    const NAME: &str = "checkers";
    const GEOMETRY: Geometry = Geometry::new(8);
    const FIRST_MOVER: Color = Color::Black;
    const MEN_CAPTURE_BACKWARDS: bool = false;
    const KINGS_FLY: bool = false;
    const MAJORITY_CAPTURE: bool = false;
    const QUIET_LIMIT: u32 = 80;
    const LONE_KING_LIMITS: bool = false;
    const TABLE_PIECES: u32 = 6;
}

/// International draughts, by the rules of the FMJD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct International;

impl Rules for International {
    const NAME: &str = "international";
    const GEOMETRY: Geometry = Geometry::new(10);
    const FIRST_MOVER: Color = Color::White;
    const MEN_CAPTURE_BACKWARDS: bool = true;
    const KINGS_FLY: bool = true;
    const MAJORITY_CAPTURE: bool = true;
    const QUIET_LIMIT: u32 = 50;
    const LONE_KING_LIMITS: bool = true;
    const TABLE_PIECES: u32 = 5;
}
