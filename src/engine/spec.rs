//! The columns of the catalogue: what the rest of the program may ask about a game.

use std::path::Path;

use super::skills::Skills;
use crate::draughts::TablebaseFolder;
use crate::game::Goal;
use crate::search::Depth;

pub(crate) struct GameSpec {
    /// Names besides that of its rules. One that two games share is refused as ambiguous.
    pub(crate) aliases: &'static [&'static str],
    /// Tells it from another game with the same alias.
    pub(crate) hint: &'static str,
    pub(crate) family: Family,
    /// What scores are counted in.
    pub(crate) unit: &'static str,
    /// How to play, for the command `rules` of `negaply play`.
    pub(crate) rules: &'static str,
    /// Whether a record that names no game is taken for this one, if it is legal here.
    pub(crate) is_usual: bool,
    /// What stands between the squares of a capture in PDN.
    pub(crate) capture_sign: &'static str,
    /// PDN's `GameType`. Without one, a `Variant` tag names the game.
    pub(crate) game_type: &'static str,
    /// Further values of `GameType` that are read.
    pub(crate) other_game_types: &'static [(&'static str, Goal)],
    /// PDN's results for a win of the first mover, a draw, and a win of the other side.
    pub(crate) results: [&'static str; 3],
    /// Its values of Hub's parameter `variant`.
    pub(crate) hub_variants: &'static [(&'static str, Goal)],
    /// Whether Hub turns the board round and swaps the colours, so that `W` moves first.
    pub(crate) hub_is_reversed: bool,
    pub(crate) dxp: bool,
    /// The built-in weights for playing to win and to lose. If empty, the classic evaluation plays.
    pub(crate) weights: [&'static [u8]; 2],
    /// The built-in opening book, as `book export --format packed` writes it.
    pub(crate) book: &'static [u8],
    /// By how many hundredths two book moves may differ and still count as equal.
    pub(crate) book_margin: i32,
    /// The default of the option `variety`, in hundredths.
    pub(crate) variety: i32,
    /// The default depth of the searches that build a book.
    pub(crate) book_depth: Depth,
    pub(crate) tablebase: Option<OpenTablebase>,
    /// The files of its smallest endings, one after another in the order in which they are built.
    pub(crate) endings: &'static [u8],
    pub(crate) skills: &'static Skills,
    pub(crate) openings: OpeningRecipe,
    pub(crate) review: ReviewSpec,
    pub(crate) bench: Option<BenchSuite>,
}

/// Gives the tablebase of a folder, with no slice loaded yet.
type OpenTablebase = fn(&Path) -> Box<dyn TablebaseFolder>;

/// Games of one family share their notation, their file formats and the look of their board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    Othello,
    Draughts,
}

/// How a match makes its openings: random moves that leave a level position.
#[derive(Clone, Copy)]
pub(crate) struct OpeningRecipe {
    pub(crate) plies: usize,
    /// Of the search that judges the position.
    pub(crate) depth: Depth,
    /// The largest lead that counts as level.
    pub(crate) lead: f64,
    /// Whether all first moves lead to mirror images of one position.
    pub(crate) is_symmetric: bool,
}

/// The numbers of `negaply review`. Scores are in the game's unit.
pub(crate) struct ReviewSpec {
    pub(crate) depth: Depth,
    /// The least loss that counts as a mistake.
    pub(crate) mistake: f64,
    /// Scores are capped here, so that the last moves of a lost game do not count as its worst.
    pub(crate) cap: f64,
    /// The graph's scale is a multiple of this.
    pub(crate) step: f64,
}

/// A game of the engine against itself, and where along it `negaply bench` searches.
pub(crate) struct BenchSuite {
    pub(crate) moves: &'static str,
    /// The plies played, and the depth.
    pub(crate) searches: &'static [(usize, Depth)],
}
