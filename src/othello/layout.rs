//! The patterns of the trained Othello evaluation, and where each of their contents has its embedding.
//!
//! A *slot* is one content of one shape, as the search looks it up. A *feature* is a slot together
//! with its mirror image, as the trainer fits it and a file stores it.

use std::sync::LazyLock;

use super::board::transformed;
use crate::eval::{Indices, Patterns};

/// Each shape stands on the board in all its distinct rotations and reflections.
const SHAPES: [&[usize]; 13] = [
    // At a corner: three by three, two by five, and a triangle.
    &[0, 1, 8, 9, 2, 16, 10, 17, 18],
    &[0, 1, 8, 9, 2, 10, 3, 11, 4, 12],
    &[0, 1, 8, 9, 2, 16, 10, 17, 3, 24],
    // An edge with its two X squares.
    &[9, 0, 1, 2, 3, 4, 5, 6, 7, 14],
    // The middle of an edge with what lies before it, and three by three from an X square.
    &[3, 4, 2, 5, 11, 12, 10, 13, 19, 20],
    &[9, 10, 17, 18, 11, 25, 19, 26, 27],
    // The rows inside an edge.
    &[8, 9, 10, 11, 12, 13, 14, 15],
    &[16, 17, 18, 19, 20, 21, 22, 23],
    &[24, 25, 26, 27, 28, 29, 30, 31],
    // The diagonals of five squares or more.
    &[0, 9, 18, 27, 36, 45, 54, 63],
    &[1, 10, 19, 28, 37, 46, 55],
    &[2, 11, 20, 29, 38, 47],
    &[3, 12, 21, 30, 39],
];

/// The placements of all shapes, and that rounded up to whole vectors.
pub(super) const PATTERNS: usize = 54;
pub(super) const LANES: usize = 64;
/// The patterns that hold a corner's surroundings come first, and are the network's first half.
pub(super) const CORNER_PATTERNS: usize = 20;

/// The first slots are for counts: each side's moves, then the empty squares.
pub(super) const COUNT_SLOTS: [usize; 3] = [0, 65, 130];
const FIRST_SHAPE_SLOT: usize = 195;

/// For each pattern, the first slot of its shape, and how far on the empty content lies.
pub(super) const FIRST_SLOTS: [usize; PATTERNS] = SLOTS.0;
pub(super) const CENTRES: Indices<LANES> = Indices(SLOTS.1);

const SLOTS: ([usize; PATTERNS], [i16; LANES]) = {
    let (mut firsts, mut centres) = ([0; PATTERNS], [0; LANES]);
    let (mut shape, mut lane, mut first) = (0, 0, FIRST_SHAPE_SLOT);
    while shape < SHAPES.len() {
        let contents = 3_usize.pow(SHAPES[shape].len() as u32);
        let end = lane + placements(SHAPES[shape]);
        while lane < end {
            (firsts[lane], centres[lane]) = (first, (contents / 2) as i16);
            lane += 1;
        }
        (shape, first) = (shape + 1, first + contents);
    }
    assert!(lane == PATTERNS);
    (firsts, centres)
};

pub(super) static LAYOUT: LazyLock<Layout> = LazyLock::new(Layout::new);

pub(super) struct Layout {
    pub(super) patterns: Patterns<LANES>,
    /// The feature of each slot.
    pub(super) features: Vec<u32>,
    pub(super) feature_count: usize,
}

impl Layout {
    fn new() -> Self {
        let mut features: Vec<u32> = (0..FIRST_SHAPE_SLOT as u32).collect();
        let mut feature_count = features.len();
        let mut placements = Vec::new();
        for shape in SHAPES {
            let (distinct, mirror) = images(shape);
            let (first, mirrored) = (features.len(), mirrored_contents(shape, &mirror));
            for (content, &twin) in mirrored.iter().enumerate() {
                if twin < content {
                    features.push(features[first + twin]);
                } else {
                    features.push(feature_count as u32);
                    feature_count += 1;
                }
            }
            placements.extend(distinct);
        }
        let mut patterns = Patterns::EMPTY;
        for (lane, squares) in placements.into_iter().enumerate() {
            (0..)
                .zip(squares)
                .for_each(|(place, square)| patterns.set_digit(lane, place, square, 1));
        }
        Self { patterns, features, feature_count }
    }
}

/// How many of its images cover different squares.
const fn placements(shape: &[usize]) -> usize {
    let (mut images, mut index) = ([0_u64; 8], 0);
    while index < 8 * shape.len() {
        images[index % 8] |= 1 << transformed(shape[index / 8], index % 8);
        index += 1;
    }
    let (mut symmetry, mut unchanged) = (0, 0);
    while symmetry < 8 {
        unchanged += (images[symmetry] == images[0]) as usize;
        symmetry += 1;
    }
    8 / unchanged
}

/// The placements of `shape` that cover different squares, and the other order in which it covers
/// its own, or the same order if it has no such symmetry.
fn images(shape: &[usize]) -> (Vec<Vec<usize>>, Vec<usize>) {
    let covers = |a: &[usize], b: &[usize]| a.iter().all(|square| b.contains(square));
    let (mut distinct, mut mirror) = (Vec::<Vec<usize>>::new(), shape.to_vec());
    for symmetry in 0..8 {
        let image: Vec<_> = shape.iter().map(|&square| transformed(square, symmetry)).collect();
        if !distinct.iter().any(|known| covers(known, &image)) {
            distinct.push(image);
        } else if covers(shape, &image) && image != shape {
            mirror = image;
        }
    }
    (distinct, mirror)
}

/// For each content of `shape`, counted from the lowest, the same discs read in `mirror`'s order.
fn mirrored_contents(shape: &[usize], mirror: &[usize]) -> Vec<usize> {
    let mut contents = vec![0];
    for square in shape {
        let place = 3_usize.pow(mirror.iter().take_while(|&other| other != square).count() as u32);
        let lower = contents.len();
        for index in 0..2 * lower {
            contents.push(contents[index] + place);
        }
    }
    contents
}
