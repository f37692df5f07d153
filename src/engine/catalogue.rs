//! The catalogue of games. A game is one row at the end of this file, and no other code lists them.

use std::sync::{Arc, OnceLock};

use super::evaluation::{Evaluation, Playable};
use super::skills;
use super::spec::{BenchSuite, Family, GameSpec, OpeningRecipe, ReviewSpec};
use crate::draughts::{self, Slices};
use crate::game::Goal;
use crate::othello;

/// Makes [`Variant`] from rows of the form `Name(board type) = GameSpec;`.
macro_rules! catalogue {
    ($($name:ident($board:ty) = $spec:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Variant {
            $($name),*
        }

        impl Variant {
            pub(crate) const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];

            pub(crate) const fn spec(self) -> &'static GameSpec {
                static SPECS: [GameSpec; Variant::ALL.len()] = [$($spec),*];
                &SPECS[self as usize]
            }
        }

        $(pub(crate) type $name = $board;

        impl Playable for $board {
            fn builtin(goal: Goal) -> (&'static [u8], &'static OnceLock<Arc<Evaluation<Self>>>) {
                static OPENED: [OnceLock<Arc<Evaluation<$board>>>; 2] = [OnceLock::new(), OnceLock::new()];
                (Variant::$name.spec().weights[goal as usize], &OPENED[goal as usize])
            }
        })*

        /// `for_game!(variant, |P| body)` evaluates `body` with the variant's board type as `P`.
        macro_rules! for_game {
            ($variant:expr, |$alias:ident| $body:expr) => {
                match $variant {
                    $(crate::engine::catalogue::Variant::$name => {
                        type $alias = crate::engine::catalogue::$name;
                        $body
                    })*
                }
            };
        }
        pub(crate) use for_game;
    };
}

/// A draughts game with nothing built in. A row must give `rules` and `game_type`.
const DEFAULT: GameSpec = GameSpec {
    aliases: &[],
    hint: "",
    family: Family::Draughts,
    unit: "men",
    rules: "",
    is_usual: false,
    capture_sign: "x",
    game_type: "",
    other_game_types: &[],
    results: ["1-0", "1/2-1/2", "0-1"],
    hub_variants: &[],
    hub_is_reversed: false,
    dxp: false,
    weights: [&[], &[]],
    book: &[],
    book_margin: 5,
    variety: 5,
    book_depth: 14,
    tablebase: None,
    endings: &[],
    skills: &skills::INTERNATIONAL,
    openings: OpeningRecipe { plies: 8, depth: 6, lead: 0.5, is_symmetric: false },
    review: ReviewSpec { depth: 14, mistake: 0.3, cap: 3.0, step: 1.0 },
    bench: None,
};

static INTERNATIONAL_WEIGHTS: &[u8] = include_bytes!("../draughts/data/international.weights");

