//! A book as text: a header, then the name of each game and a line for each of its positions.

use anyhow::{Context, Result, bail, ensure};

use super::entry::{BookEntry, BookKey, BookRow};
use super::room;
use crate::engine::Game;
use crate::game::{Action, Goal};
use crate::platform::text::quoted;
use crate::search::Score;

const OPENING: &str = "negaply book ";
const VERSION: u32 = 1;
const FIELDS: &str = "POSITION;BEST;SCORE;DEPTH;EXACT;RANKED;WEIGHTS";

/// The lines of the text, in an order that depends only on what the rows hold. A position's rows
/// keep their order, since the later one replaces the earlier.
pub(crate) fn write(mut rows: Vec<BookRow>) -> Result<impl Iterator<Item = String>> {
    // A stable sort takes a copy.
    room::require(size_of_val(&rows[..]))?;
    rows.sort_by_key(|BookRow { book_key: BookKey { variant, goal }, key, .. }| {
        (variant.name(), *goal == Goal::Lose, *key)
    });
    let mut section: Option<Box<dyn Game>> = None;
    let lines = rows.into_iter().flat_map(move |row| {
        section.take_if(|game| BookKey::of(&**game) != row.book_key);
        let heading = section.is_none().then(|| format!("game {}", row.book_key));
        [heading, line(&mut **section.get_or_insert_with(|| row.book_key.game()), &row)]
    });
    Ok(std::iter::once(format!("{OPENING}{VERSION}")).chain(lines.flatten()))
}

fn line(game: &mut dyn Game, row: &BookRow) -> Option<String> {
    let BookEntry { score, depth, exact, best, ranked, weights } = row.entry;
    game.set_up_from_key(row.key).then_some(())?;
    let best = game.successors().into_iter().find(|(_, to)| Some(*to) == best);
    let best = best.map_or(String::new(), |(action, _)| action.to_string());
    let (score, exact) = (score.get(), u8::from(exact));
    Some(format!("{};{best};{score};{depth};{exact};{ranked};{weights:08x}", game.board_text()))
}

/// Every row of a text, or the first fault with the number of its line.
pub(crate) fn read<T: AsRef<str>>(
    lines: impl IntoIterator<Item = Result<T>>,
) -> Result<Vec<BookRow>> {
    let (mut rows, mut section, mut has_header) = (Vec::new(), None, false);
    for (number, line) in (1_u64..).zip(lines) {
        let mut take_in = |line: &str| {
            if line.is_empty() || line.starts_with('#') {
            } else if !std::mem::replace(&mut has_header, true) {
                check_header(line)?;
            } else if let Some(title) = line.strip_prefix("game ") {
                let book_key: BookKey = title.parse()?;
                section = Some((book_key, book_key.game()));
            } else {
                let (book_key, game) =
                    section.as_mut().context("a line such as 'game othello' must come first")?;
                room::push(&mut rows, row(*book_key, &mut **game, line)?)?;
            }
            anyhow::Ok(())
        };
        line.and_then(|line| take_in(line.as_ref())).with_context(|| format!("line {number}"))?;
    }
    ensure!(has_header, "it is empty");
    Ok(rows)
}

fn check_header(line: &str) -> Result<()> {
    match line.strip_prefix(OPENING).and_then(|version| version.parse::<u32>().ok()) {
        Some(1..=VERSION) => Ok(()),
        Some(version @ 1..) => {
            bail!("its format is version {version}, which needs a newer negaply")
        }
        _ => bail!("a book as text begins with '{OPENING}{VERSION}'"),
    }
}

fn row(book_key: BookKey, game: &mut dyn Game, line: &str) -> Result<BookRow> {
    let fields: Vec<_> = line.split(';').map(str::trim).collect();
    let [position, best, score, depth, exact, ranked, weights] = fields[..] else {
        bail!("{} is not {FIELDS}", quoted(line));
    };
    game.set_board(position)?;
    let (key, best) = (game.position_key(), Action::read_all(best)?);
    ensure!(best.len() <= 1, "it has more than one best move");
    game.play(Some(game.turn()), &best)?;
    let entry = || {
        let entry = BookEntry {
            score: Score::new(score.parse().ok()?),
            depth: depth.parse().ok()?,
            exact: ["0", "1"].contains(&exact).then_some(exact == "1")?,
            best: (!best.is_empty()).then(|| game.position_key()),
            ranked: ranked.parse().ok()?,
            weights: u32::from_str_radix(weights, 16).ok()?,
        };
        entry.is_in_range().then_some(entry)
    };
    let entry = entry().with_context(|| format!("a number of {FIELDS} is wrong"))?;
    Ok(BookRow { book_key, key, entry })
}
