//! Small tables, built for the test.

use std::cmp::Reverse;
use std::fs;

use tempfile::TempDir;

use super::file::Slice;
use super::index::Index;
use super::{BadTablebase, Material, Slices, Statistics, TablebaseFolder};
use crate::draughts::rules::Rules;
use crate::draughts::{Board, Checkers, International};
use crate::game::{Notation, Position};
use crate::search::{Tablebase, Wdl};

fn built<R: Rules>(pieces: u32) -> (TempDir, Slices<R>) {
    let folder = tempfile::tempdir().unwrap();
    let mut tables = Slices::empty(folder.path());
    for material in Material::up_to(pieces) {
        tables.provide(material, &|_| true).unwrap();
    }
    (folder, tables)
}

/// The positions, wins, draws and losses of all slices, each of which must verify.
fn totals<R: Rules>(tables: &Slices<R>, pieces: u32) -> [u64; 4] {
    let mut total = Statistics::default();
    for material in Material::up_to(pieces).into_iter().filter(|it| it.pieces() == pieces) {
        tables.verify(material, &|_| true).unwrap();
        total.add(tables.statistics(material).unwrap());
    }
    [total.positions, total.wins, total.draws, total.losses]
}

#[test]
fn the_positions_of_a_slice_come_in_the_order_of_their_entries() {
    for material in Material::up_to(3) {
        let index = Index::<Checkers>::new(material);
        for men in index.blocks() {
            let entries: Vec<_> = index.positions(men).map(|board| index.of(&board)).collect();
            let start = index.block_start(men);
            assert!(entries.into_iter().eq(start..start + index.block_entries()), "{material}");
        }
    }
}

#[test]
fn checkers_has_the_known_counts() {
    let (_folder, tables) = built::<Checkers>(3);
    assert_eq!(totals(&tables, 2), [3488, 716, 2370, 402]);
    assert_eq!(totals(&tables, 3), [196_032, 100_250, 8477, 87_305]);
    let wdl = |fen| tables.probe(Board::<Checkers>::read(fen).unwrap().setup());
    assert_eq!(wdl("B:W18:B14"), Some(Wdl::Win(Reverse(1))));
    assert_eq!(wdl("W:W5:BK1"), Some(Wdl::Loss(0)));
    assert_eq!(wdl("W:W29,30:B1,2"), None);
}

#[test]
fn international_has_the_known_counts() {
    let (_folder, tables) = built::<International>(3);
    assert_eq!(totals(&tables, 2), [8845, 3205, 3678, 1962]);
    assert_eq!(totals(&tables, 3), [806_300, 265_795, 394_163, 146_342]);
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
                matches!(&tables.load_all(2)[..], [BadTablebase::Unusable(bad, _)] if *bad == path)
            );
            assert_eq!(tables.statistics(material), None);
        }
    }
}

#[test]
fn a_wrong_entry_under_a_right_checksum_does_not_verify() {
    let (folder, mut tables) = built::<Checkers>(2);
    let material = Material::up_to(2)[0];
    let mut entries = tables.slice(material).unwrap().entries().to_vec();
    entries[100] ^= 2;
    Slice::<Checkers>::save(folder.path(), material, &entries).unwrap();
    assert!(tables.load_all(2).is_empty());
    assert!(matches!(tables.verify(material, &|_| true), Err(BadTablebase::Inconsistent(..))));
}
