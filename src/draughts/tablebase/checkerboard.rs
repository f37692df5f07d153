//! Reading the checkers database that comes with CheckerBoard and Cake, in place.
//!
//! A `.cpr` file holds run lengths in pages of 1,024 bytes. Its `.idx` file is text: a line for each
//! *part* with where that starts, and then the first entry of each further page. It has no
//! distances, and no positions in which either side could capture.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, multispace0, multispace1, one_of, u8, u32};
use nom::combinator::{map, opt};
use nom::multi::{count, many0, many1};
use nom::sequence::{delimited, preceded, terminated};

use super::cache::BlockCache;
use super::codec::{BLOCK_ENTRIES, Block};
use super::fault::BadTablebase;
use super::file::SMALL_FILE;
use super::index::{binomial, rank};
use super::material::Material;
use crate::game::header::BadFile;
use crate::game::{Color, Setup};
use crate::platform::files;
use crate::platform::memory::map_file;
use crate::platform::text::parse_all;
use crate::search::{Probe, Wdl};

const PAGE_BYTES: usize = 1024;
/// The largest real index has a tenth of this.
const MAX_INDEX_BYTES: u64 = 64 << 20;
/// A byte below this holds four values in base 3. The others are runs of each value in turn.
const FIRST_RUN: u8 = 81;
/// Runs have every length from 5 to 32, and then these.
const LONG_RUNS: [u16; 30] = [
    36, 40, 44, 48, 52, 56, 60, 70, 80, 90, 100, 150, 200, 250, 300, 400, 500, 650, 800, 1000,
    1200, 1400, 1600, 2000, 2400, 3200, 4000, 5000, 7500, 10_000,
];
/// The values in their order: a win, a loss and a draw for the mover.
const VALUES: [Probe; 3] = [
    Probe { worst: Wdl::Win(Reverse(Wdl::CURSED)), best: Wdl::Win(Reverse(1)) },
    Probe { worst: Wdl::Loss(0), best: Wdl::Loss(Wdl::CURSED) },
    Probe::exact(Wdl::Draw),
];

/// Black's men and kings, White's men and kings, the row of each side's foremost man, and 1 if White
/// is to move.
type Name = [u8; 7];

enum Contents {
    /// Every position has this value.
    Uniform(usize),
    Pages {
        start: usize,
        first_entries: Vec<u32>,
    },
}

struct Part {
    contents: Contents,
    entries: usize,
    file: usize,
    /// For the cache.
    number: usize,
}

#[derive(Default)]
pub(super) struct Database {
    files: Vec<Mmap>,
    parts: HashMap<Name, Part>,
    pub(super) max_pieces: u32,
}

impl Database {
    /// Takes in each sound pair of files in `folder`, and tells what is wrong with the others.
    pub(super) fn load(&mut self, folder: &Path) -> Vec<BadTablebase> {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut pairs: Vec<_> = paths.filter_map(|path| pair_of(&path)).collect();
        pairs.sort();
        pairs.dedup();
        pairs.into_iter().filter_map(|pair| self.load_pair(pair).err()).collect()
    }

    fn load_pair(&mut self, [index, data]: [PathBuf; 2]) -> Result<(), BadTablebase> {
        let parts = read_index(&index).map_err(|cause| BadTablebase::of(index.clone(), cause))?;
        let bytes =
            map_file(&data).map_err(|cause| BadTablebase::of(data.clone(), cause.into()))?;
        let part = |(place, (name, contents))| {
            let number = Material::NUMBERS + self.parts.len() + place;
            (
                name,
                Part {
                    contents,
                    entries: radices(name).iter().product(),
                    file: self.files.len(),
                    number,
                },
            )
        };
        let parts: Vec<_> = parts.into_iter().enumerate().map(part).collect();
        // Only the last page of a large file is read now. It shows whether the two files end together.
        let mut pages: Vec<_> =
            parts.iter().flat_map(|(_, part)| part.pages_to_check(&bytes)).collect();
        pages.sort_by_key(|&(part, page)| Reverse(part.page_start(page)));
        let end = pages.first().map_or(0, |&(part, page)| part.page_start(page));
        pages.truncate(if bytes.len() <= SMALL_FILE { usize::MAX } else { 1 });
        if pages.iter().any(|&(part, page)| part.read_page(&bytes, page, |_, _, _| {}).is_none()) {
            let cause =
                if bytes.len() < end + PAGE_BYTES { BadFile::Cut } else { BadFile::Damaged };
            return Err(BadTablebase::Unusable(data, cause));
        }
        if bytes.len() > end + 2 * PAGE_BYTES {
            return Err(BadTablebase::Unusable(index, BadFile::Cut));
        }
        let pieces = parts.iter().map(|(name, _)| name[..4].iter().sum::<u8>()).max();
        self.max_pieces = self.max_pieces.max(pieces.unwrap_or(0).into());
        self.parts.extend(parts);
        self.files.push(bytes);
        Ok(())
    }

