//! The openings of a game file: each is moves, a position, or both.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rand::seq::SliceRandom;

use crate::engine::{Status, Variant};
use crate::formats::records::{Collection, GameRecord};
use crate::game::random::Random;
use crate::game::{Action, Goal, Key, Setup};
use crate::platform::memory::require_memory;
use crate::platform::text::{first_line, joined};

const MAX_BYTES: u64 = 256 << 20;
const MAX_OPENINGS: usize = 1_000_000;
/// Only so many of the reader's remarks are passed on.
const MAX_REMARKS: usize = 10;

/// Legal moves, with any passes, that leave a game to be played.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::arena) struct Opening {
    /// `None` for the standard start.
    pub(in crate::arena) position: Option<Setup>,
    pub(in crate::arena) moves: Vec<Action>,
}

impl Opening {
    /// The first position as files have it, if it was set up.
    pub(in crate::arena) fn board_text(&self, variant: Variant) -> Option<String> {
        self.position.map(|position| variant.write_position(position))
    }
}

/// It is never empty.
#[derive(Debug)]
pub(crate) struct OpeningList {
    variant: Variant,
    /// A line of `POSITION;MOVES` for each opening, which takes a tenth of the memory of its moves.
    text: String,
    /// Where each line begins, in the order of play.
    starts: Vec<usize>,
    has_set_ups: bool,
    /// What the reader left out, for the user.
    pub(crate) remarks: Vec<String>,
}

impl OpeningList {
    pub(crate) fn read(path: &Path, variant: Variant) -> Result<Self> {
        let read = || {
            let too_large = || format!("it is over {} MiB", MAX_BYTES >> 20);
            let file = File::open(path)?;
            ensure!(file.metadata()?.len() <= MAX_BYTES, too_large());
            // A pipe tells no length.
            let (input, is_cut) = (file.try_clone()?.take(MAX_BYTES), || (&file).read(&mut [0]));
            let list = Self::of(Collection::open(input, path)?, variant)?;
            ensure!(is_cut()? == 0, too_large());
            Ok(list)
        };
        read().with_context(|| format!("cannot read the openings in {}", path.display()))
    }

    fn of(games: Collection, variant: Variant) -> Result<Self> {
        let (text, starts, remarks) = Default::default();
        let mut list = Self { variant, text, starts, has_set_ups: false, remarks };
        let mut games = games.assuming(variant);
        while let Some(record) = games.next_game()? {
            ensure!(list.starts.len() < MAX_OPENINGS, "there are more than {MAX_OPENINGS}");
            let record = record.with_context(|| games.place())?;
            list.add(&record).with_context(|| games.place())?;
            let remarks = record.tags.remarks.iter().map(|it| format!("{}: {it}", games.place()));
            list.remarks.extend(remarks);
            list.remarks.truncate(MAX_REMARKS);
        }
        ensure!(!list.starts.is_empty(), "there are none");
        list.remarks.extend(games.passed_over());
        Ok(list)
    }

    fn add(&mut self, GameRecord { game, .. }: &GameRecord) -> Result<()> {
        ensure!(game.variant() == self.variant, "it is a game of {}", game.variant());
        if let Status::Over(outcome) = game.status() {
            bail!("the game is already over: {outcome}");
        }
        let position = game.custom_start().map(|start| self.variant.write_position(start));
        self.has_set_ups |= position.is_some();
        let line = format!("{};{}\n", position.unwrap_or_default(), joined(game.history(), " "));
        self.reserve(line.len()).context("there is too little memory for so many")?;
        self.starts.push(self.text.len());
        self.text += &line;
        Ok(())
    }

    fn reserve(&mut self, bytes: usize) -> Result<()> {
        let before = (self.text.capacity(), self.starts.capacity());
        self.text.try_reserve(bytes)?;
        self.starts.try_reserve(1)?;
        if before != (self.text.capacity(), self.starts.capacity()) {
            require_memory(0)?;
        }
        Ok(())
    }

    pub(crate) fn count(&self) -> u64 {
        self.starts.len() as u64
    }

    pub(in crate::arena) fn has_set_ups(&self) -> bool {
        self.has_set_ups
    }

    /// The same for the same openings in the same order, however the file spells them.
    pub(crate) fn fingerprint(&self) -> String {
        let sum = self.text.bytes().fold(0, |sum, byte| Key::of::<0>(sum ^ u64::from(byte)).0);
        format!("{sum:016x}")
    }

