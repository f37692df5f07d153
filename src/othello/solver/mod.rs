//! The endgame solver. Scores are final margins in discs, so they are even.
//!
//! Every search below the root is a null-window search. It asks whether the score is above or below
//! an odd *threshold*, and answers with a bound on that side. The opponent's threshold is the negative.

// Each module imports only from those above it; the blank lines keep rustfmt from sorting them.
mod last;
mod node;
pub(super) mod ranking;
mod types;

mod ordering;
mod split;
mod stability;
mod tt;

pub(super) mod shallow;

mod deep;

mod root;
pub(super) mod survey;
