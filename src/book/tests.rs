//! Books that are made up for the test, and the ones that are built in.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Write;

use super::Precedence;
use super::entry::BookEntry;
use super::{Book, BookExpansion, BookFile, BookKey, BookRow, Lines, edax, for_each_exported_row};
use crate::engine::{Game, Variant};
use crate::game::random::{Random, generator};
use crate::game::{Action, Goal, PositionKey};
use crate::platform::database::IfAbsent;
use crate::search::Score;

const OTHELLO: BookKey = BookKey { variant: Variant::Othello, goal: Goal::Win };

fn after(book_key: BookKey, moves: &str) -> Box<dyn Game> {
    let mut game = book_key.game();
    game.play(None, &Action::read_all(moves).unwrap()).unwrap();
    game
}

fn key_after(moves: &str) -> PositionKey {
    after(OTHELLO, moves).position_key()
}

fn row(moves: &str, score: i32, best: Option<&str>) -> BookRow {
    let best = best.map(|best| key_after(&format!("{moves}{best}")));
    let entry =
        BookEntry { score: Score::new(score), depth: 5, exact: false, best, ranked: 1, weights: 7 };
    BookRow { book_key: OTHELLO, key: key_after(moves), entry }
}

fn rows() -> Vec<BookRow> {
    vec![
        row("f5", 0, Some("f4")),
        row("f5f4", 0, Some("e3")),
        row("f5f4e3", -600, None),
        row("f5d6", 100, None),
        row("f5f6", 120, None),
    ]
}

fn imported(file: &[u8]) -> anyhow::Result<Vec<BookRow>> {
    let mut rows = Vec::new();
    let mut take = |row| {
        rows.push(row);
        Ok(())
    };
    for_each_exported_row(file, &mut take).map(|()| rows)
}

fn for_edax(book: &Book) -> Vec<u8> {
    let mut file = Vec::new();
    edax::write(book, &mut |bytes| file.write_all(bytes)).unwrap();
    file
}

/// After these moves Black must pass.
const TO_A_PASS: &str = "d3c3b3b2f5a3a1c1";

#[test]
fn a_book_comes_back_from_edaxs_format_with_its_passes_and_every_leaf() {
    let passed = format!("{TO_A_PASS} pass");
    let reply = after(OTHELLO, &passed).legal()[0].to_string();
    let mut rows = rows();
    rows.extend([
        row("", 0, Some("f5")),
        row(TO_A_PASS, 900, Some(" pass")),
        row(&passed, -900, Some(&format!(" {reply}"))),
    ]);
    let book = Book::of(OTHELLO, &rows).unwrap();
    let copy = Book::of(OTHELLO, &imported(&for_edax(&book)).unwrap()).unwrap();
    for moves in ["", "f5", "f5f4", TO_A_PASS, &passed] {
        let scores = |book: &Book| {
            let known = book.moves(&*after(OTHELLO, moves)).into_iter();
            known.map(|mv| (mv.action, mv.score.get() / 100)).collect::<BTreeMap<_, _>>()
        };
        assert!(!scores(&book).is_empty() && scores(&copy) == scores(&book), "{moves}");
    }
}

#[test]
fn an_export_that_is_cut_anywhere_is_refused() {
    let book = Book::of(OTHELLO, &[rows(), vec![row("", 0, Some("f5"))]].concat()).unwrap();
    for whole in [for_edax(&book), book.to_packed()] {
        assert_eq!(imported(&whole).unwrap().len(), 6);
        assert!((0..whole.len()).all(|length| imported(&whole[..length]).is_err()));
        assert!(imported(&[&whole[..], &[0]].concat()).is_err());
    }
}

#[test]
fn an_edax_book_with_an_illegal_move_is_refused() {
    let mut file = for_edax(&Book::of(OTHELLO, &rows()).unwrap());
    *file.last_mut().unwrap() = 0;
    assert!(format!("{:#}", imported(&file).unwrap_err()).ends_with("damaged: a move is illegal"));
}

#[test]
fn symmetric_positions_share_a_key() {
    assert!(["d3c3", "c4c3", "e6f6"].iter().all(|moves| key_after(moves) == key_after("f5f6")));
    assert_ne!(key_after("f5d6"), key_after("f5f6"));
    let [black, white] = ["B:W30,K18:B1", "W:W32:B3,K15"].map(|fen| {
        let mut game = Variant::Checkers.game(Goal::Win);
        game.set_board(fen).unwrap();
        game.position_key()
    });
    assert_eq!(black, white);
}

#[test]
fn a_refutation_is_backed_up_and_only_equal_moves_are_picked() {
    let (mut book, random) = (Book::of(OTHELLO, &rows()).unwrap(), &mut generator(Some(1)));
    assert_eq!(book.back_up().unwrap().len(), 2);
    assert_eq!(book.entry(key_after("f5")), Some(row("f5", -100, Some("d6")).entry));
    let game = after(OTHELLO, "f5");
    let mut picked: Vec<_> =
        (0..30).map(|_| book.pick(&*game, book.margin(), random).unwrap().to_string()).collect();
    picked.sort();
    picked.dedup();
    assert_eq!(picked, ["d6", "f6"]);
    // f6 loses 20, so at that margin it has a quarter of the chance of d6.
    let is_f6 = |_: &u32| book.pick(&*game, 20, random).unwrap().to_string() == "f6";
    assert!((160..240).contains(&(0..1000).filter(is_f6).count()));
    assert_eq!(book.pick(&*after(OTHELLO, "f5d6"), 0, random), None);
}

