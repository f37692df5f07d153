//! Commands, limits and clocks that come at the worst moment of a search.

use std::io::{BufRead, BufReader};
use std::thread;
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rustix::process::Signal;

use super::signal;
use crate::support::{Conversation, ENDING, GAMES, field, negaply};

fn engine(arguments: &str) -> Conversation {
    Conversation::start(
        negaply().args(["--book", "off", "--hash", "1"]).args(arguments.split_whitespace()),
    )
}

impl Conversation {
    /// Asks for a move, does `meanwhile`, and takes the move back.
    fn assert_moves(&mut self, meanwhile: impl FnOnce(&mut Self)) {
        let legal = self.ask("legal");
        self.send("genmove");
        meanwhile(self);
        let reply = self.reply();
        assert!(legal.split(' ').any(|mv| reply == format!("= {mv}")), "{reply} of {legal}");
    }
}

#[test]
fn each_search_gets_one_answer_whatever_comes_meanwhile() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let mut engine = engine("--time 1e6 --threads 2 --set ponder=on");
    for game in GAMES {
        let new_game = format!("newgame {game}");
        engine.ask(&new_game);
        for _ in 0..20 {
            let others = ["undo", "set hash 2", "set hash 1", "set threads 3", "stop", &new_game];
            let (other, wait) = (others.choose(random).unwrap(), random.random_range(0..3000));
            engine.assert_moves(|engine| {
                thread::sleep(Duration::from_micros(wait));
                engine.send(&format!("1 {other}\n2 stop"));
            });
            assert_eq!((engine.reply(), engine.reply()), ("=1".into(), "=2".into()));
        }
    }
}

#[test]
fn any_node_limit_gives_a_move_and_spoils_no_proof() {
    for threads in ["--threads 1", "--threads 2"] {
        let mut engine = engine(threads);
        engine.ask(&format!("setboard {ENDING}"));
        for nodes in (1..40).chain((40..12_000).step_by(397)) {
            engine.ask("stop");
            engine.ask(&format!("set nodes {nodes}"));
            engine.assert_moves(|_| {});
            engine.ask("undo");
        }
        assert_eq!(field(&engine.ask("solve"), "score"), "-8.00");
    }
}

#[test]
fn any_clock_gives_a_move_or_an_error() {
    let mut engine = engine("--level 5");
    for seconds in ["0", "-1", "0.001", "nan", "inf", "-inf", "1e300", "1e-300"] {
        for clock in [
            format!("time {seconds}"),
            format!("time {seconds}+{seconds}"),
            format!("time 1/{seconds}"),
            format!("time left black {seconds}"),
            format!("time_settings {seconds} {seconds} 1"),
            format!("time_left black {seconds} 1"),
        ] {
            engine.send(&clock);
            let is_refused = engine.reply().starts_with('?');
            assert!(is_refused || seconds.parse::<f64>().unwrap().is_finite(), "{clock}");
            engine.assert_moves(|_| {});
            engine.ask("undo");
        }
    }
    engine.ask("time_settings 0 1 0");
    assert_eq!(engine.ask("time"), "off");
    engine.ask("time_settings 0 0 0");
    assert_eq!(engine.ask("time"), "0+0");
}

#[test]
fn a_search_that_sleeps_past_its_clock_still_moves() {
    let arguments = ["--book", "off", "--time", "0.2", "--threads", "2"];
    let mut engine = Conversation::start(negaply().args(arguments).env("RUST_LOG", "debug"));
    let mut log = BufReader::new(engine.child.stderr.take().unwrap()).lines();
    engine.assert_moves(|engine| {
        log.find(|line| line.as_ref().unwrap().contains("depth 1:")).unwrap().unwrap();
        signal(&engine.child, Signal::STOP);
        thread::sleep(Duration::from_millis(300));
        signal(&engine.child, Signal::CONT);
    });
    engine.assert_moves(|_| {});
}
