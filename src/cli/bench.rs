//! `negaply bench`: a fixed set of searches, for speed and as a fingerprint of the search.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use super::progress::{print, print_either};
use crate::engine::{BenchSuite, Variant};
use crate::game::{Action, Goal};
use crate::platform::cpu::path_name;
use crate::search::{Limits, Shared, Stopwatch, TranspositionTable};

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

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (json, cpu) = (arguments.json, path_name());
    if !json {
        print(format!("cpu {cpu}"))?;
    }
    let mut signature = 0;
    for variant in Variant::ALL {
        let Some(suite) = &variant.spec().bench else { continue };
        let (nodes, time) = measure(variant, suite)?;
        let (game, seconds) = (variant.to_string(), time.as_secs_f64());
        let speed = nodes as f64 / seconds / 1e6;
        let text = format!("{game:13} {nodes:10} nodes {seconds:7.3} s {speed:6.1} M nodes/s");
        let object = json!({"game": game, "cpu": cpu, "nodes": nodes, "seconds": seconds});
        print_either(json, &object, text)?;
        signature += nodes;
    }
    print_either(json, &json!({"signature": signature}), format!("signature {signature}"))
}

fn measure(variant: Variant, suite: &BenchSuite) -> Result<(u64, Duration)> {
    let tt = &mut TranspositionTable::new(16)?;
    tt.make_resident();
    let moves = Action::read_all(suite.moves)?;
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for &(plies, depth) in suite.searches {
        let mut game = variant.game(Goal::Win);
        game.play(None, &moves[..plies])?;

        tt.clear();
        let (engine, clock) = (variant.engine(Goal::Win), &Stopwatch::start(&|| false));
        let (limits, shared) = (Limits::to_depth(depth), Shared::new(tt, clock));
        let analysis = engine.search(&*game, limits, shared, &mut |_| {});
        let analysis = analysis.context("the game is over")?;
        nodes += analysis.nodes;
        time += analysis.time;
    }
    Ok((nodes, time))
}