    /// Neither side may have a capture.
    pub(super) fn probe(&self, cache: &BlockCache, position: Setup) -> Probe {
        let (name, index) = locate(position);
        let value = self.parts.get(&name).and_then(|part| match part.contents {
            Contents::Uniform(value) => Some(value),
            Contents::Pages { .. } => {
                let decode =
                    |number, block: &mut Block| part.decode(&self.files[part.file], number, block);
                cache.entry(part.number, index, decode).map(usize::from)
            }
        });
        value.and_then(|value| VALUES.get(value).copied()).unwrap_or(Probe::UNKNOWN)
    }
}

/// The index and the data that a file of the database belongs to.
fn pair_of(path: &Path) -> Option<[PathBuf; 2]> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    name.strip_suffix(".idx").or(name.strip_suffix(".cpr"))?.strip_prefix("db")?;
    let is_upper = path.extension()?.to_str()?.chars().all(char::is_uppercase);
    Some(if is_upper { ["IDX", "CPR"] } else { ["idx", "cpr"] }.map(|it| path.with_extension(it)))
}

fn read_index(path: &Path) -> Result<Vec<(Name, Contents)>, BadFile> {
    let mut bytes = Vec::new();
    files::open(path)?.take(MAX_INDEX_BYTES).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let name = map((count(terminated(u8, char(',')), 6), one_of("bw")), |(numbers, turn)| {
        std::array::from_fn(|place| *numbers.get(place).unwrap_or(&u8::from(turn == 'w')))
    });
    let uniform = map(one_of("+-="), |sign| Contents::Uniform("+-=".find(sign).unwrap_or(0)));
    let pages = (u32, preceded(char('/'), u32), many0(preceded(multispace1, u32)));
    let pages = map(pages, |(page, byte, rest)| Contents::Pages {
        start: page as usize * PAGE_BYTES + byte as usize,
        first_entries: [vec![0], rest].concat(),
    });
    let part =
        (delimited(tag("BASE"), name, char(':')), terminated(alt((uniform, pages)), multispace0));
    let parts: Option<Vec<(Name, _)>> =
        parse_all(preceded((opt(char('\u{feff}')), multispace0), many1(part)), &text);
    let is_name =
        |name: &Name| name[..4].iter().all(|&it| it <= 5) && name[4..].iter().all(|&it| it < 7);
    parts.filter(|parts| parts.iter().all(|(name, _)| is_name(name))).ok_or(BadFile::Damaged)
}

/// How many values each digit of an index has: Black's men, White's men, then the kings likewise.
fn radices(name: Name) -> [usize; 4] {
    let [black_men, black_kings, white_men, white_kings, black_row, white_row, _] =
        name.map(u32::from);
    let men = |count, row| binomial(4 * row + 4, count) - first_rank(count, row);
    let free = 32 - black_men - white_men;
    let kings = [binomial(free, black_kings), binomial(free - black_kings, white_kings)];
    [men(black_men, black_row), men(white_men, white_row), kings[0], kings[1]]
}

/// The arrangements of so many men that all stand behind this row.
fn first_rank(count: u32, row: u32) -> usize {
    if count == 0 { 0 } else { binomial(4 * row, count) }
}

/// The part of a position, and its index there.
fn locate(position: Setup) -> (Name, usize) {
    // The database counts the squares of each row from the other end.
    let sets = position.sets().map(|set| (set as u32).reverse_bits().swap_bytes());
    let [mut black, mut white, mut kings] =
        sets.map(|set| (set & 0x0f0f_0f0f) << 4 | set >> 4 & 0x0f0f_0f0f);
    let row = |men: u32| men.checked_ilog2().unwrap_or(0) / 4;
    let strength = |pieces: u32, kings: u32| {
        (pieces.count_ones(), (pieces & kings).count_ones(), row(pieces & !kings))
    };
    // Of a position and its mirror image, it holds the one in which Black is the stronger side.
    let mut is_white = position.turn == Color::White;
    if (strength(white.reverse_bits(), kings.reverse_bits()), is_white)
        > (strength(black, kings), false)
    {
        [black, white, kings] = [white, black, kings].map(u32::reverse_bits);
        is_white = !is_white;
    }
    let (men, all) = ([black & !kings, (white & !kings).reverse_bits()], u64::from(u32::MAX));
    let counts = [men[0], black & kings, men[1], white & kings].map(u32::count_ones);
    let name =
        [counts[0], counts[1], counts[2], counts[3], row(men[0]), row(men[1]), is_white.into()];
    let name = name.map(|it| it as u8);
    if counts.iter().any(|&count| count > Material::MAX_ARMY) {
        return (name, 0);
    }
    let [black_men, white_men] =
        men.map(|men| rank(men.into(), all) - first_rank(men.count_ones(), row(men)));
    let free = all ^ u64::from((black | white) & !kings);
    let [black, white] = [black, white].map(|pieces| u64::from(pieces & kings));
    let digits = [black_men, white_men, rank(black, free), rank(white, free ^ black)];
    (
        name,
        digits
            .into_iter()
            .zip(radices(name))
            .rev()
            .fold(0, |index, (digit, radix)| index * radix + digit),
    )
}

