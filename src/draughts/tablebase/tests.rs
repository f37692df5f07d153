//! Small tables, built for the test.

use std::cmp::Reverse;
use std::fs;

use tempfile::TempDir;

use super::entry::encode;
use super::index::Index;
use super::packing::save;
use super::slice::Slice;
use super::{BadTablebase, Check, Material, Slices, Statistics, TablebaseFolder};
use crate::draughts::rules::{RuleSet, Rules};
use crate::draughts::{Board, Checkers, International};
use crate::game::{Notation, Position};
use crate::platform::files::checksum;
use crate::search::{Probe, Tablebase, Wdl};

/// A limit so short that it curses wins of three pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Hasty;

impl Rules for Hasty {
    const RULES: RuleSet = RuleSet { draw_plies: 14, ..Checkers::RULES };
}

fn probe<R: Rules>(tables: &Slices<R>, fen: &str) -> Probe {
    tables.probe(Board::<R>::read(fen).unwrap().setup())
}

fn built<R: Rules>(pieces: u32) -> (TempDir, Slices<R>) {
    let folder = tempfile::tempdir().unwrap();
    let mut tables = Slices::empty(folder.path());
    for material in Material::up_to(pieces) {
        tables.provide(material, &|_| true).unwrap();
    }
    (folder, tables)
}

/// The positions, wins, draws, losses and cursed results of all slices, each of which must verify.
fn totals<R: Rules>(tables: &mut Slices<R>, pieces: u32) -> [u64; 5] {
    let mut total = Statistics::default();
    for material in Material::up_to(pieces).into_iter().filter(|it| it.pieces() == pieces) {
        tables.verify(material, None, &|_| true).unwrap();
        total.add(tables.statistics(material).unwrap());
    }
    [total.positions(), total.wins, total.draws, total.losses, total.cursed]
}

#[test]
fn the_positions_of_a_slice_come_in_the_order_of_their_entries() {
    for material in Material::up_to(3) {
        let index = Index::<Checkers>::new(material);
        let (groups, count) = (index.groups(), index.entries() / index.group_entries());
        for men in (0..count).filter_map(|number| groups.men(number)) {
            let entries: Vec<_> = index.positions(men).map(|board| index.of(&board)).collect();
            let start = index.group_start(men);
            assert!(entries.into_iter().eq(start..start + index.group_entries()), "{material}");
        }
    }
}

#[test]
fn checkers_has_the_known_counts() {
    let (_folder, mut tables) = built::<Checkers>(3);
    assert_eq!(totals(&mut tables, 2), [3488, 716, 2370, 402, 0]);
    assert_eq!(totals(&mut tables, 3), [196_032, 100_250, 8477, 87_305, 0]);
    assert_eq!(probe(&tables, "B:W18:B14").best, Wdl::Win(Reverse(1)));
    assert_eq!(probe(&tables, "W:W5:BK1"), Probe::exact(Wdl::Loss(0)));
    assert_eq!(probe(&tables, "W:W29,30:B1,2"), Probe::UNKNOWN);
}

#[test]
fn a_limit_curses_wins_also_in_a_later_phase_but_keeps_the_counts() {
    let (_folder, mut tables) = built::<Hasty>(3);
    let [counts @ .., cursed] = totals(&mut tables, 3);
    assert!(counts == [196_032, 100_250, 8477, 87_305] && cursed > 0);
    // The man crowns at once, but two kings need more than 14 plies against one in a double corner.
    assert_eq!(probe(&tables, "W:W8,K4:BK32"), Probe::exact(Wdl::Win(Reverse(Wdl::CURSED))));
}

#[test]
fn a_win_of_version_1_is_no_proof_where_a_later_phase_may_curse_it() {
    let (folder, mut tables) = built::<Hasty>(3);
    let material = Material::of(&Board::<Hasty>::read("W:W8,K4:BK32").unwrap());
    let entries = vec![1; Index::<Hasty>::new(material).entries()];
    let mut file = [format!("negaply table 1 checkers win {material}\n").into(), entries].concat();
    file.extend(checksum([&file[..]]).to_le_bytes());
    *tables.slot(material) = None;
    fs::write(Slice::<Hasty>::path(folder.path(), material), file).unwrap();
    tables.load(material, Check::Quick).unwrap();
    tables.add_built_in(&[]);
    let (worst, best) = (Wdl::Win(Reverse(Wdl::CURSED)), Wdl::Win(Reverse(1)));
    assert_eq!(probe(&tables, "W:W8,K4:BK32"), Probe { worst, best });
}

#[test]
fn the_built_in_endings_are_what_the_generator_makes() {
    fn files<R: Rules>(pieces: u32) -> Vec<u8> {
        let folder = built::<R>(pieces).0;
        let read = |material| fs::read(Slice::<R>::path(folder.path(), material)).unwrap();
        Material::up_to(pieces).into_iter().flat_map(read).collect()
    }
    assert!(files::<Checkers>(4) == include_bytes!("../data/checkers.tables"));
    assert!(files::<International>(3) == include_bytes!("../data/international.tables"));
}

#[test]
fn international_has_the_known_counts() {
    let (_folder, mut tables) = built::<International>(3);
    assert_eq!(totals(&mut tables, 2), [8845, 3205, 3678, 1962, 0]);
    assert_eq!(totals(&mut tables, 3), [806_300, 265_795, 394_163, 146_342, 0]);
}

#[test]
fn a_file_that_is_cut_or_changed_anywhere_is_left_out() {
    let (folder, _) = built::<Checkers>(2);
    let material = Material::up_to(2)[0];
    let path = Slice::<Checkers>::path(folder.path(), material);
    let whole = fs::read(&path).unwrap();
    for place in (0..60).chain((60..whole.len()).step_by(97)).chain([whole.len() - 1]) {
        let mut changed = whole.clone();
        changed[place] ^= 4;
        for damaged in [&changed[..], &whole[..place]] {
            fs::write(&path, damaged).unwrap();
            let mut tables = Slices::<Checkers>::empty(folder.path());
            assert!(
                matches!(&tables.load_all(2, Check::Quick)[..], [BadTablebase::Unusable(bad, _)] if *bad == path)
            );
            assert_eq!(tables.statistics(material), None);
        }
    }
}

#[test]
fn a_wrong_entry_under_a_right_checksum_does_not_verify() {
    let (folder, mut tables) = built::<Checkers>(2);
    let material = Material::up_to(2)[0];
    let index = Index::<Checkers>::new(material);
    let men = index.groups().men(0).unwrap();
    let mut entries: Vec<_> =
        index.positions(men).map(|it| encode(tables.probe(it.setup()).worst)).collect();
    *tables.slot(material) = None;
    entries[0] = if entries[0] == 0 { 4 } else { 0 };
    entries[20] = if entries[20] == 0 { 4 } else { 0 };
    save(folder.path(), &index, &entries, Statistics::default()).unwrap();
    assert!(tables.load_all(2, Check::Quick).is_empty());
    assert!(matches!(
        tables.verify(material, None, &|_| true),
        Err(BadTablebase::Inconsistent(..))
    ));
}