    pub(super) fn shuffle(&mut self, random: &mut Random) {
        self.starts.shuffle(random);
    }

    pub(super) fn get(&self, index: u64) -> Option<Opening> {
        let line = first_line(&self.text[*self.starts.get(index as usize)?..]).0;
        let (position, moves) = line.split_once(';')?;
        let mut game = self.variant.game(Goal::Win);
        if !position.is_empty() {
            game.set_board(position).ok()?;
        }
        // The text does not name a capture's victims, which some protocols send.
        game.play(None, &Action::read_all(moves).ok()?).ok()?;
        Some(Opening { position: game.custom_start(), moves: game.history() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELLS: &str = "---------------------------OX------XO---------------------------";

    fn read(variant: Variant, bytes: impl AsRef<[u8]>) -> String {
        let shown = |it: Opening| {
            format!("{}|{}", it.board_text(variant).unwrap_or_default(), joined(it.moves, " "))
        };
        let games = Collection::open(std::io::Cursor::new(bytes.as_ref().to_vec()), Path::new(""));
        match games.and_then(|games| OpeningList::of(games, variant)) {
            Ok(list) => joined((0..).map_while(|index| list.get(index)).map(shown), ", "),
            Err(error) => format!("{error:#}"),
        }
    }

    #[test]
    fn a_line_is_moves_or_a_position_or_both() {
        let before_pass = "d3 c3 b3 b2 f5 a3 a1 c1";
        for (variant, line, opening) in [
            (Variant::Othello, "F5d6 c3".into(), "|f5 d6 c3".into()),
            (Variant::Othello, format!("{before_pass} e3"), format!("|{before_pass} pass e3")),
            (Variant::Othello, format!("{CELLS} X; F5"), "|f5".into()),
            (Variant::Othello, format!("{CELLS} O; E3:+0;"), format!("{CELLS} O|")),
            (Variant::Checkers, "1. 11-15 22-18 2.15-22".into(), "|11-15 22-18 15x22".into()),
            (Variant::Checkers, "[FEN \"W:W22,21:B1\"]".into(), "W:W21,22:B1|".into()),
            (Variant::Checkers, "[FEN \"W:W22:B1\"]; 22-18".into(), "W:W22:B1|22-18".into()),
            (Variant::International, "W:W31:B1; 31-26".into(), "W:W31:B1|31-26".into()),
        ] as [(_, String, String); _]
        {
            assert_eq!(read(variant, &line), opening);
        }
    }

    #[test]
    fn a_list_may_mix_numbered_lines_plain_ones_and_games_with_tags() {
        let text = "1. 11-15 23-19 # a\n9-13 22-18 Edinburgh\n1. 9-14\n1. 12-16 Dundee\nW:W21:B1\n\
                    [Event \"x\"]\n1. 10-14\n24-19 *";
        let expected = "|11-15 23-19, |9-13 22-18, |9-14, |12-16, W:W21:B1|, |10-14 24-19";
        assert_eq!(read(Variant::Checkers, text), expected);
    }

    #[test]
    fn encodings_line_ends_and_comments_make_no_difference() {
        let text = "\u{feff}# café\r\n\r\n \"f5d6\", // one\rf5f6 % two\n; the end";
        let wide = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        for bytes in [text.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] as [Vec<u8>; _] {
            assert_eq!(read(Variant::Othello, bytes), "|f5 d6, |f5 f6");
        }
    }

    #[test]
    fn a_bad_line_is_named_with_its_cause() {
        for (text, cause) in [
            ("f5\r\n\r\nf5a1", "line 3: move 2: illegal move a1"),
            ("f5\nopening", "line 2: move 1: cannot read 'opening'"),
            (&format!("{} X", &CELLS[1..]), "line 1: bad position: it has 63 cells"),
            ("e6f4e3f6g5d6e7f5c5", "line 1: the game is already over"),
            ("f5\n[GameType \"21\"]\n1. 11-15", "line 2: it is a game of checkers"),
            ("# nothing", "it holds no game"),
            (&"f5".repeat(1 << 20), "line 1: it is longer than"),
        ] {
            let error = read(Variant::Othello, text);
            assert!(error.starts_with(cause), "{error}");
        }
    }
}
