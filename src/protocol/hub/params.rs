//! Hub's parameters: the game, the level, the player's options, and Scan's names for some of them.

use anyhow::{Context, Result, ensure};

use crate::engine::{Game, Variant};
use crate::formats::hub::{variants, with_rows_reversed};
use crate::formats::words::pair;
use crate::game::{Action, Setup, SquareNames, squares};
use crate::platform::text::{joined, quoted};
use crate::player::{OPTIONS, Player, Skill};
use crate::protocol::arguments::number;

/// The highest values of Scan's parameters.
const MAX_BOOK_PLY: usize = 20;
const MAX_BOOK_MARGIN: u32 = 100;
const MAX_BB_SIZE: u32 = 7;

/// The ways to number the squares of the games that are written with algebraic ones.
const NUMBERINGS: [&str; 2] = ["lidraughts", "pydraughts"];

#[derive(Default)]
pub(super) struct Params {
    /// Whether the last `variant` was refused, so that a move would follow other rules.
    pub(super) lacks_variant: bool,
    /// The plies after which only the best book moves are played.
    book_ply: Option<usize>,
    /// Whether `numbering` asks for that of pydraughts.
    reverses_rows: bool,
}

impl Params {
    /// The `param` lines. The Hub GUI sets no other parameters, and ponders only if one is `ponder`.
    pub(super) fn declarations(&self, player: &Player) -> Vec<String> {
        let param = |name: &str, value: &str, kind: &str| {
            format!("param name={name} {} type={kind}", pair("value", value))
        };
        let integer = |name, value: u32, min: u32, max: u32| {
            param(name, &value.to_string(), &format!("int min={min} max={max}"))
        };
        let game = player.game();
        // A game without a name in Hub is declared as the first one that has its goal.
        let same_goal = variants().into_iter().filter(|it| it.2 == game.goal());
        let variant = same_goal.min_by_key(|it| it.1 != game.variant()).map_or("", |it| it.0);
        let mut lines = vec![
            param("variant", variant, &format!("enum {}", pair("values", &variant_names(" ")))),
            param(
                "numbering",
                NUMBERINGS[usize::from(self.reverses_rows)],
                &format!("enum {}", pair("values", &NUMBERINGS.join(" "))),
            ),
            param("level", &player.level.to_string(), "string"),
        ];
        lines.extend(OPTIONS.iter().map(|option| match (option.name, &*(option.get)(player)) {
            (name @ "ponder", value) => param(name, &(value == "on").to_string(), "bool"),
            (name @ "threads", value) => param(name, value, "int min=1 max=256"),
            (name @ "hash", value) => param(name, value, "int min=1 max=1048576"),
            (name @ "skill", value) => {
                let values = format!("off {}", joined(Skill::all(), " "));
                param(name, value, &format!("enum {}", pair("values", &values)))
            }
            (name, value) => param(name, value, "string"),
        }));
        let has_tables = player.option("tables").is_ok_and(|tables| tables != "off");
        let book_ply = self.book_ply.unwrap_or(MAX_BOOK_PLY);
        lines.extend([
            integer("book-ply", book_ply as u32, 0, MAX_BOOK_PLY as u32),
            integer("book-margin", player.variety() as u32, 0, MAX_BOOK_MARGIN),
            integer("tt-size", player.hash_bits(), 16, 36),
            integer("bb-size", if has_tables { MAX_BB_SIZE } else { 0 }, 0, MAX_BB_SIZE),
        ]);
        lines
    }

    pub(super) fn set(&mut self, player: &mut Player, name: &str, value: &str) -> Result<()> {
        match (name, value) {
            ("variant", _) => {
                let found = variants().into_iter().find(|&(name, ..)| name == value);
                self.lacks_variant = found.is_none();
                let (value, names) = (quoted(value), variant_names(", "));
                let (_, variant, goal) = found.with_context(|| {
                    format!("unknown variant {value}: the variants are {names}")
                })?;
                player.new_game(variant, goal);
            }
            ("numbering", _) => {
                ensure!(NUMBERINGS.contains(&value), "numbering is {}", NUMBERINGS.join(" or "));
                self.reverses_rows = value == NUMBERINGS[1];
            }
            ("level", _) => player.level = value.parse()?,
            ("book-ply", _) => self.book_ply = Some(number(value, 0..=usize::MAX)?),
            ("book-margin", _) => {
                let hundredths = number(value, 0..=MAX_BOOK_MARGIN)?;
                player.set_option("variety", &(f64::from(hundredths) / 100.0).to_string())?;
            }
            ("tt-size", _) => player.set_hash_bits(number(value, 0..=36)?)?,
            // A bot sends 0 when it finds none of Scan's files, so a folder that was named stays.
            ("bb-size", _) => match (number(value, 0..=u32::MAX)?, &*player.option("tables")?) {
                (0, "auto") => player.set_option("tables", "off")?,
                (1.., "off") => player.set_option("tables", "auto")?,
                _ => {}
            },
            // lidraughts-bot sends it to every engine. The clock comes with `level`.
            ("initial-time", _) => {}
            (_, "true") => player.set_option(name, "on")?,
            (_, "false") => player.set_option(name, "off")?,
            _ => player.set_option(name, value)?,
        }
        Ok(())
    }

    /// Turns a move of ours into the controller's, and back.
    pub(super) fn renumbering(&self, variant: Variant) -> fn(&Action) -> Action {
        let applies = self.reverses_rows && variant.square_names() == SquareNames::Algebraic;
        if applies { with_rows_reversed } else { Action::clone }
    }

    pub(super) fn is_past_book_ply(&self, game: &dyn Game) -> bool {
        self.book_ply.is_some_and(|limit| opening_plies(game).is_none_or(|plies| plies >= limit))
    }
}

fn variant_names(separator: &str) -> String {
    joined(variants().into_iter().map(|(name, ..)| name), separator)
}

/// The plies since the standard start. The Hub GUI sends a position without the moves that led to
/// it, but until the first capture each ply has taken one man one row forward.
fn opening_plies(game: &dyn Game) -> Option<usize> {
    if game.custom_start().is_none() {
        return Some(game.plies());
    }
    let (start, size) = (game.variant().start(), game.variant().board_size());
    let tempi = |position: Setup| -> usize {
        let rows = |men| squares(men).map(|square| square / (size / 2));
        let white = rows(position.pieces.white).map(|row| size - 1 - row);
        rows(position.pieces.black).chain(white).sum()
    };
    let is_complete = game.material() == start.pieces.map(u64::count_ones);
    tempi(game.position()).checked_sub(tempi(start)).filter(|_| is_complete)
}

#[cfg(test)]
#[test]
fn the_plies_of_an_opening_are_told_from_its_position() {
    use crate::game::Goal;

    let plies = |moves| {
        let mut game = Variant::International.game(Goal::Win);
        game.play(None, &Action::read_all(moves).unwrap()).unwrap();
        let with_moves = opening_plies(&*game);
        game.set_up(game.position()).unwrap();
        [with_moves, opening_plies(&*game)]
    };
    assert_eq!(plies("32-28 17-21 37-32"), [Some(3), Some(3)]);
    assert_eq!(plies("32-28 19-23 28x19"), [Some(3), None]);
}
