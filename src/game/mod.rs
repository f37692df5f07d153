//! What all games have in common: the rules as a trait, and positions and moves as plain data.

mod action;
mod bits;
mod color;
pub(crate) mod header;
mod notation;
mod outcome;

mod perft;
mod position;
mod position_key;
pub(crate) mod random;
mod setup;
mod state;
#[cfg(test)]
pub(crate) mod testing;

pub(crate) use action::{Action, SquareNames};
pub(crate) use bits::{bit, squares};
pub(crate) use color::{ByColor, Color};
pub(crate) use notation::{BadPosition, Notation, Objection, Piece};
pub(crate) use outcome::{Goal, Outcome, Reason};
pub(crate) use perft::perft;
pub(crate) use position::{Key, Packing, Position, counted_plies, is_third_repetition};
pub(crate) use position_key::PositionKey;
pub(crate) use setup::Setup;
pub(crate) use state::{GameState, IllegalMove, OutOfMoves};