#[test]
fn only_the_movers_own_losses_are_added_up() {
    let mut book = Book::of(OTHELLO, &[rows(), vec![row("", 0, Some("f5"))]].concat()).unwrap();
    book.back_up().unwrap();
    let loss = |moves| book.loss_so_far(&*after(OTHELLO, moves));
    // f4 loses 500 against d6, and the book does not know f6.
    assert_eq!(["", "f5", "f5f4", "f5f4e3", "f5f4e3f6d3"].map(loss), [0, 0, 0, 500, 500]);
}

#[test]
fn the_default_variety_shuns_a_move_whose_line_ends_worse() {
    // All three moves score alike, but best play after f4 ends two discs down for White.
    let rows = [
        row("f5", 0, Some("d6")),
        row("f5d6", 0, Some("c3")),
        row("f5f6", 30, Some("e6")),
        row("f5f6e6", -50, Some("f4")),
        row("f5f4", 10, Some("e3")),
        row("f5f4e3", -10, Some("f6")),
        row("f5f4e3f6", 200, Some("d3")),
    ];
    let (book, game) = (Book::of(OTHELLO, &rows).unwrap(), after(OTHELLO, "f5"));
    let random = &mut generator(Some(1));
    let mut picked = |pick: fn(&Book, &dyn Game, i32, &mut Random) -> Option<Action>| {
        let moves = (0..50).map(|_| pick(&book, &*game, 100, random).unwrap().to_string());
        Vec::from_iter(moves.collect::<BTreeSet<_>>())
    };
    assert_eq!(picked(Book::pick), ["d6", "f4", "f6"]);
    assert_eq!(picked(Book::pick_safely), ["d6", "f6"]);
}

#[test]
fn a_temperature_favours_the_line_with_fewer_rivals() {
    // The move to d6 loses 20 less than that to f6, but two equal moves follow it.
    let rows = [
        row("f5", -100, Some("d6")),
        row("f5d6", 100, Some("c3")),
        row("f5d6c3", -100, None),
        row("f5d6c5", -100, None),
        row("f5f6", 120, Some("e6")),
        row("f5f6e6", -120, None),
        row("f5f4", 900, None),
    ];
    let book = Book::of(OTHELLO, &rows).unwrap();
    let mut expansion = BookExpansion { book, weights: 7, search: &mut |_, _| None };
    let mut first = |temperature| {
        let (root, shard) = (key_after("f5"), "1/1".parse().unwrap());
        expansion.most_promising(Lines { root, ply_cost: 0, temperature, plies: 9, shard }, 1)[0]
    };
    assert!([key_after("f5d6c3"), key_after("f5d6c5")].contains(&first(0)));
    assert_eq!(first(100), key_after("f5f6e6"));
}

#[test]
fn each_built_in_book_is_sound_and_has_a_move_that_is_worth_each_score() {
    for variant in Variant::ALL {
        let (packed, book_key) = (variant.spec().book, BookKey { variant, goal: Goal::Win });
        let rows = imported(packed).unwrap_or_default();
        let mut book = Book::of(book_key, &rows).unwrap();
        assert_eq!(rows.len(), Book::builtin(book_key).positions(), "{variant}");
        assert!(packed.is_empty() || book.to_packed() == packed, "{variant}");
        let (game, random) = (&mut *book_key.game(), &mut generator(Some(1)));
        for row in rows.iter().filter(|row| row.entry.best.is_some()) {
            assert!(game.set_up_from_key(row.key), "{variant}");
            assert!(book.pick(game, 0, random).is_some(), "{variant} {:?}", row.key);
        }
        // Othello's scores allow for mistakes, and so are no plain minimax.
        assert!(variant == Variant::Othello || book.back_up().unwrap().is_empty(), "{variant}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_still_holds_all_that_it_did() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.book");
    BookFile::open(&path, IfAbsent::Create).unwrap().write(&rows(), Precedence::Rank).unwrap();
    let whole = fs::read(&path).unwrap();
    let used = (0..whole.len()).filter(|&place| whole[place] != 0 || place % 500 == 0);
    for place in used.step_by(3) {
        let mut changed = whole.clone();
        changed[place] ^= 2;
        for damaged in [&changed[..], &whole[..place]] {
            fs::write(&path, damaged).unwrap();
            match BookFile::open(&path, IfAbsent::Fail).and_then(|mut store| store.read_new_rows())
            {
                Ok(found) => assert_eq!(found, rows(), "at {place}"),
                Err(error) => assert!(error.to_string().contains("a.book")),
            }
        }
    }
}