catalogue! {
    Othello(othello::Board) = GameSpec {
        aliases: &["reversi"],
        family: Family::Othello,
        unit: "discs",
        rules: include_str!("rules/othello.txt").trim_ascii(),
        is_usual: true,
        game_type: "50",
        other_game_types: &[("othello", Goal::Win)],
        weights: [
            include_bytes!("../othello/data/othello.weights"),
            include_bytes!("../othello/data/othello-losing.weights"),
        ],
        book: include_bytes!("../othello/data/othello.book"),
        book_margin: 50,
        variety: 200,
        book_depth: 20,
        skills: &skills::OTHELLO,
        openings: OpeningRecipe { plies: 10, depth: 4, lead: 2.0, is_symmetric: true },
        review: ReviewSpec { depth: 16, mistake: 4.0, cap: f64::MAX, step: 8.0 },
        bench: Some(BenchSuite {
            moves: "d3 c3 c4 e3 f4 c5 d6 f3 e2 f6 c2 g3 g5 f5 e6 h5 b6 b5 a5 d7 b4 c7 b3 c6 c8 \
                a6 a7 a4 a3 f2 e8 e1 e7 d2 d1 c1 f7 f8 g1 f1 b1 b2 g4 d8",
            searches: &[(8, 24), (16, 24), (24, 24), (32, 22), (38, 22), (42, 18), (44, 16)],
        }),
        ..DEFAULT
    };

    Checkers(draughts::Board<draughts::Checkers>) = GameSpec {
        aliases: &["english", "american", "draughts"],
        hint: "English, 8x8",
        rules: include_str!("rules/checkers.txt").trim_ascii(),
        is_usual: true,
        game_type: "21",
        // Hub has no checkers, so this follows pydraughts. Moves keep the standard numbers.
        hub_variants: &[("english", Goal::Win)],
        hub_is_reversed: true,
        weights: [
            include_bytes!("../draughts/data/checkers.weights"),
            include_bytes!("../draughts/data/checkers-losing.weights"),
        ],
        book: include_bytes!("../draughts/data/checkers.book"),
        tablebase: Some(|folder| Box::new(Slices::<draughts::Checkers>::empty(folder))),
        endings: include_bytes!("../draughts/data/checkers.tables"),
        skills: &skills::CHECKERS,
        bench: Some(BenchSuite {
            moves: "11-16 24-20 10-14 20x11 7x16 22-17 16-20 17x10 6x15 28-24 9-13 23-19 2-6 \
                19x10 6x15 21-17 13x22 26x17 3-7 17-13 7-10 25-21 8-11 27-23 20x27 31x24 \
                12-16 24-20 15-19 23-18 19-23 18-14 10x17 21x14 16-19 14-10 19-24 10-7 24-27 \
                7-3 27-31 29-25 11-15 20-16 15-19 16-11 19-24 3-8 24-27 8-12",
            searches: &[(0, 15), (10, 15), (20, 15), (30, 17), (40, 17), (50, 17)],
        }),
        ..DEFAULT
    };

    International(draughts::Board<draughts::International>) = GameSpec {
        aliases: &["draughts"],
        hint: "10x10",
        rules: include_str!("rules/international.txt").trim_ascii(),
        is_usual: true,
        game_type: "20",
        other_game_types: &[("98", Goal::Lose)],
        results: ["2-0", "1-1", "0-2"],
        hub_variants: &[("normal", Goal::Win), ("losing", Goal::Lose)],
        dxp: true,
        weights: [
            INTERNATIONAL_WEIGHTS,
            include_bytes!("../draughts/data/international-losing.weights"),
        ],
        book: include_bytes!("../draughts/data/international.book"),
        book_margin: 3,
        variety: 3,
        tablebase: Some(|folder| Box::new(Slices::<draughts::International>::empty(folder))),
        endings: include_bytes!("../draughts/data/international.tables"),
        openings: OpeningRecipe { depth: 5, ..DEFAULT.openings },
        bench: Some(BenchSuite {
            moves: "34-30 19-24 30x19 13x24 39-34 17-21 32-27 21x32 38x27 11-17 43-39 7-11 48-43 \
                2-7 42-38 18-23 34-30 17-21 30x28 21x23 40-34 11-17 37-32 17-21 32-27 21x32 \
                38x27 12-17 27-22 17x28 33x22 8-12 31-27 20-25 41-37 14-20 37-31 10-14 46-41 \
                3-8 34-30 25x34 39x30 7-11 30-25 12-17 41-37 17x28 27-21 16x27 31x33 9-13 \
                37-31 14-19 25x14 19x10 31-26 10-14 44-40 14-20 35-30 11-16 40-35 4-9 43-39 \
                20-25 49-43 25x34 39x30 15-20 47-41 13-18 41-37 18-22 43-38 5-10 30-25 9-14 \
                35-30 10-15",
            searches: &[(0, 12), (16, 12), (32, 12), (48, 13), (64, 14), (80, 14)],
        }),
        ..DEFAULT
    };

    Russian(draughts::Board<draughts::Russian>) = GameSpec {
        rules: include_str!("rules/russian.txt").trim_ascii(),
        game_type: "25",
        capture_sign: ":",
        hub_variants: &[("russian", Goal::Win), ("poddavki", Goal::Lose)],
        weights: [
            include_bytes!("../draughts/data/russian.weights"),
            include_bytes!("../draughts/data/russian-losing.weights"),
        ],
        book: include_bytes!("../draughts/data/russian.book"),
        tablebase: Some(|folder| Box::new(Slices::<draughts::Russian>::empty(folder))),
        ..DEFAULT
    };

    Brazilian(draughts::Board<draughts::Brazilian>) = GameSpec {
        rules: include_str!("rules/brazilian.txt").trim_ascii(),
        game_type: "26",
        hub_variants: &[("brazilian", Goal::Win)],
        weights: [include_bytes!("../draughts/data/brazilian.weights"), &[]],
        book: include_bytes!("../draughts/data/brazilian.book"),
        tablebase: Some(|folder| Box::new(Slices::<draughts::Brazilian>::empty(folder))),
        ..DEFAULT
    };

    Italian(draughts::Board<draughts::Italian>) = GameSpec {
        rules: include_str!("rules/italian.txt").trim_ascii(),
        game_type: "22",
        hub_variants: &[("italian", Goal::Win)],
        weights: [include_bytes!("../draughts/data/italian.weights"), &[]],
        tablebase: Some(|folder| Box::new(Slices::<draughts::Italian>::empty(folder))),
        skills: &skills::CHECKERS,
        ..DEFAULT
    };

    Frisian(draughts::Board<draughts::Frisian>) = GameSpec {
        rules: include_str!("rules/frisian.txt").trim_ascii(),
        game_type: "40",
        hub_variants: &[("frisian", Goal::Win)],
        weights: [include_bytes!("../draughts/data/frisian.weights"), &[]],
        ..DEFAULT
    };

    Frysk(draughts::Board<draughts::Frysk>) = GameSpec {
        rules: include_str!("rules/frysk.txt").trim_ascii(),
        game_type: "97",
        openings: OpeningRecipe { plies: 6, ..DEFAULT.openings },
        hub_variants: &[("frysk", Goal::Win)],
        weights: [include_bytes!("../draughts/data/frysk.weights"), &[]],
        ..DEFAULT
    };

    Killer(draughts::Board<draughts::Killer>) = GameSpec {
        rules: include_str!("rules/killer.txt").trim_ascii(),
        results: ["2-0", "1-1", "0-2"],
        hub_variants: &[("killer", Goal::Win)],
        weights: [INTERNATIONAL_WEIGHTS, &[]],
        tablebase: Some(|folder| Box::new(Slices::<draughts::Killer>::empty(folder))),
        ..DEFAULT
    };

    Breakthrough(draughts::Board<draughts::Breakthrough>) = GameSpec {
        rules: include_str!("rules/breakthrough.txt").trim_ascii(),
        game_type: "96",
        hub_variants: &[("bt", Goal::Win), ("breakthrough", Goal::Win)],
        weights: [include_bytes!("../draughts/data/breakthrough.weights"), &[]],
        ..DEFAULT
    };
}