impl Part {
    fn first_entries(&self) -> &[u32] {
        match &self.contents {
            Contents::Uniform(_) => &[],
            Contents::Pages { first_entries, .. } => first_entries,
        }
    }

    fn page_start(&self, page: usize) -> usize {
        match self.contents {
            Contents::Pages { start, .. } if page > 0 => (start / PAGE_BYTES + page) * PAGE_BYTES,
            Contents::Pages { start, .. } => start,
            Contents::Uniform(_) => 0,
        }
    }

    fn pages_to_check(&self, bytes: &[u8]) -> impl Iterator<Item = (&Self, usize)> + use<'_> {
        let count = self.first_entries().len();
        let first = if bytes.len() <= SMALL_FILE { 0 } else { count.saturating_sub(1) };
        (first..count).map(move |page| (self, page))
    }

    /// Calls `visit` with the first entry, the length and the value of each run. There is no result
    /// unless the runs end where the index says, which is the only sign of damage that there is.
    fn read_page(
        &self,
        bytes: &[u8],
        page: usize,
        mut visit: impl FnMut(usize, usize, u8),
    ) -> Option<()> {
        let (start, firsts) = (self.page_start(page), self.first_entries());
        let (mut entry, next) =
            (firsts[page] as usize, firsts.get(page + 1).map(|&it| it as usize));
        for &byte in bytes.get(start..)?.iter().take(PAGE_BYTES - start % PAGE_BYTES) {
            if let Some(run) = byte.checked_sub(FIRST_RUN).map(usize::from) {
                let (value, kind) = (run / (28 + LONG_RUNS.len()), run % (28 + LONG_RUNS.len()));
                let length = kind.checked_sub(28).map_or(kind + 5, |long| LONG_RUNS[long].into());
                visit(entry, length, (value < VALUES.len()).then_some(value as u8)?);
                entry += length;
            } else {
                for power in [1, 3, 9, 27] {
                    visit(entry, 1, byte / power % 3);
                    entry += 1;
                }
            }
            if next.is_none() && entry >= self.entries {
                return Some(());
            }
        }
        (next == Some(entry)).then_some(())
    }

    fn decode(&self, bytes: &[u8], number: usize, block: &mut Block) -> Option<()> {
        let (from, firsts) = (number * BLOCK_ENTRIES, self.first_entries());
        let page_of = |entry| firsts.partition_point(|&it| it as usize <= entry).saturating_sub(1);
        (page_of(from)..=page_of(from + BLOCK_ENTRIES - 1)).try_for_each(|page| {
            self.read_page(bytes, page, |entry, length, value| {
                let place = |entry: usize| entry.saturating_sub(from).min(BLOCK_ENTRIES);
                block[place(entry)..place(entry + length)].iter_mut().for_each(|it| *it = value);
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::draughts::{Board, Checkers};
    use crate::game::{Notation, Position};

    fn setup(fen: &str) -> Setup {
        Board::<Checkers>::read(fen).unwrap().setup()
    }

    #[test]
    fn positions_are_numbered_from_the_stronger_sides_corner() {
        assert_eq!(locate(setup("B:WK29:BK3,K4")), ([0, 2, 0, 1, 0, 0, 0], 29 * 496));
        assert_eq!(locate(setup("W:WK29,K30:BK4")), locate(setup("B:WK29:BK3,K4")));
        assert_eq!(locate(setup("W:W30:B7,K4")), ([1, 1, 1, 0, 1, 0, 1], 1 + 4));
    }

    /// A part that begins near the end of a page, with a run of 8 draws and then four values.
    #[test]
    fn runs_are_read_across_pages_and_a_cut_file_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let [draws_8, losses_1000] = [FIRST_RUN + 2 * 58 + 3, FIRST_RUN + 58 + 47];
        let data = [&[0; 1022][..], &[draws_8, 3 + 2 * 9, losses_1000]].concat();
        fs::write(
            folder.path().join("db2.idx"),
            "BASE0,1,0,1,0,0,b:0/1022\r\n12\r\nBASE0,1,1,0,0,0,w:-\r\n",
        )
        .unwrap();
        fs::write(folder.path().join("db2.cpr"), &data).unwrap();
        let (mut database, cache) = (Database::default(), BlockCache::default());
        assert!(database.load(folder.path()).is_empty());
        // Black's king is on the entries 4, 8, 9, 10 and 12.
        let fens = [8, 12, 11, 10, 16].map(|square| format!("B:WK4:BK{square}"));
        let probes = fens.map(|fen| database.probe(&cache, setup(&fen)));
        assert_eq!(probes, [2, 0, 1, 2, 1].map(|value| VALUES[value]));
        assert_eq!(database.probe(&cache, setup("W:W30:BK1")), VALUES[1]);

        drop(database);
        fs::write(folder.path().join("db2.cpr"), &data[..1024]).unwrap();
        let faults = Database::default().load(folder.path());
        assert!(faults[0].to_string().ends_with("db2.cpr: it is cut short"));
    }
}
