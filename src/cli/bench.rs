//! `negaply bench`: a fixed set of searches, for speed and as a fingerprint of the search.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use crate::engine::Variant;
use crate::game::{Action, Goal};
use crate::platform::cpu::CpuPath;
use crate::search::{Depth, Limits, Shared, Stopwatch, TranspositionTable};

/// Run a fixed set of searches, and report nodes, time and the CPU path in use
///
/// The last line is the total of nodes. It is the same on every machine, and changes only when the
/// search does.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  negaply bench\n  NEGAPLY_CPU=portable negaply bench --json")]
pub(super) struct Arguments {
    /// Write one JSON object a line
    #[arg(long)]
    json: bool,
}

/// A game of the engine against itself, and where along it to search how deeply.
struct Suite {
    moves: &'static str,
    /// The plies played, and the depth.
    searches: &'static [(usize, Depth)],
}

fn suite(variant: Variant) -> Suite {
    match variant {
        Variant::Othello => Suite {
            moves: "d3 c3 c4 e3 f4 c5 d6 f3 e2 f6 c2 g3 g5 f5 e6 h5 b6 b5 a5 d7 b4 c7 b3 c6 c8 \
                    a6 a7 a4 a3 f2 e8 e1 e7 d2 d1 c1 f7 f8 g1 f1 b1 b2 g4 d8",
            searches: &[(8, 24), (16, 24), (24, 24), (32, 22), (38, 22), (42, 18), (44, 16)],
        },
        Variant::Checkers => Suite {
            moves: "11-16 24-20 10-14 20x11 7x16 22-17 16-20 17x10 6x15 28-24 9-13 23-19 2-6 \
                    19x10 6x15 21-17 13x22 26x17 3-7 17-13 7-10 25-21 8-11 27-23 20x27 31x24 \
                    12-16 24-20 15-19 23-18 19-23 18-14 10x17 21x14 16-19 14-10 19-24 10-7 24-27 \
                    7-3 27-31 29-25 11-15 20-16 15-19 16-11 19-24 3-8 24-27 8-12",
            searches: &[(0, 15), (10, 15), (20, 15), (30, 17), (40, 17), (50, 17)],
        },
        Variant::International => Suite {
            moves: "34-30 19-24 30x19 13x24 39-34 17-21 32-27 21x32 38x27 11-17 43-39 7-11 48-43 \
                    2-7 42-38 18-23 34-30 17-21 30x28 21x23 40-34 11-17 37-32 17-21 32-27 21x32 \
                    38x27 12-17 27-22 17x28 33x22 8-12 31-27 20-25 41-37 14-20 37-31 10-14 46-41 \
                    3-8 34-30 25x34 39x30 7-11 30-25 12-17 41-37 17x28 27-21 16x27 31x33 9-13 \
                    37-31 14-19 25x14 19x10 31-26 10-14 44-40 14-20 35-30 11-16 40-35 4-9 43-39 \
                    20-25 49-43 25x34 39x30 15-20 47-41 13-18 41-37 18-22 43-38 5-10 30-25 9-14 \
                    35-30 10-15",
            searches: &[(0, 12), (16, 12), (32, 12), (48, 13), (64, 14), (80, 14)],
        },
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (mut out, cpu) = (io::stdout(), CpuPath::in_use().name());
    if !arguments.json {
        writeln!(out, "cpu {cpu}")?;
    }
    let mut signature = 0;
    for variant in Variant::ALL {
        let (nodes, time) = measure(variant)?;
        let (game, seconds) = (variant.to_string(), time.as_secs_f64());
        if arguments.json {
            writeln!(
                out,
                "{}",
                json!({"game": game, "cpu": cpu, "nodes": nodes, "seconds": seconds})
            )?;
        } else {
            let speed = nodes as f64 / seconds / 1e6;
            writeln!(out, "{game:13} {nodes:10} nodes {seconds:7.3} s {speed:6.1} M nodes/s")?;
        }
        signature += nodes;
    }
    if arguments.json {
        writeln!(out, "{}", json!({"signature": signature}))?;
    } else {
        writeln!(out, "signature {signature}")?;
    }
    Ok(())
}

fn measure(variant: Variant) -> Result<(u64, Duration)> {
    let tt = &mut TranspositionTable::new(16, variant.tt_layout())?;
    tt.make_resident();
    let suite = suite(variant);
    let moves = Action::read_all(suite.moves)?;
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for &(plies, depth) in suite.searches {
        let mut game = variant.game(Goal::Win);
        game.play(None, &moves[..plies])?;

        tt.clear();
        let (engine, clock) = (variant.engine(Goal::Win), &Stopwatch::start(&|| false));
        let analysis =
            engine.search(&*game, Limits::to_depth(depth), Shared::new(tt, clock), &mut |_| {});
        let analysis = analysis.context("the game is over")?;
        nodes += analysis.nodes;
        time += analysis.time;
    }
    Ok((nodes, time))
}
